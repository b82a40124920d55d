import { describe, expect, test } from "vitest";
import * as library from "../../src";
import { BOARD, emptyProject, type Project, projectWithBoard } from "../support/project";

const now = () => new Date("2026-10-01T12:00:00.000Z");
const crlf = (text) => text.replaceAll("\n", "\r\n");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const reindented = (indent) => (text) => (text.startsWith("{") ? JSON.stringify(JSON.parse(text), null, indent) : text);

const WAYS: Record<string, (text: string) => string | Buffer> = {
  CRLF: crlf,
  "a BOM": (text) => `\ufeff${text}`,
  "UTF-16 and CRLF, as PowerShell writes": (text) => utf16(crlf(text)),
  "big-endian UTF-16": (text) => utf16(text).swap16(),
  tabs: reindented("\t"),
  "no indentation": reindented(0),
  "no final newline": (text) => text.trimEnd(),
  "blank lines at the end": (text) => `${text}\n \n`,
};
const FILES = ["board.json", "items/0001-cafe.json", "to-implementer/0002-review.md", "cursors/implementer"];

function usedProject(name?: string) {
  const project = projectWithBoard(name);
  library.addBoardItem({ title: "Café ☕", body: "Line one\nLine two", assignee: "implementer", now }, project.path);
  const mail = { to: "implementer", from: "reviewer", body: "Déjà vu 😀\n\n- two", now };
  library.sendBoardMessage({ ...mail, subject: "Hello" }, project.path);
  library.sendBoardMessage({ ...mail, subject: "Review", verdict: "approved", ask: true }, project.path);
  library.writeBoardCursor("implementer", 1, project.path);
  return project;
}

/** What reading and changing the board gives. */
async function resultsOn({ path }: Project) {
  return [
    library.readBoardStatus(path),
    library.readBoardLog({}, path),
    library.examineBoard({}, path),
    await library.watchBoard({ agent: "implementer", timeoutMs: 0 }, path),
    library.takeBoardItem({ by: "implementer", now }, path),
    library.sendBoardMessage({ to: "implementer2", from: "implementer", subject: "Yes", re: [2], now }, path),
    library.addBoardItem({ title: "Next", now }, path),
    library.initBoard(path),
    library.readBoardStatus(path),
  ];
}

describe.each(Object.entries(WAYS))("saved with %s", (_way, save) => {
  test("board.json, an item, a message and a cursor give the same results", async () => {
    const project = usedProject();
    for (const file of FILES) project.write(`${BOARD}/${file}`, save(project.read(`${BOARD}/${file}`)));
    expect(await resultsOn(project)).toEqual(await resultsOn(usedProject()));
  });

  test("an @file body arrives the same", () => {
    const project = projectWithBoard();
    project.write("notes é.md", save("  Déjà vu 😀\n\n- two\n\nVERDICT: APPROVED\n"));
    const { message } = project.json(["send", "human", "Notes", "--from", "agent", "--body", "@notes é.md"]);
    expect(message).toMatchObject({ body: "  Déjà vu 😀\n\n- two", verdict: "approved" });
  });

  test(".gitignore keeps its bytes, gains the rule once, and git ignores the board", () => {
    const project = emptyProject();
    project.git("init");
    const saved = Buffer.from(save("# café\nnode_modules\n"));
    project.write(".gitignore", saved);
    const updates = [1, 2].map(() => library.initBoard(project.path).gitignoreUpdated);
    expect(updates).toEqual([true, false]);
    expect(project.tree()[".gitignore"].startsWith(saved.toString("latin1"))).toBe(true);
    expect(project.git("status", "--porcelain")).toBe("?? .gitignore");
  });
});

test("editors' backup and swap files beside the board's files change nothing", async () => {
  const project = usedProject();
  for (const file of FILES) {
    const text = project.read(`${BOARD}/${file}`);
    for (const pattern of ["$&~", "$&.bak", "$&.orig", ".$&.swp", "#$&#", ".#$&", "._$&", ".DS_Store", "Thumbs.db"]) {
      project.write(`${BOARD}/${file.replace(/[^/]+$/, pattern)}`, text);
    }
  }
  expect(await resultsOn(project)).toEqual(await resultsOn(usedProject()));
});

test("a project whose path has spaces and accents works, from a subfolder too", async () => {
  const name = "Mes projets/café ñandú (2) [é]";
  expect(await resultsOn(usedProject(name))).toEqual(await resultsOn(usedProject()));
  const below = projectWithBoard(name).in("sous dossier");
  const mail = below.jsonLater(["watch", "human"]);
  below.run(["send", "human", "Hello", "--from", "agent"]);
  expect((await mail).messages).toMatchObject([{ file: `../${BOARD}/to-human/0001-hello.md` }]);
});
