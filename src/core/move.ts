import * as z from "zod/mini";
import { resolveCommit } from "../git/git";
import type { Board } from "../store/board";
import { commit } from "../store/commit";
import { readItem, writeItem } from "../store/item-files";
import type { BoardItem, BoardState } from "../store/item-format";
import { stamp, type Timed } from "./clock";
import { lookUpOn } from "./dependencies";
import { agentName, itemId, note, parseInput, revision, state } from "./fields";
import { applyMove } from "./move-rules";
import { hasMissedOffer } from "./review";
import { isBoardVerdict } from "./states";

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
  return commit(board, (change) => {
    const item = readItem(change, id);
    const isBehind = by !== null && !named && isBoardVerdict(to) && hasMissedOffer(change, item, by);
    return writeItem(change, applyMove(item, { ...move, isBehind, at: stamp(input) }, lookUpOn(change)));
  });
}
