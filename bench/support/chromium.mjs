import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

/** The browser on PATH, if there is one. Playwright's own download is never used. */
export const executablePath = findOnPath(NAMES);

export function findOnPath(names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => fs.existsSync(file));
}

/** With scrollbars, as people have them. */
export function launchChromium(program = executablePath) {
  return chromium.launch({
    executablePath: program,
    args: ["--disable-gpu", ...OFFLINE],
    ignoreDefaultArgs: ["--hide-scrollbars"],
  });
}
