import fs from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { addBoardItem, listBoardFlows } from "../../../src";
import { configSchema } from "../../../src/runs/config/config-schema";
import { BUILT_IN_FLOWS, lintFlows } from "../../../src/runs/config/flows";
import { BOARD, ROOT } from "../../support/project";
import { checks, shop, started, thrownBy } from "../shop";

const flowOf = (types: string) => types.split(" ").map((type, index) => ({ id: `s${index}`, type }));

test("a bad config is refused with all its errors and their places, before any branch or worktree exists", () => {
  const project = shop({
    baseBranch: "trunk",
    checks: { default: [{ name: "test", run: " ", timeout: 5 }], none: [] },
    flows: {
      odd: [
        { id: "a", type: "check", checks: "slow" },
        { id: "a", type: "deploy" },
        { id: "B", type: "implement" },
      ],
    },
    rules: ["STYLE.md"],
    limit: {},
  });
  addBoardItem({ title: "Totals" }, project.path);
  const errors = [
    "checks.default[0].run: needs at least 1 character(s).",
    "checks.default[0].timeout: unknown key.",
    "checks.none: needs at least 1 item(s).",
    "flows.odd[1].type: expected one of analyze, plan, implement, check, review, approve, ship, land.",
    "flows.odd[2].id: use lower-case letters, digits and dashes.",
    "limit: unknown key.",
    "flows.odd[0]: a check needs an implement before it.",
    "flows.odd[0].checks: there is no set slow under checks.",
    "flows.odd[1].id: a is used twice.",
    "flows.odd[2]: the last step that changes code needs a check after it.",
    "baseBranch: there is no local branch trunk.",
    "rules[0]: STYLE.md is not a committed file.",
  ];
  for (const command of [["flows"], ["start", "1", "--flow", "do", "--worktree"]])
    expect(project.json(["run", ...command])).toMatchObject({ exit: 1, code: "WL7407", errors });
  expect([project.git("branch"), project.exists(".worktrees"), project.exists(`${BOARD}/runs`)]).toEqual([
    "* main",
    false,
    false,
  ]);
});

test.each([
  ["implement review check", "[1]: a review comes after"],
  ["implement check review implement check", "[2]: a review comes after"],
  ["implement check implement ship", "[2]: the last step that changes code needs a check"],
  ["implement check ship approve", "[2]: ship must be the last"],
  ["implement check land ship", "[2]: land must be the last"],
  ["plan ship", "[1]: ship needs an implement"],
  ["approve implement check", "[0]: an approve needs a step"],
])("the linter refuses the flow %s", (types, error) => {
  expect(lintFlows({ flows: { mine: flowOf(types) } })).toEqual([expect.stringContaining(error)]);
});

test("the linter passes the built-in flows, and a flow has 1 to 20 steps", () => {
  expect(lintFlows({ flows: BUILT_IN_FLOWS })).toEqual([]);
  const draft = JSON.stringify({ ...checks("true"), flows: { empty: [], long: flowOf("plan ".repeat(21).trim()) } });
  expect(thrownBy(() => listBoardFlows({ draft }, shop().path)).details.errors).toEqual([
    "flows.empty: needs at least 1 item(s).",
    "flows.long: allows at most 20 item(s).",
  ]);
});

test("the shipped JSON Schema is that of the code", () => {
  const shipped = JSON.parse(fs.readFileSync(`${ROOT}/docs/board.config.schema.json`, "utf8"));
  expect(shipped).toEqual(z.toJSONSchema(configSchema(), { io: "input" }));
});

test("each config in the reference passes the linter", () => {
  const project = shop({}, { "CONTRIBUTING.md": "" });
  const page = fs.readFileSync(`${ROOT}/docs/run-config.md`, "utf8");
  const drafts = [...page.matchAll(/^```json\n(\{\n.*?)^```$/gms)].map(([, draft]) => draft);
  expect(drafts.length).toBeGreaterThan(0);
  for (const draft of drafts) expect(listBoardFlows({ draft }, project.path).baseBranch).toBe("main");
});

test("a config saved with CRLF, a BOM or as UTF-16 reads the same, and other bytes are named", () => {
  const project = shop();
  const text = JSON.stringify(
    { ...checks("true"), flows: { mine: [{ id: "a", type: "plan", instructions: "Café" }] } },
    null,
    2,
  );
  const stepsOf = (bytes) => {
    project.write("board.config.json", bytes);
    project.commitAll();
    return listBoardFlows({}, project.path).flows.at(-1).steps;
  };
  for (const bytes of [text.replaceAll("\n", "\r\n"), `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le")])
    expect(stepsOf(bytes)).toEqual([{ id: "a", type: "plan", instructions: "Café" }]);
  expect(() => stepsOf(Buffer.from(text, "latin1"))).toThrow("save it as UTF-8");
});

test("the config comes from the branch that origin/HEAD names, else main, else master", () => {
  const project = shop();
  project.git("branch", "-m", "master");
  expect(listBoardFlows({}, project.path).baseBranch).toBe("master");
  project.git("branch", "-m", "trunk");
  expect(() => listBoardFlows({}, project.path)).toThrow("There is no default branch");
  project.git("branch", "main", "HEAD~");
  expect(() => listBoardFlows({}, project.path)).toThrow("The branch main has no board.config.json");
  project.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk");
  project.write("board.config.json", "{}");
  expect(listBoardFlows({}, project.path)).toMatchObject({
    baseBranch: "trunk",
    warnings: [expect.stringContaining("differs")],
  });
});

test("the instructions hold the task, the project's notes and its rules", async () => {
  const flows = { mine: [{ id: "think", type: "plan", instructions: "Mind refunds" }] };
  const project = shop(
    { flows, instructions: { plan: "Number the points" }, rules: ["STYLE.md"] },
    { "STYLE.md": "No globals" },
  );
  const task = await started("mine", project, { body: "Off by \x1b[2Ja cent" });
  expect(task.tree.run(["run", "next"]).stdout).toMatch(
    /Off by \\x1b\[2Ja cent.*Number the points.*Mind refunds.*No globals/s,
  );
});

test("the linter refuses a defaultFlow that does not exist, and a flow named none", () => {
  expect(lintFlows({ defaultFlow: "chnage", flows: { none: flowOf("plan") } })).toEqual([
    expect.stringContaining("flows.none:"),
    "defaultFlow: there is no flow chnage.",
  ]);
});
