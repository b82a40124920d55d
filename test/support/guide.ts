import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BIN, emptyProject, type Project, ROOT } from "./project";

/** A PATH on which `board` is the built command. */
export function pathWithBoard() {
  const folder = emptyProject("bin");
  fs.symlinkSync(BIN, folder.file("board"));
  return [folder.path, path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
}

/** The `sh` blocks of a page. Commands that a test cannot run stand in `bash` blocks. */
export function shellBlocks(page: string) {
  const text = fs.readFileSync(path.join(ROOT, page), "utf8");
  return [...text.matchAll(/^```sh\n(.*?)^```$/gms)].map(([, block]) => block);
}

/** Runs a page's `sh` blocks in order, as one script that stops at the first failure. */
export function followGuide(project: Project, page: string) {
  const { status, stdout, stderr } = spawnSync("bash", ["-exc", shellBlocks(page).join("\n")], {
    cwd: project.path,
    env: { ...process.env, PATH: pathWithBoard(), HOME: emptyProject("home").path },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: 100_000,
  });
  if (status !== 0) throw new Error(`A command of ${page} failed:\n${stderr.slice(-3000)}\n${stdout.slice(-2000)}`);
  return stdout;
}
