import type { Style } from "./style";

// biome-ignore lint/suspicious/noControlCharactersInRegex: our own colours take no room
const COLOURS = /\x1b\[\d+m/g;

/** Rows as aligned lines, without the columns that are empty. Only the last column may hold wide characters. */
export function table(rows: string[][]): string {
  const widthOf = (cell: string): number => cell.replace(COLOURS, "").length;
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  const pad = (cell: string, column: number, row: string[]): string => {
    const width = widths[column] as number;
    return width === 0 || column === row.length - 1 ? cell : cell + " ".repeat(width - widthOf(cell) + 2);
  };
  return rows.map((row) => row.map(pad).join("").trimEnd()).join("\n");
}

/** A heading over a table; nothing when there are no rows. */
export function section(style: Style, heading: string, rows: string[][]): string {
  return rows.length === 0 ? "" : `${style.paint("bold", heading)}\n${indented(table(rows))}`;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function indented(text: string, prefix = "  "): string {
  return text
    .split("\n")
    .map((line) => (line ? prefix + line : prefix.trimEnd()))
    .join("\n");
}
