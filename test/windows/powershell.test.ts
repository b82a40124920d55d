import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { expect, inject, test } from "vitest";
import { BIN, type Project, projectWithBoard } from "../support/project";

const HOSTS = {
  claude: { file: ".claude/settings.json", start: "SessionStart" },
  codex: { file: ".codex/hooks.json", start: "SessionStart" },
  gemini: { file: ".gemini/settings.json", start: "SessionStart" },
  cursor: { file: ".cursor/hooks.json", start: "sessionStart" },
};

/** A project that `setup` has prepared, and whose PATH will have `board`. */
function preparedProject() {
  const project = projectWithBoard("café shop");
  expect(project.json(["setup", ...Object.keys(HOSTS)]).exit).toBe(0);
  project.write("../path/board", `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`);
  fs.chmodSync(project.file("../path/board"), 0o755);
  return project;
}

/** The command lines that `setup` wrote for an event, or for all. */
function linesOf(project: Project, host: string, event?: string): string[] {
  const { hooks } = JSON.parse(project.read(HOSTS[host].file));
  const entries = event ? hooks[event] : Object.values(hooks).flat();
  return [...new Set(entries.flatMap((entry) => entry.hooks ?? entry).map(({ command }) => command))];
}

async function powershell(project: Project, command: string, { input = "", env = {} } = {}) {
  const quiet = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const child = spawn(inject("pwsh"), ["-NoProfile", "-NonInteractive", "-Command", command], {
    cwd: project.path,
    env: { ...quiet, HOME: project.file(".."), PATH: `${project.file("../path")}:/usr/bin:/bin`, ...env },
  });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [exit]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { exit, stdout, stderr };
}

/** Cursor pipes the event from a here-string. The others give it to PowerShell's own stdin. */
function runHook(project: Project, host: string, line: string, event: string, env = {}) {
  const input = JSON.stringify({ hook_event_name: event, session_id: "one", cwd: project.path, source: "startup" });
  return host === "cursor"
    ? powershell(project, `@'\n${input}\n'@ | & ${line}`, { env })
    : powershell(project, line, { input, env });
}

test.each(Object.keys(HOSTS))("in PowerShell, the hook line of %s briefs the agent", async (host) => {
  const project = preparedProject();
  project.run(["add", "Orders", "--assignee", host]);
  const [line] = linesOf(project, host, HOSTS[host].start);

  const { exit, stdout, stderr } = await runHook(project, host, line, HOSTS[host].start);
  expect({ exit, stderr }).toEqual({ exit: 0, stderr: "" });
  expect(JSON.stringify(JSON.parse(stdout))).toContain(host);
});

test.each(["claude", "codex", "gemini"])("without board, each hook line of %s exits 0 with no reply", async (host) => {
  const project = preparedProject();
  project.remove("../path/board");
  for (const line of linesOf(project, host))
    expect(await runHook(project, host, line, "Stop")).toMatchObject({ exit: 0, stdout: "" });
});

test("Claude Code's waiter passes on exit code 2, and does not hold a headless session", async () => {
  const project = preparedProject();
  const [stop, waiter] = linesOf(project, "claude", "Stop");
  expect(await runHook(project, "claude", waiter, "Stop", { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" })).toMatchObject({
    exit: 0,
  });

  await runHook(project, "claude", stop, "Stop");
  const waiting = runHook(project, "claude", waiter, "Stop");
  project.run(["send", "claude", "Hello", "--from", "reviewer"]);
  expect(await waiting).toMatchObject({ exit: 2, stderr: expect.stringContaining("board inbox claude") });
});

test("the hook lines and the instruction block's commands parse, with no syntax that PowerShell 5.1 lacks", async () => {
  const project = preparedProject();
  // A placeholder such as <id> would read as a redirection.
  const taught = Array.from(project.read("AGENTS.md").matchAll(/`(board [^`]+)`/g), ([, command]) =>
    command.replace(/<[^>]+>/g, "x"),
  );
  expect(taught.length).toBeGreaterThan(3);
  const lines = [...Object.keys(HOSTS).flatMap((host) => linesOf(project, host)), ...taught];
  const wrong = ["board status || exit 0", "board send a b --body @notes.md"];
  project.write("lines.txt", [...lines, ...wrong].join("\n"));

  const { stdout } = await powershell(
    project,
    `foreach ($line in Get-Content lines.txt) {
      $tokens = $errors = $null
      [void][System.Management.Automation.Language.Parser]::ParseInput($line, [ref]$tokens, [ref]$errors)
      $newer = $tokens | Where-Object Kind -in AndAnd, OrOr, Ampersand, QuestionMark, QuestionQuestion, SplattedVariable
      if ($errors -or $newer) { $line }
    }`,
  );
  expect(stdout.trim().split("\n")).toEqual(wrong);
});

test("a quoted '@file' is a body, and $LASTEXITCODE tells a wait that ran out from a refusal", async () => {
  const project = preparedProject();
  project.write("notes.md", "Café → bar");
  const { stdout } = await powershell(
    project,
    `board send reviewer Notes --from implementer --body '@notes.md' | Out-Null
    (board watch reviewer --json | ConvertFrom-Json).messages[0].body
    board watch reviewer --timeout 0 --json | Out-Null; $LASTEXITCODE
    board status 9 --json | Out-Null; $LASTEXITCODE`,
  );
  expect(stdout).toBe("Café → bar\n3\n1\n");
});
