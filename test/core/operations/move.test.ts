import { describe, expect, test } from "vitest";
import { BOARD_STATES, moveBoardItem, readBoardItem } from "../../../src";
import { itemThrough, itemUnderReview, refusalOf, reply } from "../../support/items";
import { BOARD, projectWithBoard } from "../../support/project";

const ALLOWED = {
  todo: ["in-progress", "blocked"],
  "in-progress": ["ready-for-review", "blocked", "todo"],
  "ready-for-review": ["approved", "changes-requested", "in-progress"],
  "changes-requested": ["in-progress", "blocked"],
  approved: ["in-progress"],
  blocked: ["todo", "in-progress"],
};
const WAY_TO = {
  todo: [],
  "in-progress": ["in-progress"],
  "ready-for-review": ["in-progress", "ready-for-review"],
  "changes-requested": ["in-progress", "ready-for-review", "changes-requested"],
  approved: ["in-progress", "ready-for-review", "approved"],
  blocked: ["blocked"],
};

test.each(BOARD_STATES)("from %s an item moves only where the table allows", (from) => {
  const project = projectWithBoard();
  for (const to of BOARD_STATES) {
    const id = itemThrough(project, WAY_TO[from]);
    const move = () => moveBoardItem(id, to, { force: true }, project.path);
    if (ALLOWED[from].includes(to)) expect(move().state).toBe(to);
    else
      expect(refusalOf(move)).toEqual({ code: "WL7403", message: expect.stringContaining(ALLOWED[from].join(", ")) });
  }
  const id = itemThrough(project, WAY_TO[from]);
  expect(project.json(["status", `${id}`]).next).toEqual(ALLOWED[from]);
});

describe("roles", () => {
  test.each(["approved", "changes-requested"])(
    "only the reviewer moves an item to %s, by a move or a verdict",
    (state) => {
      const project = projectWithBoard();
      itemUnderReview(project);
      const before = project.tree();
      const refusal = { exit: 1, code: "WL7403", message: expect.stringContaining("Only reviewer") };
      expect(project.json(["status", "1", state], { as: "implementer" })).toMatchObject(refusal);
      expect(
        project.json(["send", "reviewer", "Mine", "--item", "1", "--verdict", state], { as: "implementer" }),
      ).toMatchObject(refusal);
      expect(project.tree()).toEqual(before);
    },
  );

  test("only the assignee moves an item to ready-for-review", () => {
    const project = projectWithBoard();
    itemThrough(project, ["in-progress"]);
    expect(project.json(["status", "1", "ready-for-review"], { as: "reviewer" }).code).toBe("WL7403");
    expect(project.json(["status", "1", "ready-for-review"], { as: "implementer" }).exit).toBe(0);
  });

  test("--force overrides, and the history records it only where it did", () => {
    const project = projectWithBoard();
    itemThrough(project);
    for (const state of WAY_TO.approved) project.run(["status", "1", state, "--force"], { as: "implementer" });
    expect(readBoardItem(1, project.path).history.map(({ forced }) => forced)).toEqual([
      undefined,
      undefined,
      undefined,
      true,
    ]);
  });

  test("an unnamed caller, and an item that names nobody, are not checked", () => {
    const project = projectWithBoard();
    expect(moveBoardItem(itemUnderReview(project), "approved", {}, project.path).state).toBe("approved");
    const item = itemUnderReview(project, { reviewer: null });
    expect(reply(project, { from: "tester", item, verdict: "approved" }).item.state).toBe("approved");
  });
});

test("keys added by hand survive a move", () => {
  const project = projectWithBoard();
  const item = readBoardItem(itemThrough(project), project.path);
  const file = `${BOARD}/items/0001-orders.json`;
  project.write(file, JSON.stringify({ ...item, history: [{ ...item.history[0], via: "mail" }], labels: ["api"] }));
  project.run(["status", "1", "in-progress"]);
  expect(JSON.parse(project.read(file))).toMatchObject({
    state: "in-progress",
    labels: ["api"],
    history: [{ via: "mail" }, {}],
  });
});

test("a damaged item is named, and the rest is listed", () => {
  const project = projectWithBoard();
  itemThrough(project);
  itemThrough(project);
  project.write(`${BOARD}/items/0001-orders.json`, '{"id": 1, "ti');
  expect(project.json(["status"])).toMatchObject({
    exit: 0,
    items: [{ id: 2 }],
    warnings: [expect.stringContaining("0001-orders.json")],
  });
  expect(project.json(["status", "1"])).toMatchObject({ exit: 1, code: "WL7405" });
});

test("in an agent's shell, a move that a role guards needs a name", () => {
  const project = projectWithBoard();
  itemThrough(project);
  const move = (...words) => project.json(["status", "1", ...words], { env: { CODEX_CI: "1" } });
  const askedForName = { code: "WL7403", message: expect.stringContaining("say who you are") };
  expect(move("in-progress").exit).toBe(0);
  expect(move("ready-for-review")).toMatchObject(askedForName);
  expect(project.json(["submit", "1"], { env: { CODEX_CI: "1" } })).toMatchObject(askedForName);
  expect(move("ready-for-review", "--by", "implementer").exit).toBe(0);
  for (const words of [["approved"], ["approved", "--force"]]) expect(move(...words)).toMatchObject(askedForName);
  expect(project.json(["status", "1", "approved"]).exit).toBe(0);
});

test.each([
  ["human unblocks it", "blocked:ann in-progress:human", "ann"],
  ["another agent unblocks it", "blocked:ann in-progress:lead", "ann"],
  ["human unblocks it by way of todo", "blocked:ann todo:human in-progress:human", "ann"],
  ["its reviewer sends it back", "ready-for-review:ann in-progress:reviewer", "ann"],
  ["it is given back and started by another", "todo:ann in-progress:bob", "bob"],
  ["another takes up the requested changes", "ready-for-review:ann changes-requested:reviewer in-progress:bob", "bob"],
])("an unassigned item that ann started, after %s", (_case, moves, worker) => {
  const project = projectWithBoard();
  itemThrough(project, [], { assignee: null });
  for (const [state, by] of `in-progress:ann ${moves} ready-for-review`.split(" ").map((move) => move.split(":")))
    moveBoardItem(1, state, { by }, project.path);
  expect(project.json(["inbox", "reviewer"]).items[0].command).toContain(`board send ${worker} `);
});
