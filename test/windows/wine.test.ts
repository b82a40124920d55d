import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { BIN, emptyProject, type Project, projectWithBoard, ROOT } from "../support/project";
import scenes from "./scenes.cjs";

/** Starts a script in Windows' Node. It prints to a file, since under Wine Node cannot write to a Unix pipe. */
function startOnWindows(project: Project, script: string, ...args: string[]) {
  const output = fs.openSync(project.file("../output"), "w");
  const child = spawn("wine", [inject("windowsNode"), `Z:${script}`, ...args], {
    cwd: project.path,
    env: { ...process.env, ...inject("wineVariables"), LC_ALL: "C.UTF-8" },
    stdio: ["ignore", output, output],
  });
  fs.closeSync(output);
  onTestFinished(() => void child.kill("SIGKILL"));
  return { exited: once(child, "exit"), printed: () => project.read("../output") };
}

// Each scene runs whole inside Windows' Node, so that its pipes, paths and processes are Windows' own.
test.each(Object.keys(scenes))("on Windows' Node, %s", async (scene) => {
  const { exited, printed } = startOnWindows(emptyProject("café shop"), `${import.meta.dirname}/scenes.cjs`, scene);
  await exited;
  expect(printed()).toBe("passed on win32\n");
});

// The client is on this side, since under Wine Node can listen on loopback but cannot connect to it.
test("on Windows' Node, serve gives the page", async () => {
  const { printed } = startOnWindows(projectWithBoard(), BIN, "serve", "--port", "0");
  const url = await vi.waitUntil(() => printed().match(/(http:\S+)\n/)?.[1], 60_000);
  const script = await fetch(new URL("/page.js", url));
  expect(await script.text()).toBe(fs.readFileSync(`${ROOT}/dist/web/page.js`, "utf8"));
});
