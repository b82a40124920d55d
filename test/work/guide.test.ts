import fs from "node:fs";
import { expect, test } from "vitest";
import { listBoardItems, sendBoardMessage } from "../../src";
import { followGuide, pathWithBoard } from "../support/guide";
import { emptyProject, projectWithBoard, ROOT } from "../support/project";

const GUIDE = fs.readFileSync(`${ROOT}/docs/overnight.md`, "utf8");

/** Runs a line of the guide until it is idle, with a stand-in for `program` that notes its arguments and its stdin. */
function runWith(program, project, line) {
  const programs = emptyProject("programs");
  programs.write(program, `#!/bin/sh\n{ printf '%s\\n' "$@"; cat; } > '${programs.file("got")}'\n`);
  fs.chmodSync(programs.file(program), 0o755);
  const env = { PATH: `${programs.path}:${pathWithBoard()}` };
  const { exit } = project.run([], { env, through: ["sh", "-c", `${line} --timeout 0`] });
  expect(exit).toBe(3);
  return programs.read("got");
}

test("the guide's evening gives each agent a run, and each host's command its permissions and its prompt", () => {
  const project = emptyProject();
  project.git("init", "-b", "main");
  project.write("Makefile", "test:\n\ttrue\n");
  project.commitAll();
  followGuide(project, "docs/overnight.md");
  const [claude, codex] = Array.from(GUIDE.matchAll(/^```bash\n(board work .*)\n```/gm), ([, line]) => line);

  expect(runWith("claude", project, claude)).toMatch(/^-p\n.*Bash\(board \*\).*You are claude.*board run next 1/s);
  expect(listBoardItems(project.path).map(({ state, reviewer }) => [state, reviewer])).toEqual([
    ["blocked", "codex"],
    ["todo", null],
    ["blocked", "codex"],
  ]);

  project.run(["add", "More"]);
  expect(runWith("codex", project, codex)).toContain(`${project.file(".git/worktrees/4")}\n-\nYou are codex`);
});

test.each([
  ["Linux", "notify-send", "The board needs you\n"],
  ["macOS", "osascript", '-e\ndisplay notification "The board needs you"\n'],
])("the notification for %s is given for the person's mail", (system, program, words) => {
  const project = projectWithBoard();
  sendBoardMessage({ to: "human", from: "ann", subject: "Which table?", ask: true }, project.path);
  const line = GUIDE.match(new RegExp(`^\\| ${system} \\| \`(.*)\``, "m"))[1];
  expect(runWith(program, project, line)).toContain(words);
  expect(project.json(["inbox", "human"]).awaiting).toHaveLength(1);
});
