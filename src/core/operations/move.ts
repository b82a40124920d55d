import * as z from "zod/mini";
import { resolveCommit } from "../../git/git";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { stamp, type Timed } from "../clock";
import { agentName, itemId, note, parseInput, revision, state } from "../input/fields";
import { lookUpOn } from "../rules/dependencies";
import { applyMove } from "../rules/move-rules";
import { hasMissedOffer } from "../rules/review";
import { isBoardVerdict } from "../rules/states";

export interface MoveOptions extends Timed {
  by?: string | null | undefined;
  note?: string | null | undefined;
  /** A git revision, resolved in the current folder. */
  commit?: string | undefined;
  /** Overrides the item's roles and dependencies. The history records it. */
  force?: boolean | undefined;
}

export const moveSchema = z.object({
  id: itemId(),
  state: state(),
  by: z.nullish(agentName("agent")),
  note: z.nullish(note()),
  commit: z.optional(revision()),
  force: z.optional(z.boolean()),
});

export function moveItem(board: Board, input: MoveOptions & { id: number; state: BoardState }): BoardItem {
  const { id, state: to, by = null, note, commit: named, force } = parseInput(moveSchema, input);
  const move = { to, by, note: note || null, commit: named && resolveCommit(board.cwd, named), force };
  return transact(board, (change) => {
    const item = readItem(change, id);
    const isBehind = by !== null && !named && isBoardVerdict(to) && hasMissedOffer(change, item, by);
    return writeItem(change, applyMove(item, { ...move, isBehind, at: stamp(input) }, lookUpOn(change)));
  });
}
