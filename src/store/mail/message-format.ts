import { oneLine, withUnixLineEnds } from "../../fields/text";
import { hasConflictMarkers } from "../disk/json-file";

export const BOARD_VERDICTS = ["approved", "changes-requested"] as const;
export type BoardVerdict = (typeof BOARD_VERDICTS)[number];

export interface BoardMessageHead {
  from: string;
  to: string;
  item: number | null;
  subject: string;
  at: string;
  /** The sender expects a reply. */
  ask?: true;
  /** The numbers, in the sender's own inbox, that this answers. */
  re?: number[];
  /** The numbers, in the recipient's inbox, of the sender's asks that need no reply any more. */
  withdraw?: number[];
  commit?: string;
  /** This ask is `submit`'s request for review. It is open only while that review is. */
  request?: true;
  /** This verdict answers the item's request for review, and none of the questions asked beside it. */
  requestOnly?: true;
  /** It only points at how its item stands, as "the run waits for you" does, and is out of date once that changes. */
  notice?: true;
}

/** The keys that follow the first five of a head, when they have a value. */
export const ADDED_HEAD_KEYS = ["ask", "re", "withdraw", "commit", "request", "requestOnly", "notice"] as const;

export interface ParsedBoardMessage extends BoardMessageHead {
  body: string;
  verdict: BoardVerdict | null;
}

export const VERDICT_LINES: Record<BoardVerdict, string> = {
  approved: "VERDICT: APPROVED",
  "changes-requested": "VERDICT: CHANGES REQUESTED",
};

const HEAD_START = /^---[ \t]*\n/;
const HEAD_END = /\n---[ \t]*(\n\n?|$)/;

export function formatBoardMessage(
  head: BoardMessageHead,
  body?: string | null,
  verdict?: BoardVerdict | null,
): string {
  const { from, to, item, subject, at } = head;
  const added = ADDED_HEAD_KEYS.map((key) => [key, head[key]]).filter(([, value]) => value && String(value));
  const fields = [...Object.entries({ from, to, item: item ?? "", subject, at }), ...added];
  const lines = fields.map(([key, value]) => `${key}: ${oneLine(String(value))}\n`);
  const blocks = [withUnixLineEnds(body ?? "").trimEnd(), verdict && VERDICT_LINES[verdict]].filter(Boolean);
  return `---\n${lines.join("")}---\n\n${blocks.map((block) => `${block}\n`).join("\n")}`;
}

export function parseBoardMessage(text: string): ParsedBoardMessage {
  return inspectMessage(text).message;
}

/** Parses a message, and says what is wrong with it. A damaged one is all body, and carries no verdict. */
export function inspectMessage(source: string): { message: ParsedBoardMessage; damage: string | undefined } {
  const text = withUnixLineEnds(source.startsWith("\ufeff") ? source.slice(1) : source);
  const hasHead = HEAD_START.test(text);
  const end = hasHead ? HEAD_END.exec(text) : null;
  // A copy: to V8 a slice is a view, and a kept subject would keep the whole body in memory.
  const head = end ? `${text.slice(0, end.index)}\n` : "";
  let damage: string | undefined;
  if (hasConflictMarkers(end ? head : text)) damage = "holds git conflict markers";
  else if (hasHead && !end) damage = "is cut short in its head";
  else if (text.startsWith("---\r")) damage = "ends its lines with CR alone, not LF or CRLF";
  else if (!hasHead && text.includes("\0")) damage = "holds NUL bytes, as UTF-16 without a byte-order mark does";
  const fields = parseHead(damage ? "" : head);
  const { body, verdict } = damage
    ? { body: text.trimEnd(), verdict: null }
    : splitVerdict(end ? text.slice(end.index + end[0].length) : text);
  const message: ParsedBoardMessage = {
    from: fields.get("from") ?? "",
    to: fields.get("to") ?? "",
    item: numbersIn(fields.get("item"))?.[0] ?? null,
    subject: fields.get("subject") ?? "",
    at: fields.get("at") ?? "",
    body,
    verdict,
  };
  for (const key of ADDED_HEAD_KEYS) {
    const value = fields.has(key) && addedValue(key, fields.get(key));
    if (value) Object.assign(message, { [key]: value });
  }
  return { message, damage };
}

/** Takes the verdict line, if that is the last line, off a body with LF line ends. */
export function splitVerdict(text: string): { body: string; verdict: BoardVerdict | null } {
  const trimmed = text.trimEnd();
  const start = trimmed.lastIndexOf("\n") + 1;
  const lastLine = trimmed.slice(start).trim();
  const verdict = BOARD_VERDICTS.find((candidate) => VERDICT_LINES[candidate] === lastLine) ?? null;
  return { body: verdict ? trimmed.slice(0, start).trimEnd() : trimmed, verdict };
}

function addedValue(key: (typeof ADDED_HEAD_KEYS)[number], text: string | undefined): unknown {
  if (key === "re" || key === "withdraw") return numbersIn(text);
  return key === "commit" ? text : text === "true";
}

function parseHead(head: string): Map<string, string> {
  const fields = new Map<string, string>();
  for (const line of head.split("\n")) {
    const colon = line.indexOf(":");
    if (colon > 0) fields.set(line.slice(0, colon).trim(), line.slice(colon + 1).trim());
  }
  return fields;
}

function numbersIn(value: string | undefined): number[] | undefined {
  return value && /^\d+( *, *\d+)*$/.test(value) ? value.split(",").map(Number) : undefined;
}
