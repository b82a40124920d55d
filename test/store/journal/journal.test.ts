import fs from "node:fs";
import { describe, expect, test } from "vitest";
import * as library from "../../../src";
import { transact } from "../../../src/store/journal/transaction";
import { openBoard } from "../../../src/store/locate/board";
import { isLink, isWrite, killedAfterLink, killedAt, pausedAt } from "../../support/faults";
import { BOARD, type Project, projectWithBoard } from "../../support/project";
import { add, block, refusal, send, subjects } from "../steps";

describe("nothing outside the board is touched", () => {
  const outside = (project: Project) => Object.entries(project.tree()).filter(([name]) => !name.startsWith(".warlock"));

  test.each(["../../stolen", "items/../../../stolen", "items\\..\\..\\stolen", "..", ".journal/9", "link/stolen"])(
    "by a manifest that names %s",
    (final) => {
      const project = projectWithBoard();
      fs.symlinkSync(project.path, project.file(`${BOARD}/link`));
      project.write(`${BOARD}/.journal/staging/1-a`, "text");
      const before = outside(project);
      for (const manifest of [
        { files: [{ staged: "1-a", final, replaces: null }], reservations: [] },
        { files: [], reservations: [final] },
      ]) {
        project.write(`${BOARD}/.journal/1`, JSON.stringify(manifest));
        expect(() => add(project)).toThrow(refusal("WL7405"));
      }
      project.remove(`${BOARD}/link`);
      expect(project.exists("stolen")).toBe(false);
      expect(outside(project)).toEqual(before);
    },
  );

  test.each([".journal", ".journal/staging", "items"])("through a link in place of %s", (folder) => {
    const project = projectWithBoard();
    for (const name of ["notes/1-plan.txt", "notes/staging/1-plan.txt"]) project.write(name, "mine");
    project.remove(`${BOARD}/${folder}`);
    fs.symlinkSync(project.file("notes"), project.file(`${BOARD}/${folder}`));
    const before = outside(project);
    expect(() => add(project)).toThrow(refusal("WL7405", `${BOARD}/${folder} is a link`));
    expect(library.examineBoard({ fix: true }, project.path).problems).toContainEqual(
      expect.objectContaining({ file: `${BOARD}/${folder}` }),
    );
    expect(outside(project)).toEqual(before);
  });
});

describe("the journal", () => {
  test("with a slot deleted never lets a writer land a change in the hole", () => {
    for (let hole = 1; hole < 12; hole++) {
      const project = projectWithBoard();
      for (let slot = 1; slot <= 12; slot++) project.write(`${BOARD}/.journal/${slot}`, "");
      project.remove(`${BOARD}/.journal/${hole}`);
      try {
        add(project);
        expect(project.exists(`${BOARD}/.journal/13`)).toBe(true);
      } catch (error) {
        expect(error).toEqual(refusal("WL7405", `.journal/${hole} is missing`));
      }
      expect(project.exists(`${BOARD}/.journal/${hole}`)).toBe(false);
    }
  });

  test("does not let a paused writer win a slot that was taken and then deleted", () => {
    const project = projectWithBoard();
    add(project);
    add(project, "Filler");
    const meanwhile = () => {
      for (const text of ["one", "two"]) library.commentOnBoardItem(1, text, {}, project.path);
      project.remove(`${BOARD}/.journal/3`);
    };
    pausedAt(isWrite, meanwhile, () => block(project));
    expect(library.readBoardItem(1, project.path).history.map(({ note, to }) => note ?? to)).toEqual([
      "todo",
      "one",
      "two",
      "blocked",
    ]);
  });

  test("may be deleted whole while no command runs", () => {
    const project = projectWithBoard();
    send(project, "First");
    project.remove(`${BOARD}/.journal`);
    expect(send(project, "Second").message.number).toBe(2);
    expect(subjects(project)).toEqual(["First", "Second"]);
  });

  test("finishes a change to a file at the top of the board", () => {
    const project = projectWithBoard();
    killedAfterLink(() => transact(openBoard({ cwd: project.path }), (change) => change.write("notes.txt", "kept")));
    add(project);
    expect(project.read(`${BOARD}/notes.txt`)).toBe("kept");
  });

  test("is cleared of a killed writer's staged files by the next transaction", () => {
    const project = projectWithBoard();
    killedAt(isLink, () => send(project));
    add(project);
    expect(fs.readdirSync(project.file(`${BOARD}/.journal/staging`))).toEqual([]);
  });
});
