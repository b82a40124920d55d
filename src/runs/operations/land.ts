import { byField, operation } from "../../core/operation";
import { HUMAN } from "../../core/rules/states";
import { runRefused } from "../../errors";
import { act } from "../engine/catch-up";
import { currentStep, isAtShipStep } from "../engine/position";
import { impliedItem } from "../engine/run-and-item";
import { shipEvidence } from "../steps/evidence";
import { isDelivery } from "../steps/step-types";
import { bulleted, statusMessage } from "../wording";
import { answerWithNextStep, type NextStep, RUN_TARGET } from "./next";

/** At a ship step, has the board merge the work. Once the landing has begun, asking again changes nothing. */
export const landRun = operation(
  { ...RUN_TARGET, by: byField("who you are") },
  (board, { id = impliedItem(board), by = null }, caller): NextStep => {
    const after = act(board, id, by, ({ run, item }) => {
      if (run.landed || (run.status === "running_gate" && isDelivery(currentStep(run)))) return undefined;
      if (!isAtShipStep(run)) throw runRefused(`Item ${id} is not at a ship step.`, {}, statusMessage(run));
      if (by !== null && by !== HUMAN && by !== (item.assignee ?? by))
        throw runRefused(`Only ${item.assignee} or a person lands item ${id}; you are ${by}.`);

      const { errors } = shipEvidence(board, run, {});
      if (errors.length > 0) throw runRefused(`Item ${id} cannot land:\n${bulleted(errors)}`, { errors });
      return { kind: "land-requested" };
    });
    return answerWithNextStep(board, after, caller);
  },
);
