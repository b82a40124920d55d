import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { emptyProject, ROOT } from "./support/project";

/** The whole PATH of these tests: the executable, and the system's programs that it and a test's commands use. */
let programs: string;
/** Why this Node cannot be copied into an executable. Outside CI, that skips the tests. */
let obstacle = "";

beforeAll(() => {
  programs = fs.mkdtempSync(path.join(os.tmpdir(), "board-binary-test-"));
  for (const name of ["git", "sh", "cat", "sleep"]) {
    const found = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
    fs.symlinkSync(found, path.join(programs, name));
  }
  const made = spawnSync(process.execPath, [`${ROOT}/scripts/binary.mjs`, `${programs}/board`], { encoding: "utf8" });
  if (!process.env.CI && made.stderr.includes("needs libraries")) obstacle = made.stderr;
  else if (made.status !== 0) throw new Error(made.stderr);
}, 300_000);

afterAll(() => fs.rmSync(programs, { recursive: true, force: true }));

/** A repository with a board, on a machine without Node. */
function withoutNode({ skip }) {
  if (obstacle) skip(obstacle);
  const project = emptyProject();
  const settings = (as = "") => ({ cwd: project.path, env: { ...process.env, PATH: programs, WARLOCK_AGENT: as } });
  const shell = (command: string, as?: string, input?: string) =>
    execFileSync("sh", ["-ec", command], { ...settings(as), input, encoding: "utf8", stdio: "pipe", timeout: 100_000 });
  const json = (command: string, as?: string) => JSON.parse(shell(`board ${command} --json`, as));
  const start = (...args: string[]) => {
    const child = spawn("board", args, settings());
    onTestFinished(() => void child.kill("SIGKILL"));
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
    return (pattern: RegExp) => vi.waitUntil(() => output.match(pattern)?.[0], 60_000);
  };

  expect(shell("command -v node || echo none")).toBe("none\n");
  shell("git init -q -b main; board init; git add -A; git commit -q --allow-empty -m start");
  return { project, settings, shell, json, start };
}

test("two agents take an item through a rejection to approval", async (context) => {
  const { json, start } = withoutNode(context);
  json("add Orders --assignee implementer --reviewer reviewer");

  for (const verdict of ["changes-requested", "approved"]) {
    const reviewerReads = start("watch", "reviewer", "--json");
    json("status 1 in-progress", "implementer");
    json("submit 1 Finished", "implementer");
    await reviewerReads(/Finished/);

    const implementerReads = start("watch", "implementer", "--json");
    json(`send implementer Review --item 1 --verdict ${verdict}`, "reviewer");
    await implementerReads(new RegExp(`"verdict": "${verdict}"`));
  }
  expect(json("status 1").item.state).toBe("approved");
});

test("work starts an agent, and its item is checked, reviewed and landed", (context) => {
  const { project, shell, json } = withoutNode(context);
  const checks = { default: [{ name: "test", run: "test -f orders.txt && ! command -v node" }] };
  project.write("board.config.json", JSON.stringify({ defaultFlow: "change", checks }));
  project.commitAll();
  project.write("../agent.sh", "echo 1 > orders.txt; git add -A; git commit -qm Orders; board submit 1 Finished");
  json("add Orders --reviewer reviewer");

  shell(`board work implementer --gates --timeout 0 --exec "sh '${project.file("../agent.sh")}'" || test $? = 3`);
  expect(json("watch reviewer --timeout 60").messages).toMatchObject([{ item: 1 }]);
  json("send implementer Review --item 1 --verdict approved", "reviewer");

  expect(json("run wait 1 --timeout 60", "implementer").status).toBe("shipped");
  expect(project.git("show", "main:orders.txt")).toBe("1");
});

test("the hooks answer, and a hook's waiter wakes the agent", async (context) => {
  const { project, shell, json } = withoutNode(context);
  project.write("../host/codex", '#!/bin/sh\necho "$@" > woken.txt\n');
  fs.chmodSync(project.file("../host/codex"), 0o755);
  const hook = (name: string) =>
    shell(
      `PATH="$PATH:${project.file("../host")}" board hook codex`,
      "codex",
      JSON.stringify({ hook_event_name: name, session_id: "one", cwd: project.path }),
    );

  expect(hook("SessionStart")).toContain("additionalContext");
  hook("Stop");
  json("send codex Hello", "reviewer");
  await vi.waitFor(() => expect(project.read("woken.txt")).toContain("board inbox codex"), 60_000);
});

test("it serves MCP and the page", async (context) => {
  const { settings, json, start } = withoutNode(context);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: "board", args: ["mcp"], ...settings("implementer") }));
  onTestFinished(() => client.close());
  const add = (await client.listTools()).tools.find(({ name }) => name.endsWith("add"));
  await client.callTool({ name: add.name, arguments: { title: "Orders" } });
  expect(json("status 1").item.title).toBe("Orders");

  const url = await start("serve", "--port", "0")(/http:\S+(?=\n)/);
  for (const file of ["page.js", "page.css"])
    expect(await (await fetch(new URL(`/${file}`, url))).text()).toBe(
      fs.readFileSync(`${ROOT}/dist/web/${file}`, "utf8"),
    );
});

test("it prints the licences of Node and of all that is bundled, and holds no path of this checkout", (context) => {
  const licences = withoutNode(context).shell("board licences");
  expect(licences.startsWith(fs.readFileSync(`${ROOT}/dist/THIRD-PARTY-LICENSES.txt`, "utf8"))).toBe(true);
  expect(licences).toContain(`===== Node.js ${process.versions.node} =====\n\nNode.js is licensed`);
  expect(fs.readFileSync(`${programs}/board`).includes(`${ROOT}/dist`)).toBe(false);
});
