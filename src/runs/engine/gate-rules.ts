import type { GateOutcome } from "./events";
import { currentStep } from "./position";
import type { Transition } from "./transition";

// The engine's rules for gates. A limit only ever blocks: nothing but a pass leads on.

const MOST_MOVES = 3;
const MOST_LOST_ATTEMPTS = 3;

export function claimGate(next: Transition, at: string): void {
  const { run } = next;
  const { id } = currentStep(run);
  if (run.claimedAt) next.log("attempt-lost", `the worker died during ${id}`);
  if (run.claimedAt && ++run.counts.lost >= MOST_LOST_ATTEMPTS) {
    const remedy = `A sandbox ends the worker with the command that started it, so after the retry keep one longer wait running until the gate ends: \`board run wait ${run.item} --timeout 3600\`.`;
    next.pause("blocked", `The worker died ${MOST_LOST_ATTEMPTS} times in a row during ${id}. ${remedy}`);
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
  counts.lost = 0;
  next.log(`gate-${outcome.result}`, `${id}: ${reason.replace(/\.$/, "")}`, detail, run.commit);
  switch (outcome.result) {
    case "passed":
      run.proofs.push({ step: id, commit: run.commit, at });
      run.fork = outcome.fork ?? run.fork;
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
    case "base-failed":
      if (outcome.fix && counts.fixes < settings.limits.fixes) {
        counts.fixes++;
        Object.assign(run, { fix: outcome.fix, back: { reason, detail } });
        next.resume();
      } else next.pause("blocked", `${reason} The limit of fixes (${counts.fixes}) is reached.`);
      break;
    case "moved":
      if (++counts.moves < MOST_MOVES) next.judgeAgain(outcome.tip);
      else next.pause("blocked", `The code moved during a gate ${MOST_MOVES} times. ${reason}`);
      break;
    case "stuck":
      next.pause("blocked", reason);
  }
}
