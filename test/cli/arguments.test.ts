import { describe, expect, test } from "vitest";
import { itemThrough, itemUnderReview } from "../support/items";
import { emptyProject, projectWithBoard, repositoryWithBoard } from "../support/project";

const SEND = ["send", "reviewer", "Hi", "--from", "implementer"];

test("flags stand anywhere, in either form, and the last repeat wins", () => {
  const args = [
    "--assignee",
    "send",
    "-j",
    "add",
    "Fix",
    "--reviewer=a",
    "two\nlines",
    "--reviewer",
    " b ",
    "--by",
    " ",
  ];
  const { item } = JSON.parse(projectWithBoard().run(args, { as: "lead" }).stdout);
  expect(item).toMatchObject({ title: "Fix two lines", assignee: "send", reviewer: "b", history: [{ by: "lead" }] });
});

test.each(["- fix a", "-x", "--", "--ask is broken", "--other"])("the value %j is a value", (body) => {
  expect(projectWithBoard().json([...SEND, "--body", body]).message.body).toBe(body);
});

test("the name of a flag is a value after =", () => {
  expect(projectWithBoard().json([...SEND, "--body=--ask"]).message.body).toBe("--ask");
});

test("quoted text that starts with a dash is text, and the flags after it still count", () => {
  const { message } = projectWithBoard().json([
    "send",
    "reviewer",
    "Bug:",
    "-0 is mishandled",
    "--from",
    "a",
    "--body=- fix a",
  ]);
  expect(message).toMatchObject({ subject: "Bug: -0 is mishandled", from: "a", body: "- fix a" });
});

test("words after -- are words", () => {
  expect(projectWithBoard().json(["add", "--", "--force", "is", "broken"]).item.title).toBe("--force is broken");
});

test.each(["1", "#1", "0001"])("%s is item 1", (id) => {
  const project = projectWithBoard();
  itemThrough(project);
  expect([project.json(["status", id]).item.id, project.json([...SEND, "--item", id]).message.item]).toEqual([1, 1]);
});

test("states and verdicts ignore case, and take _ or a space for -", () => {
  const project = projectWithBoard();
  itemUnderReview(project);
  const verdict = (word) =>
    project.json(["send", "implementer", "Review", "--item", "1", "--verdict", word], { as: "reviewer" });
  expect(verdict("changes_requested").item.state).toBe("changes-requested");
  expect(project.json(["status", "1", "In Progress"]).item.state).toBe("in-progress");
  project.run(["status", "1", "READY_FOR_REVIEW"]);
  expect(verdict("APPROVED").message.verdict).toBe("approved");
});

test("an empty WARLOCK_AGENT counts as unset", () => {
  const project = projectWithBoard();
  expect(project.json(SEND, { as: "" }).message.from).toBe("implementer");
  expect(project.json(["add", "Orders"], { as: "" }).item.history[0].by).toBe(null);
});

test("bad input gets exit 1, says what to type, and changes nothing", () => {
  const project = projectWithBoard();
  itemThrough(project);
  const before = project.tree();
  const cases = [
    [[], "Name an action"],
    [["list"], "Try `board status`"],
    [["move", "1", "approved"], "Try `board status 1 approved`"],
    [["stauts", "1"], "Try `board status 1`"],
    [["new", "it's here"], "Try `board add 'it'\\''s here'`"],
    [["add"], "For example: board add"],
    [["add", " "], "title is empty"],
    [["add", "x", "--asignee", "a"], "Did you mean --assignee?"],
    [["send", "reviewer", "Hi", "--by", "a"], "Did you mean --from?"],
    [["--verbose", "status"], "Unknown option '--verbose'"],
    [["add", "x", "--assignee"], "argument missing"],
    [["add", "x", "--assignee", "No_Good"], 'Invalid assignee "No_Good"'],
    [["init", "here"], 'Unexpected word "here"'],
    [["status", "1", "in", "progress"], 'Unexpected word "progress"'],
    [["status", "0x1"], "give a decimal number"],
    [["status", "1e0"], "give a decimal number"],
    [["status", "0"], "1 or more"],
    [["status", "1", "done"], "Use one of: todo, in-progress"],
    [["status", "1", "--note", "lost"], "goes with a move"],
    [["status", "1", "--state", "blocked"], "board status <id> <state>"],
    [["status", "--until", "approved"], "goes with one item"],
    [["send", "reviewer", "Hi"], "--from <agent>, or set WARLOCK_AGENT"],
    [["send", "../up", "Hi", "--from", "a"], "Invalid recipient"],
    [[...SEND, "--verdict", "lgtm"], "approved, changes-requested"],
    [[...SEND, "--body", "@missing.md"], "type @@"],
    [[...SEND, "--body", "@."], "cannot read"],
    [[...SEND, "--body", "--verdict", "approved"], "--body has no value"],
    [[...SEND, "--body", "--verdcit", "approved"], "--body has no value"],
    [[...SEND, "--body", "--item=1"], "--body has no value"],
    [[...SEND, "--body", "--ask"], "--body has no value"],
    [[...SEND, "--body", "--help"], "--body has no value"],
    [["edit", "1", "--title", "--json"], "--title has no value"],
    [["edit", "1", "--title", "-j"], "--title has no value"],
    [[...SEND, "--re", "one"], "Invalid --re"],
    [["watch"], "board watch <agent>"],
    [["watch", "reviewer", "--timeout", "-1"], "give seconds"],
    [["watch", "reviewer", "--limit", "0"], "1 or more"],
    [["take"], "--by <agent>"],
    [["edit", "1"], "Nothing to edit"],
    [["edit", "1", "--clear", "title"], "Use any of"],
    [["edit", "1", "--clear", "body", "--body", "x"], "Give one of them"],
    [["comment", "1", " "], "comment is empty"],
    [["log", "--thread", "reviewer/9"], "such as reviewer/3"],
  ];
  for (const [args, advice] of cases) {
    expect(project.json(args), args.join(" ")).toEqual({
      exit: 1,
      ok: false,
      code: null,
      message: expect.stringContaining(advice),
    });
  }
  expect(project.tree()).toEqual(before);
});

test("without --json a failure goes to stderr, with its code and the next command", () => {
  expect(emptyProject().run(["status"])).toEqual({
    exit: 1,
    stdout: "",
    stderr: expect.stringMatching(/^error WL7401: [^\n]*`board init`[^\n]*\n$/),
  });
});

describe("long text", () => {
  const bodyOf = (project, value, options = {}) => project.json([...SEND, "--body", value], options).message.body;

  test.each(["-", "@-"])("%s reads stdin, which must not be empty", (value) => {
    const project = projectWithBoard();
    expect(bodyOf(project, value, { input: "  indented\n$(text)\n" })).toBe("  indented\n$(text)");
    expect(project.json([...SEND, "--body", value], { input: "\n" }).message).toContain("stdin, which is empty");
  });

  test("stdin is not read unless asked for", async () => {
    expect((await projectWithBoard().jsonLater(SEND)).exit).toBe(0);
  });

  test("@@ is a literal @, and every long-text flag reads files", () => {
    const project = projectWithBoard();
    project.write("notes.md", "From a file\n");
    expect(bodyOf(project, "@@notes.md")).toBe("@notes.md");
    expect(project.json(["add", "Orders", "--body", "@notes.md"]).item.body).toBe("From a file");
    for (const args of [
      ["status", "1", "blocked", "--note"],
      ["comment", "1"],
    ]) {
      expect(project.json([...args, "@notes.md"]).item.history.at(-1).note).toBe("From a file");
    }
  });

  test("@file is tried from the current folder, then this checkout's root, and never another worktree", () => {
    const project = repositoryWithBoard();
    project.git("worktree", "add", ".worktrees/one");
    const folder = project.in(".worktrees/one/src");
    project.write("notes.md", "main checkout");
    expect(folder.json([...SEND, "--body", "@notes.md"]).exit).toBe(1);
    project.write(".worktrees/one/notes.md", "root");
    expect(bodyOf(folder, "@notes.md")).toBe("root");
    folder.write("notes.md", "here");
    expect(bodyOf(folder, "@notes.md")).toBe("here");
  });

  test("UTF-16 with a mark is read, and other bytes are refused by the file's name", () => {
    const project = projectWithBoard();
    project.write("powershell.md", Buffer.from("\ufeffCafé\r\n", "utf16le"));
    expect(bodyOf(project, "@powershell.md")).toBe("Café");
    for (const encoding of ["latin1", "utf16le"]) {
      project.write("other.md", Buffer.from("Café", encoding));
      expect(project.json([...SEND, "--body", "@other.md"]).message).toContain("other.md is neither UTF-8");
    }
  });
});
