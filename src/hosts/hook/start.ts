import type { Hook } from "./answer";
import { dutyLines, standingOf } from "./duties";

/** Who the agent is and where it stands, for a session that is new or has lost its memory. */
export function briefing({ board, agent }: Hook): string {
  const { inbox, duties } = standingOf(board, agent);
  const { unread, awaiting, items } = inbox;
  const counts = `unread messages: ${unread.length}, asks to answer: ${awaiting.length}, items to act on: ${items.length}`;
  return [
    `On this project's board you are the agent ${agent} (--from ${agent}, --by ${agent}).`,
    `Your inbox has ${counts}. It is shown by: board inbox ${agent}`,
    ...dutyLines(duties, agent),
  ].join("\n");
}
