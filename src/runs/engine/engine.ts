import type { Run } from "../../store/runs/run-format";
import { isDelivery, isImplement, traitsOf } from "../steps/step-types";
import { firstLine } from "../wording";
import type { Effect, EngineEvent } from "./events";
import { claimGate, settleGate } from "./gate-rules";
import { awaitsAttempt, currentStep, judgesCode } from "./position";
import { Transition } from "./transition";

const TASK_CHANGED =
  "The task's text has changed since your hand-in. Make the code meet it, or if it does already, hand it in as it is.";

/** The engine: what becomes of a run when something happens. It reads and writes nothing. */
export function advance(run: Run, event: EngineEvent): { run: Run; effects: Effect[] } {
  if (event.kind === "gate-ended" && event.attempt !== undefined && !awaitsAttempt(run, event.attempt))
    return { run, effects: [] };
  const next = new Transition(run);
  apply(next, event);
  return { run: { ...next.run, revision: run.revision + 1, updatedAt: event.at }, effects: next.effects };
}

function apply(next: Transition, event: EngineEvent): void {
  const { run } = next;
  const step = currentStep(run);
  switch (event.kind) {
    case "started":
      next.log("started", `started the flow ${run.flow} on ${run.branch}`, undefined, run.commit);
      next.enter(0);
      break;
    case "handed-in":
      next.log("accepted", `handed in ${step.id}`, JSON.stringify(event.output, null, 2), event.tip);
      run.outputs[step.id] = event.output;
      if (event.unchecked) next.startLanding(event.unchecked);
      else takeHandIn(next, event.output, event.tip);
      break;
    case "land-requested":
      next.log("land-requested", `asked to land on ${run.base}`, undefined, run.commit);
      next.startLanding();
      break;
    case "asked":
      next.pause("question", event.question);
      next.log("asked", `asked a question at ${step.id}`);
      next.effects.push({ kind: "mail", to: "human", ...asMessage(event.question), ask: true });
      break;
    case "answered":
      takeAnswer(next, event.answer, event.sent);
      break;
    case "claimed":
      claimGate(next, event.at);
      break;
    case "verdict":
      Object.assign(run, { ask: undefined, superseded: undefined });
      settleGate(next, event.outcome, event.at);
      break;
    case "gate-ended":
      settleGate(next, event.outcome, event.at);
      break;
    case "code-moved":
      next.log("code-moved", "the code moved, so it is judged again", undefined, event.tip);
      next.judgeAgain(event.tip);
      break;
    case "task-changed":
      next.log("task-changed", "the task's text changed, so the code must be held against it");
      next.goBack({ reason: TASK_CHANGED, codeMayStand: true });
      break;
    case "approved":
      decide(
        next,
        "approved",
        `approved ${step.id}`,
        "",
        judgesCode(step, run.index, run.steps) ? run.commit : undefined,
      );
      next.proceed();
      break;
    case "rejected":
      decide(next, "rejected", `rejected ${step.id}`, event.why);
      takeRejection(next, event.why);
      break;
    case "retried":
      decide(next, "retried", "retried the run");
      run.counts = { failedChecks: 0, fixes: 0, reviewRounds: 0, moves: 0, lost: 0 };
      next.tryAgain(event.tip);
      break;
    case "fix-merged":
      decide(next, event.kind, `the fix is on ${run.base}, so the gates run again`);
      next.tryAgain(event.tip);
      break;
    case "base-changed":
      decide(next, event.kind, `the wait for a fix of ${run.base} is over, so the gates run again`);
      run.keptFix = run.fix && { fix: run.fix, check: run.baseFailure?.check };
      next.tryAgain(event.tip);
      break;
    case "way-cleared":
      decide(next, event.kind, "nothing is in the way any more, so the landing goes on");
      next.tryAgain(event.tip);
      break;
    case "set-aside":
      next.pause("blocked", event.reason);
      break;
    case "item-strayed":
      next.log("item-restored", "the item was moved outside its run, and is put back");
      break;
    case "reset":
      next.leave();
      run.status = "reset";
      decide(next, "reset", "reset the run");
  }
}

function takeHandIn(next: Transition, output: Record<string, unknown>, tip: string): void {
  const { run } = next;
  const reason = String(output.reason);
  run.counts.moves = 0;
  if (typeof output.mergeCommit === "string") run.landed = output.mergeCommit;

  if (output.noChange) {
    run.commit = tip;
    next.pause("no-change", `The agent says that nothing needs to change: ${output.noChange}`);
  } else if (!run.fix) next.proceed(tip);
  else if (output.result === "fixed") next.offerFix({ ...run.fix, commit: tip });
  else if (output.result === "code") {
    next.goBack({ reason: `The failure is the task's own: ${reason}`, detail: run.back?.detail });
  } else {
    run.fix = undefined;
    next.pause("blocked", `A check fails on ${run.base} too, and the agent gave up fixing it: ${reason}`);
  }
}

function takeAnswer(next: Transition, answer: string | undefined, sent: boolean): void {
  const { run } = next;
  if (answer === undefined) next.log("withdrawn", "withdrew the question");
  else {
    run.answers.push({ question: run.pause?.reason ?? "", answer });
    next.log("answered", "answered the question");
    if (!sent)
      next.effects.push({ kind: "mail", to: "assignee", ...asMessage(answer), re: run.ask && [run.ask.number] });
  }
  run.ask = undefined;
  next.resume();
}

function takeRejection(next: Transition, why: string): void {
  const { run } = next;
  const back = { reason: "A person rejected it.", detail: why };
  if (run.pause?.kind === "approval") {
    // An approve step after the gates is about the code. Before them, it is about the latest hand-in, such as a plan.
    const isOfCode = run.proofs.length > 0;
    next.goBack(back, isOfCode ? isImplement : (step): boolean => traitsOf(step).doneBy === "agent");
  } else if (isDelivery(currentStep(run))) {
    next.goBack(back);
  } else {
    run.back = { ...back, detail: [why, run.back?.detail].filter(Boolean).join("\n\n") };
    next.resume();
  }
}

/** Logs a decision, or the end of a wait, and mails it to the assignee, which wakes that agent. */
function decide(next: Transition, event: string, summary: string, why = "", commit?: string): void {
  const { item } = next.run;
  next.log(event, summary, why || undefined, commit);
  const body = [why, event !== "reset" && `Go on with \`board run next ${item}\`.`].filter(Boolean).join("\n\n");
  next.effects.push({
    kind: "mail",
    to: "assignee",
    subject: `Item ${item}: ${summary}`,
    body,
    notice: true,
  });
}

function asMessage(text: string): { subject: string; body: string } {
  const subject = firstLine(text);
  return { subject, body: subject === text ? "" : text };
}
