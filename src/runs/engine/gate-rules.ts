import { isReview } from "../steps/step-types";
import type { GateOutcome } from "./events";
import { currentStep, MOST_LOST_ATTEMPTS } from "./position";
import type { Transition } from "./transition";

// The engine's rules for gates. A limit only ever blocks: nothing but a pass leads on.

const MOST_MOVES = 3;
const MOST_FAILED_LANDINGS = 5;

export function claimGate(next: Transition, at: string): void {
  const { run } = next;
  const { id } = currentStep(run);
  if (run.claimedAt) next.log("attempt-lost", `the worker died during ${id}`);
  if (run.claimedAt && ++run.counts.lost >= MOST_LOST_ATTEMPTS) {
    next.pause("blocked", `The worker died ${MOST_LOST_ATTEMPTS} times in a row during ${id}.`);
    return;
  }
  run.attempt++;
  run.claimedAt = at;
  next.log("gate-started", `began ${id}`, undefined, run.commit);
}

export function settleGate(next: Transition, outcome: GateOutcome, at: string): void {
  const { run } = next;
  const { counts, settings } = run;
  const { id } = currentStep(run);
  const { reason, detail } = outcome;
  const isVerdict = outcome.result === "passed" || outcome.result === "changes-requested";
  if (isVerdict && isReview(currentStep(run)))
    run.judged = {
      commit: run.commit,
      fork: run.fork ?? run.commit,
      remarks: outcome.result === "passed" ? detail : undefined,
    };
  run.failure = outcome.failure;
  if (outcome.result !== "stuck") run.mergesBase = undefined;
  if (outcome.result !== "merged" && outcome.result !== "moved") run.keptFix = undefined;
  counts.lost = 0;
  next.log(`gate-${outcome.result}`, `${id}: ${reason.replace(/\.$/, "")}`, detail, run.commit);

  switch (outcome.result) {
    case "passed":
      run.proofs.push({ step: id, commit: run.commit, at });
      Object.assign(run, outcome.facts);
      next.proceed();
      break;
    case "failed":
      if (++counts.failedChecks < settings.limits.failedChecks) next.goBack({ reason, detail });
      else next.pause("blocked", `${reason} That reaches the limit of failed checks (${counts.failedChecks}).`);
      break;
    case "changes-requested":
      next.goBack({ reason, detail });
      if (++counts.reviewRounds >= settings.limits.reviewRounds)
        next.pause("blocked", `${reason} That reaches the limit of review rounds (${counts.reviewRounds}).`);
      break;
    case "clashed":
      next.goBack({ reason, detail });
      counts.failedLandings = (counts.failedLandings ?? 0) + 1;
      if (counts.failedLandings >= MOST_FAILED_LANDINGS)
        next.pause("blocked", `${reason} That reaches the limit of failed landings (${MOST_FAILED_LANDINGS}).`);
      break;
    case "base-failed":
      run.baseFailure = outcome.baseFailure;
      if (run.baseFailure.waitsFor !== undefined)
        next.pause("base-fix", `${reason} The run of item ${run.baseFailure.waitsFor} is to repair that.`);
      else if (outcome.fix?.commit) {
        run.back = { reason, detail };
        next.offerFix(outcome.fix);
      } else if (outcome.fix && counts.fixes < settings.limits.fixes) {
        counts.fixes++;
        Object.assign(run, { fix: outcome.fix, back: { reason, detail } });
        next.resume();
      } else next.pause("blocked", `${reason} The limit of fixes (${counts.fixes}) is reached.`);
      break;
    case "merged":
      next.judgeAgain(outcome.tip);
      break;
    case "obstructed":
      next.pause("checkout", reason, outcome.obstacle);
      break;
    case "moved":
      if (++counts.moves < MOST_MOVES) next.judgeAgain(outcome.tip);
      else next.pause("blocked", `The code moved during a gate ${MOST_MOVES} times. ${reason}`);
      break;
    case "stuck":
      next.pause("blocked", reason);
  }
}
