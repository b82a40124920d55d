import { nullable, optional, required } from "../../fields/field";
import { itemId, note, revision, yesOrNo } from "../../fields/values";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import { stamp } from "../clock";
import { checkHasReadEdits, hasMissedOffer } from "../mail/review";
import { byField, NOW, operation } from "../operation";
import { applyMove, surroundingsOf } from "../rules/move-rules";
import { checkSpeaksForPerson } from "../rules/run-rules";
import { isBoardVerdict, STATE } from "../rules/states";
import { callersCommit, commitUnderReviewOf } from "../rules/workplace";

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
  (board, { id, state: to, by = null, note, commit: named, force, now }, caller): BoardItem => {
    const commit = named && callersCommit(board, caller, named, () => commitUnderReviewOf(board, id));
    return transact(board, (change) => {
      const item = readItem(change, id);
      if (by !== null && isBoardVerdict(to)) checkSpeaksForPerson(item, by, caller, "Giving the verdict of human");
      if (by !== null && to === "approved" && !force) checkHasReadEdits(change, item, by);
      const isBehind = by !== null && !named && isBoardVerdict(to) && hasMissedOffer(change, item, by);
      const move = { to, by, at: stamp(change, { now }), note: note || null, commit, force, hasMissedOffer: isBehind };
      return writeItem(change, applyMove(item, move, surroundingsOf(change, caller)));
    });
  },
);
