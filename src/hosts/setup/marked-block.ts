import { LeftAlone, lineEndOf } from "./user-file";

export type Delimiters = readonly [begin: string, end: string];
export const MARKDOWN: Delimiters = ["<!-- board:begin -->", "<!-- board:end -->"];
export const TOML: Delimiters = ["# board:begin", "# board:end"];

/** Codex reads only the first 32 KiB of instructions, so in a longer file the block goes first. */
const LONG_MARKDOWN_BYTES = 24 * 1024;

/** The text with our block holding `content`, or without the block. Adding and then removing gives the same bytes. */
export function withBlock(text: string, delimiters: Delimiters, content: string | undefined): string {
  const found = findBlock(text, delimiters);
  const eol = lineEndOf(text);
  if (content === undefined) return found ? joined(text.slice(0, found.start), text.slice(found.end), eol) : text;

  // Prettier wants a blank line between a Markdown comment and the text.
  const lines = (delimiters === MARKDOWN ? `\n${content}\n` : content).split("\n");
  const block = [delimiters[0], ...lines, delimiters[1]].join(eol);
  if (found) return text.slice(0, found.start) + block + text.slice(found.end);
  if (text === "") return block + eol;
  if (delimiters === MARKDOWN && Buffer.byteLength(text) > LONG_MARKDOWN_BYTES) return block + eol + eol + text;
  return endsLine(text) ? text + eol + block + eol : text + eol + eol + block;
}

function findBlock(text: string, delimiters: Delimiters): { start: number; end: number } | undefined {
  const found = [...text.matchAll(new RegExp(`^[ \\t]*(${delimiters.join("|")})[ \\t]*$`, "gm"))];
  if (found.length === 0) return undefined;
  const [begin, end] = found;
  if (found.length === 2 && begin?.[1] === delimiters[0] && end?.[1] === delimiters[1])
    return { start: begin.index, end: end.index + end[0].length };
  throw new LeftAlone(
    `has unbalanced markers: it needs one "${delimiters[0]}" and then one "${delimiters[1]}", or neither`,
  );
}

/** Joins the text around a removed block, without the line ends that were added with it. */
function joined(before: string, after: string, eol: string): string {
  if (before === "") return after.replace(new RegExp(`^(${eol}){1,2}`), "");
  if (after === "") return before.replace(new RegExp(`(${eol}){1,2}$`), "");
  const rest = after.replace(/^(\r\n?|\n)/, "");
  // If text follows the block directly, the blank line before the block must stay, or two paragraphs would become one.
  const hasBlankLineToSpare =
    /^([\r\n]|$)/.test(rest) && before.endsWith(eol) && endsLine(before.slice(0, -eol.length));
  return (hasBlankLineToSpare ? before.slice(0, -eol.length) : before) + rest;
}

function endsLine(text: string): boolean {
  return text.endsWith("\n") || text.endsWith("\r");
}
