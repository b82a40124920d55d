import type { Change } from "./change";
import { fingerprint } from "./journal";

/** Among the cursors, since like them it belongs to this machine, and a tracked board leaves that folder out of git. */
const RECEIPTS = "cursors/.receipts";
const MOST_RECEIPTS = 1000;

/**
 * Notes the id of a request as part of the change that it makes. If the id is there already, the server died or stalled
 * before it could answer, and the person pressed Send again: with the same content, or after editing it.
 */
export function takeReceipt(change: Change, id: string, content: string): "first" | "repeated" | "edited" {
  const receipts = change.read(RECEIPTS)?.trim().split(/\r?\n/) ?? [];
  const receipt = `${id} ${fingerprint(content)}`;
  const earlier = receipts.find((line) => line.startsWith(`${id} `));
  if (earlier) return earlier === receipt ? "repeated" : "edited";

  change.write(RECEIPTS, `${[...receipts, receipt].slice(-MOST_RECEIPTS).join("\n")}\n`);
  return "first";
}
