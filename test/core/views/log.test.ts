import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { commentOnBoardItem, moveBoardItem, readBoardLog } from "../../../src";
import { itemThrough, itemUnderReview, reply, send } from "../../support/items";
import { projectWithBoard } from "../../support/project";

describe("log", () => {
  function loggedBoard() {
    const project = projectWithBoard();
    let minute = 0;
    const next = () => {
      const time = new Date(Date.UTC(2026, 9, 17, 9, minute++));
      return { now: () => time };
    };
    const item = itemThrough(project, [], { by: "human", body: "List and show.", ...next() });
    for (const state of ["in-progress", "ready-for-review"])
      moveBoardItem(item, state, { by: "implementer", ...next() }, project.path);
    send(project, { subject: "Ready <b>", item, ask: true, body: "- one\n\n- two", ...next() });
    send(project, { subject: "Lunch?", ask: true, ...next() });
    commentOnBoardItem(item, "Chose a cursor", { by: "implementer", ...next() }, project.path);
    reply(project, { subject: "No", re: [2], ask: true, ...next() });
    reply(project, { subject: "Good", item, verdict: "approved", ...next() });
    send(project, { subject: "Later", re: [1], ...next() });
    return project;
  }

  test("an item's log reads as Markdown, in time order across inboxes", () => {
    expect(loggedBoard().run(["log", "1"]).stdout).toBe(`### Item 1: Orders

- 2026-10-17 09:00 UTC · **human** added: Orders
  > List and show.
- 2026-10-17 09:01 UTC · **implementer** moved it to in-progress
- 2026-10-17 09:02 UTC · **implementer** moved it to ready-for-review
- 2026-10-17 09:03 UTC · **implementer** to reviewer/1 (ask): Ready \\<b>
  > - one
  >
  > - two
- 2026-10-17 09:05 UTC · **implementer** commented
  > Chose a cursor
- 2026-10-17 09:07 UTC · **reviewer** to implementer/2 (verdict approved): Good
`);
  });

  test("a forced verdict is one line, which says so", () => {
    const project = projectWithBoard();
    itemUnderReview(project);
    reply(project, { from: "human", subject: "Good", item: 1, verdict: "approved", force: true });
    expect(project.run(["log", "1"]).stdout.match(/\*\*human.*/g)).toEqual([
      "**human** to implementer/1 (verdict approved; forced): Good",
    ]);
  });

  test("the whole board's log has every entry", () => {
    const kinds = loggedBoard()
      .json(["log"])
      .entries.map(({ kind }) => kind);
    expect(kinds).toEqual([
      "created",
      "move",
      "move",
      "message",
      "message",
      "comment",
      "message",
      "move",
      "message",
      "message",
    ]);
  });

  test.each(["reviewer/2", "implementer/1", "reviewer/0003"])("the thread of %s is the whole chain", (thread) => {
    expect(readBoardLog({ thread }, loggedBoard().path).map(({ subject }) => subject)).toEqual([
      "Lunch?",
      "No",
      "Later",
    ]);
  });

  test("--grep takes its text literally, in any case", () => {
    const project = loggedBoard();
    expect(project.json(["log", "--grep", "CURSOR"]).entries).toMatchObject([{ kind: "comment" }]);
    expect(project.json(["log", "--grep", "h?"]).entries).toMatchObject([{ subject: "Lunch?" }]);
  });
});

test("--since takes a time ago or a date, and refuses what could be read two ways", () => {
  const project = projectWithBoard();
  const times = ["2020-03-01T08:59:00Z", "2020-03-01T09:00:00Z", Date.now() - 13 * 3_600_000, Date.now()];
  for (const time of times) itemThrough(project, [], { now: () => new Date(time) });
  const since = (time) => readBoardLog({ since: time }, project.path).map(({ item }) => item);
  expect(["12h", "1d", "2020-03-01", "2020-03-01 09:00 UTC", "2020-03-01T10:00+01:00"].map(since)).toEqual([
    [4],
    [3, 4],
    [1, 2, 3, 4],
    [2, 3, 4],
    [2, 3, 4],
  ]);
  for (const time of ["12", "01/02/2020", "2020-02-30", "2020-03-01 25:00", "yesterdayd"])
    expect(() => since(time), time).toThrow("Invalid time");
});

test.each(["\\[docs](x)", "![a](x)", "<b>", "a\\", "pkg/__init__.py", "~~a~~ *b* `c`", "&amp; snake_case"])(
  "the title %s stays text in the log's Markdown",
  (title) => {
    const project = projectWithBoard();
    itemThrough(project, [], { title });
    const heading = project.run(["log", "1"]).stdout.split("\n")[0];
    const markdown = new MarkdownIt({ html: true });
    expect(markdown.render(heading)).toBe(`<h3>Item 1: ${markdown.utils.escapeHtml(title)}</h3>\n`);
  },
);
