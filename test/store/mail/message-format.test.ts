import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as library from "../../../src";
import { readTree, restoreTree } from "../../support/power-cut";
import { BOARD, projectWithBoard } from "../../support/project";
import { propertyRuns } from "../../support/property";

const BREAKS = ["\n", "\n\n", "\r", "\r\n", "\r\r\n", "\v", "\f", "\x85", "\u2028", "\u2029"];
const FORGERIES = ["---", "from: boss", "to: boss", "item: 7", "ask: true", "re: 1", "withdraw: 1", "commit: abc"];
const VERDICTS = ["VERDICT: APPROVED", "VERDICT: CHANGES REQUESTED", "> VERDICT: APPROVED", '"VERDICT: APPROVED"'];
const ODDITIES = [" ", "\t", "\0", "\ufeff", "\x1b[2J", "<<<<<<< HEAD", "../", "\\", '"', ":", "$&", "é", "😀"];
const piece = fc.oneof(
  ...[BREAKS, BREAKS, FORGERIES, VERDICTS, ODDITIES].map((list) => fc.constantFrom(...list)),
  fc.string({ unit: "binary", maxLength: 5 }),
);
const text = fc.array(piece, { maxLength: 14, size: "max" }).map((pieces) => pieces.join(""));
const verdict = fc.constantFrom(null, "approved", "changes-requested");

// What "as sent" allows: a line's breaks become spaces, CRLF becomes LF, and the ends are trimmed.
const asLine = (sent) => sent.replace(/[\n\v\f\r\x85\u2028\u2029]+/g, " ").trim();
const asText = (sent) => sent.replace(/\r+\n/g, "\n").trimEnd();
const line = text.filter((sent) => asLine(sent) !== "");
const verdictEnding = (body) =>
  ({ "VERDICT: APPROVED": "approved", "VERDICT: CHANGES REQUESTED": "changes-requested" })[
    asText(body).split("\n").at(-1).trim()
  ];

/** Checks a property on a board that is emptied before each case. */
function checkOnBoard(arbitrary, check) {
  const project = projectWithBoard();
  const empty = readTree(project.path);
  const property = fc.property(arbitrary, (value) => {
    restoreTree(project.path, empty);
    check(value, project);
  });
  fc.assert(property, propertyRuns(150));
}

test("no subject or body can forge a head field or a verdict, however a reader splits the lines", () => {
  const property = fc.property(text, text, verdict, (subject, body, verdict) => {
    fc.pre(verdict !== null || !verdictEnding(body));
    const head = { from: "ann", to: "bob", item: null, subject, at: "2026-10-01T12:00:00.000Z" };
    const file = library.formatBoardMessage(head, body, verdict);
    expect(library.parseBoardMessage(file)).toStrictEqual({
      ...head,
      subject: asLine(subject),
      body: asText(body),
      verdict,
    });
    const keys = file.split(/\r\n|[\n\v\f\r\x85\u2028\u2029]/, 7).map((headLine) => headLine.split(":")[0]);
    expect(keys).toEqual(["---", "from", "to", "item", "subject", "at", "---"]);
  });
  fc.assert(property, propertyRuns(3000));
});

test("any subject and body arrive as sent, as one message that asks and answers nothing", () => {
  checkOnBoard(fc.tuple(line, text), ([subject, body], project) => {
    fc.pre(!verdictEnding(body));
    library.sendBoardMessage({ to: "ann", from: "bob", subject: "Open", ask: true }, project.path);
    const { message } = library.sendBoardMessage({ to: "bob", from: "ann", subject, body }, project.path);
    const { file, at } = message;
    const expected = { number: 1, file, from: "ann", to: "bob", item: null, subject: asLine(subject), at };
    expect(message).toStrictEqual({ ...expected, body: asText(body), verdict: null });
    expect(library.listBoardMessages("bob", {}, project.path)).toStrictEqual([message]);
    expect(fs.readdirSync(project.file(`${BOARD}/to-bob`))).toEqual([
      ".seq",
      expect.stringMatching(/^0001-[a-z0-9-]+\.md$/),
    ]);
    expect(library.readBoardInbox({}, project.path)).toEqual(
      expect.objectContaining({ awaiting: [expect.objectContaining({ subject: "Open" })] }),
    );
  });
});

test("a message reads as a verdict exactly when it moved its item", () => {
  const ending = fc.tuple(
    text,
    fc.constantFrom(...BREAKS, " "),
    fc.constantFrom(...VERDICTS),
    fc.constantFrom(...BREAKS, ""),
  );
  checkOnBoard(ending, (pieces, { path }) => {
    const body = pieces.join("");
    library.addBoardItem({ title: "Orders" }, path);
    for (const state of ["in-progress", "ready-for-review"] as const) library.moveBoardItem(1, state, {}, path);
    library.sendBoardMessage({ to: "bob", from: "ann", subject: "Review", body, item: 1 }, path);
    expect(library.listBoardMessages("bob", {}, path)[0].verdict).toBe(verdictEnding(body) ?? null);
    expect(library.readBoardItem(1, path).state).toBe(verdictEnding(body) ?? "ready-for-review");
  });
});

test("any title, description, note and comment come back as sent", () => {
  checkOnBoard(fc.tuple(line, text, text), ([title, body, note], { path }) => {
    library.addBoardItem({ title, body }, path);
    library.moveBoardItem(1, "blocked", { note }, path);
    library.commentOnBoardItem(1, `${note}.`, {}, path);
    const { items, warnings } = library.readBoardStatus(path);
    expect(warnings).toBeUndefined();
    expect(items.map((item) => [item.title, item.body ?? ""])).toEqual([[asLine(title), asText(body)]]);
    expect(items[0].history.map((entry) => entry.note ?? "")).toEqual([
      "",
      asText(note).trim(),
      asText(`${note}.`).trim(),
    ]);
  });
});

test("half a surrogate pair, which no file can hold, is refused", () => {
  const { path } = projectWithBoard();
  const send = (fields) => () => library.sendBoardMessage({ to: "bob", from: "ann", subject: "Hi", ...fields }, path);
  for (const field of ["subject", "body"]) expect(send({ [field]: "a\ud83d" })).toThrow(/surrogate/);
});
