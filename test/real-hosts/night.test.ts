import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { LOG } from "../hosts/events";
import { shellBlocks } from "../support/guide";
import { emptyProject, ROOT } from "../support/project";
import { play } from "./play";

const GUIDE = "docs/overnight.md";

test("with the guide's commands, `board work` drives Claude Code and Codex until an item of each has landed", () => {
  const project = emptyProject();
  project.git("init", "-b", "main");
  project.write("package.json", '{ "scripts": { "test": "node --test" } }\n');
  project.commitAll("Start");
  const [evening] = shellBlocks(GUIDE);
  const loops = [...fs.readFileSync(path.join(ROOT, GUIDE), "utf8").matchAll(/^```bash\n(board work \w+ .*)\n```$/gm)];
  expect(loops).toHaveLength(2);

  const model = path.join(import.meta.dirname, "night-model.mjs");
  const { claude, codex } = play(
    project,
    `${evening}
     board add First --assignee claude; board add Second --assignee codex
     ${loops.map(([, loop]) => `${loop} &`).join("\n")}
     until test -f item-1.test.js -a -f item-2.test.js -a ! -d .worktrees/1 -a ! -d .worktrees/2; do
       if test -d .warlock/board/to-human; then cat .warlock/board/to-human/*.md .warlock/board/.local/work-*.1.log >&2; exit 1; fi
       sleep 0.2
     done`,
    { claude: model, codex: model },
    240,
  );

  const approvers = project.json(["status"]).items.map(({ history }) => history.find(({ to }) => to === "approved").by);
  expect(approvers).toEqual(["codex", "claude"]);
  expect(project.git("log", "--first-parent", "--merges", "--oneline").split("\n")).toHaveLength(2);
  expect([project.git("status", "--short"), project.exists(LOG)]).toEqual(["", false]);
  expect(project.json(["inbox", "human"]).items).toEqual([]);
  // No tool call was refused, by a permission, a sandbox or a hook.
  expect(claude.heard.join()).not.toContain('"is_error":true');
  expect(codex.heard.join()).not.toMatch(/exited with code [1-9]/);
});
