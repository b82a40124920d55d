import { shortCommit } from "../../git/git";
import type { PauseKind } from "../../store/runs/item-run-format";
import type { Fix, Pause, Run, Setback, Step } from "../../store/runs/run-format";
import { changesCode, isApproval, isDelivery, isGate, isImplement, isReview, traitsOf } from "../steps/step-types";
import { changeToReview, pauseInWords } from "../wording";
import type { Effect } from "./events";
import { currentStep, firstSinceChange, itemStateOf, judgesCode } from "./position";

/** The engine's working copy of a run, with the moves that events are made of. */
export class Transition {
  readonly run: Run;
  readonly effects: Effect[] = [];

  constructor(run: Run) {
    this.run = structuredClone(run);
  }

  log(event: string, summary: string, body?: string, commit?: string): void {
    this.effects.push({ kind: "log", event, summary, body, commit });
  }

  enter(index: number, commit = this.run.commit): void {
    const { run } = this;
    this.leave();
    Object.assign(run, { index, commit, fix: undefined, baseFailure: undefined, landing: undefined });

    const step = currentStep(run);
    if (changesCode(step)) Object.assign(run, { proofs: [], keptFix: undefined });
    run.status = isGate(step) ? "running_gate" : "agent";
    if (isApproval(step)) {
      const subject = judgesCode(step, index, run.steps) ? ` of commit ${shortCommit(commit)}` : "";
      this.pause("approval", `The step ${step.id} needs a person's approval${subject}.`);
    }
    if (isReview(step) && !run.settings.review) this.requestReview(step);
  }

  proceed(commit = this.run.commit): void {
    const { run } = this;
    Object.assign(run, { back: undefined, failure: undefined });
    if (run.index + 1 < run.steps.length) this.enter(run.index + 1, commit);
    else this.finish();
  }

  /** To the nearest step that `fits`, with the reason why. */
  goBack(back: Setback, fits = isImplement): void {
    this.run.back = back;
    this.enter(this.run.steps.slice(0, this.run.index + 1).findLastIndex(fits));
  }

  /** Starts the gates again on `tip`. A person who approved other code before the gates is asked again too. */
  judgeAgain(tip: string): void {
    const { run } = this;
    Object.assign(run, { proofs: [], failure: undefined });
    this.enter(firstSinceChange(run, tip === run.commit ? isGate : judgesCode), tip);
  }

  /** Goes on after a wait or a block, whose cause may have been cured on the base. */
  tryAgain(tip: string): void {
    const { run } = this;
    const wasSetAsideAtFix = run.fix !== undefined && run.pause?.kind === "blocked";
    if (!wasSetAsideAtFix) Object.assign(run, { fix: undefined, baseFailure: undefined });

    const step = currentStep(run);
    if (traitsOf(step).doneBy === "agent") {
      if (isImplement(step)) run.mergesBase = true;
      this.resume();
    } else if (isDelivery(step) && tip === run.commit) {
      // A landing merges with the newest base anyway, so its proofs still stand.
      this.leave();
      Object.assign(run, { status: "running_gate", back: undefined, failure: undefined });
    } else {
      run.mergesBase = true;
      this.judgeAgain(tip);
    }
  }

  /** A fix has had no review, so a person merges it. */
  offerFix(fix: Fix): void {
    const { run } = this;
    run.fix = fix;
    this.pause("fix-merge", `A fix for ${run.base} is ready on the branch ${fix.branch}: ${run.outputs.fix?.reason}`);
  }

  /** Turns the ship step into the land gate. */
  startLanding(mergeCommit?: string): void {
    Object.assign(this.run, { landing: { mergeCommit }, status: "running_gate" });
  }

  pause(kind: PauseKind, reason: string, obstacle?: Pause["obstacle"]): void {
    const { run } = this;
    this.leave();
    run.status = kind === "blocked" ? "blocked" : "waiting";
    run.pause = { kind, reason, ...(obstacle && { obstacle }) };
    if (kind === "blocked") this.log("blocked", "blocked the run", reason);

    // A question is mail of its own, and the person hears of a failing base from the one run that repairs it.
    if (kind === "question" || kind === "base-fix") return;
    const subject = `The run of item ${run.item} ${kind === "blocked" ? "is blocked" : "waits for you"}`;
    this.effects.push({ kind: "mail", to: "human", subject, body: pauseInWords(run), notice: true });
  }

  /** Back to the agent, at the same step. */
  resume(): void {
    this.leave();
    this.run.status = "agent";
  }

  /** Ends the present wait or gate: withdraws its ask, and lets go of its worker. */
  leave(): void {
    const { run } = this;
    if (run.ask) this.effects.push({ kind: "withdraw", ...run.ask });
    if (run.ask && run.status === "running_gate") run.superseded = true;
    Object.assign(run, { ask: undefined, pause: undefined, claimedAt: undefined });
  }

  private requestReview(step: Step): void {
    const { item, commit, settings } = this.run;
    const body = [changeToReview(this.run), settings.instructions.review, step.instructions]
      .filter(Boolean)
      .join("\n\n");
    const subject = `Review item ${item} at ${shortCommit(commit)}`;
    this.effects.push({ kind: "mail", to: "reviewer", subject, body, commit, ask: true });
  }

  private finish(): void {
    const { run } = this;
    this.leave();
    run.status = isDelivery(currentStep(run)) ? "shipped" : "done";
    const place = run.landed ? `on ${run.base} as ${shortCommit(run.landed)}` : `not on ${run.base} yet`;
    this.log(run.status, `the run is ${run.status}, and its work is ${place}`, undefined, run.commit);
    if (itemStateOf(run) === "approved") return;

    const body = `The flow ${run.flow} has no review, so the item awaits your verdict.\n\n${changeToReview(run)}`;
    const subject = `The run of item ${run.item} is ${run.status}`;
    this.effects.push({ kind: "mail", to: "reviewer", subject, body, commit: run.commit });
  }
}
