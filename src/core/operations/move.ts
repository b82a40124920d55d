import { nullable, optional, required } from "../../fields/field";
import { itemId, note, revision, yesOrNo } from "../../fields/values";
import { resolveCommit } from "../../git/git";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import { stamp } from "../clock";
import { byField, NOW, operation } from "../operation";
import { lookUpOn } from "../rules/dependencies";
import { applyMove } from "../rules/move-rules";
import { hasMissedOffer } from "../rules/review";
import { isBoardVerdict, STATE } from "../rules/states";

export const moveItem = operation(
  {
    id: required(itemId()),
    state: required(STATE),
    by: byField("who moves the item"),
    note: nullable(note(), "why it moves"),
    commit: optional(revision(), "the commit that the move is about"),
    force: optional(yesOrNo(), "move it despite its roles and dependencies"),
    now: NOW,
  },
  (board, input): BoardItem => {
    const { id, state: to, by = null, note, commit: named, force } = input;
    const move = { to, by, note: note || null, commit: named && resolveCommit(board.cwd, named), force };
    return transact(board, (change) => {
      const item = readItem(change, id);
      const isBehind = by !== null && !named && isBoardVerdict(to) && hasMissedOffer(change, item, by);
      return writeItem(change, applyMove(item, { ...move, isBehind, at: stamp(change, input) }, lookUpOn(change)));
    });
  },
);
