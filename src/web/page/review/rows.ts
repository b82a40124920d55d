import type { Hunk } from "../../views/change";
import { colouredLines, type Piece } from "./colours";

/** A line of a diff, or a note between its lines. */
export interface Row {
  kind: "added" | "removed" | "same" | "note";
  text: string;
  /** Its numbers in the file before and after the change. */
  before?: number;
  after?: number;
  /** The hunk that it is in. */
  hunk: number;
}

export function rowsOf(hunks: Hunk[]): Row[] {
  const rows: Row[] = [];
  let [before, after] = [1, 1];
  hunks.forEach(({ oldStart, newStart, lines }, hunk) => {
    const skipped = newStart - after;
    if (skipped > 0) rows.push({ kind: "note", text: `${skipped} unchanged ${skipped > 1 ? "lines" : "line"}`, hunk });
    [before, after] = [oldStart, newStart];

    for (const line of lines) {
      const text = line.slice(1);
      if (line[0] === "+") rows.push({ kind: "added", text, after: after++, hunk });
      else if (line[0] === "-") rows.push({ kind: "removed", text, before: before++, hunk });
      else if (line[0] === "\\") rows.push({ kind: "note", text: "No line end after the line above", hunk });
      else rows.push({ kind: "same", text, before: before++, after: after++, hunk });
    }
  });
  return rows;
}

/** Each side of a hunk is coloured as one text, so that a comment or a string may span lines. */
export function coloursOf(path: string, rows: Row[]): Map<Row, Piece[] | undefined> {
  const colours = new Map<Row, Piece[] | undefined>();
  for (const hunk of Map.groupBy(rows, (row) => row.hunk).values()) {
    for (const side of ["before", "after"] as const) {
      const own = hunk.filter((row) => row[side] !== undefined);
      const lines = colouredLines(
        path,
        own.map(({ text }) => text),
      );
      for (const [index, row] of own.entries()) colours.set(row, lines?.[index]);
    }
  }
  return colours;
}
