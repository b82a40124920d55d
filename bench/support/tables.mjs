/**
 * A suite's rows as Markdown, in the form that docs/performance.md shows: a line for each name, and a column for each
 * size of board. Rows of no board, such as a diff's, get a table of their own.
 */
export function tablesOf(rows) {
  const isOfBoard = ({ size }) => typeof size === "number";
  return [bySize(rows.filter(isOfBoard)), listed(rows.filter((row) => !isOfBoard(row)))].filter(Boolean).join("\n\n");
}

function bySize(rows) {
  const sizes = distinct(rows.map(({ size }) => size)).sort((a, b) => a - b);
  const lines = distinct(rows.map(({ name }) => name)).map((name) => {
    const own = sizes.map((size) => rows.find((row) => row.name === name && row.size === size));
    const targets = own.map((row) => row?.target ?? "–");
    const target = distinct(targets).length === 1 ? own[0]?.target : targets.join(" / ");
    return [name.trim(), ...own.map((row) => (row ? resultOf(row) : "")), target ?? ""];
  });
  return table(["", ...sizes.map((size) => size.toLocaleString("en")), "Target"], lines);
}

function listed(rows) {
  const lines = rows.map((row) => [[row.name.trim(), row.size].filter(Boolean).join(", "), resultOf(row), row.target]);
  return table(["", "Result", "Target"], lines);
}

function resultOf({ ratio, ms, peakMb, figure, missed }) {
  const time = ratio === undefined ? ms && `${ms.toFixed(ms < 100 ? 1 : 0)} ms` : `${ratio.toFixed(2)}×`;
  const result = [time, figure].filter(Boolean).join(", ") || `${peakMb?.toFixed(0)} MB`;
  return missed ? `**${result}**` : result;
}

function table(head, lines) {
  const rule = `${"|---".repeat(head.length)}|`;
  const line = (cells) => `| ${cells.join(" | ").replaceAll("<", "\\<")} |`;
  return lines.length === 0 ? "" : [line(head), rule, ...lines.map(line)].join("\n");
}

function distinct(values) {
  return [...new Set(values)];
}
