import { shortCommit } from "../../git/git";
import type { Pause, Run, Step } from "../../store/runs/run-format";
import { diffCommand, statusMessage } from "../wording";
import type { Effect } from "./events";
import { changesCode, currentStep, firstSinceChange, isGate, itemStateOf, judgesCode } from "./position";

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
    Object.assign(run, { index, commit, fix: undefined });
    const step = currentStep(run);
    if (changesCode(step)) run.proofs = [];
    run.status = isGate(step) ? "running_gate" : "agent";
    if (step.type === "approve") {
      const subject = judgesCode(step, index, run.steps) ? ` of commit ${shortCommit(commit)}` : "";
      this.pause("approval", `The step ${step.id} needs a person's approval${subject}.`);
    }
    if (step.type === "review" && !run.settings.review) this.requestReview(step);
  }

  proceed(commit = this.run.commit): void {
    const { run } = this;
    run.back = undefined;
    if (run.index + 1 < run.steps.length) this.enter(run.index + 1, commit);
    else this.finish();
  }

  /** To the nearest step that `fits`, with the reason why. */
  goBack(back: Run["back"], fits = (step: Step): boolean => step.type === "implement"): void {
    this.run.back = back;
    this.enter(this.run.steps.slice(0, this.run.index + 1).findLastIndex(fits));
  }

  /** An approval before the gates holds only for the commit that it was given to. */
  judgeAgain(tip: string): void {
    const { run } = this;
    run.proofs = [];
    this.enter(firstSinceChange(run, tip === run.commit ? isGate : judgesCode), tip);
  }

  pause(kind: Pause["kind"], reason: string): void {
    const { run } = this;
    this.leave();
    run.status = kind === "blocked" ? "blocked" : "waiting";
    run.pause = { kind, reason };
    if (kind === "blocked") this.log("blocked", "blocked the run", reason);
    if (kind === "question") return;
    const subject = `The run of item ${run.item} ${kind === "blocked" ? "is blocked" : "waits for you"}`;
    this.effects.push({ kind: "mail", to: "human", subject, body: statusMessage(run) });
  }

  /** Back to the agent, at the same step. */
  resume(): void {
    this.leave();
    this.run.status = "agent";
  }

  /** Drops all that belongs to the present wait or gate. */
  leave(): void {
    const { run } = this;
    if (run.ask) this.effects.push({ kind: "withdraw", ...run.ask });
    if (run.ask && run.status === "running_gate") run.superseded = true;
    Object.assign(run, { ask: undefined, pause: undefined, claimedAt: undefined });
  }

  private requestReview(step: Step): void {
    const { item, branch, commit, settings } = this.run;
    const request = `The checks passed on the branch ${branch} at commit ${commit}. See the change with:\n\n    ${diffCommand(this.run)}`;
    const body = [request, settings.instructions.review, step.instructions].filter(Boolean).join("\n\n");
    const subject = `Review item ${item} at ${shortCommit(commit)}`;
    this.effects.push({ kind: "mail", to: "reviewer", subject, body, commit, ask: true });
  }

  private finish(): void {
    const { run } = this;
    this.leave();
    run.status = currentStep(run).type === "ship" ? "shipped" : "done";
    this.log(run.status, `the run is ${run.status}`, undefined, run.commit);
    if (itemStateOf(run) === "approved") return;
    const body = `The flow ${run.flow} has no review, so the item awaits your verdict. See the change with:\n\n    ${diffCommand(run)}`;
    const subject = `The run of item ${run.item} is ${run.status}`;
    this.effects.push({ kind: "mail", to: "reviewer", subject, body, commit: run.commit });
  }
}
