import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunSummary } from "../../views/run";
import { actingOn } from "../data/api";
import { useView } from "../data/use-view";
import { confirm, showRefusal } from "../forms/dialogs";
import { openForm } from "../forms/form";
import { Markdown } from "../parts/markdown";
import { announce, Problem } from "../parts/notices";
import { CommentList } from "../review/comment-list";
import { commentsOn, sendingComments, unsentComments } from "../review/comments";

/** Above a diff: the decisions of a run that waits, as long as they are about the commit on screen. */
export function RunDecisions({ id, commit }: { id: number; commit: string }): VNode | null {
  const { view: run } = useView<RunSummary>(`runs/${id}`);
  return run && commitOf(run) === commit ? <Decisions run={run} /> : null;
}

/** Each button is about the run as it is drawn here, even if the run moves on while a dialog is open. */
export function Decisions({ run, mayReset }: { run: RunSummary; mayReset?: boolean }): VNode {
  const { item: id, seen, step, decisions, pause, objection } = run;
  const [isBusy, setBusy] = useState(false);
  if (objection) return <Problem text={objection} />;

  const act = actingOn(seen);
  const waitsForMerge = pause?.kind === "fix-merge";

  const approve = async (): Promise<void> => {
    const text = "An approval carries no words, so your line comments would not be sent. Reject sends them.";
    if (unsentComments(id).length > 0 && !(await confirm("Approve without comments?", text, "Approve"))) return;
    announce(`Approved ${step.id}`, await act("run/approve", { id }));
  };
  const lookForMerge = async (): Promise<void> => {
    const next = await actingOn({})("run/next", { id });
    if (next.step?.type === "fix")
      await confirm("The fix is not merged yet", `${run.base} does not hold ${run.fix?.branch}.`);
    else announce("The run goes on", next);
  };
  const retry = async (): Promise<void> => {
    const text = `Unless it is merged, the run drops this fix, and checks again on ${run.base} as it is.`;
    if (waitsForMerge && !(await confirm("Go on without the fix?", text, "Go on"))) return;
    announce("The run goes on", await act("run/retry", { id }));
  };
  const reset = async (): Promise<void> => {
    const text = "The run ends, and the item goes back to To do. The run's record, branch and worktree stay.";
    if (await confirm("Reset this run?", text, "Reset")) announce("The run was reset", await act("run/reset", { id }));
  };

  const button = (label: string, decide: (run: RunSummary) => unknown, isMain = false): VNode => {
    const press = async (): Promise<void> => {
      if (isBusy) return;
      setBusy(true);
      await Promise.resolve(decide(run)).catch(showRefusal);
      setBusy(false);
    };
    return (
      <button type="button" key={label} class={isMain ? "primary" : ""} aria-disabled={isBusy} onClick={press}>
        {label}
      </button>
    );
  };
  return (
    <div class="actions">
      {waitsForMerge && button("I have merged it", lookForMerge, true)}
      {decisions.includes("approve") && button("Approve", approve, true)}
      {decisions.includes("answer") && button("Answer", answer, true)}
      {decisions.includes("reject") && button("Reject", reject)}
      {decisions.includes("retry") && button(waitsForMerge ? "Go on without it" : "Retry", retry, !waitsForMerge)}
      {mayReset && button("Reset", reset)}
    </div>
  );
}

function answer({ item: id, seen, pause }: RunSummary): void {
  openForm(
    "Answer",
    {
      name: "answer",
      about: seen,
      fields: [{ name: "answer", label: "Your answer", kind: "long", required: true }],
      button: "Send",
      done: "Sent to the agent",
      submit: (act, { answer = "" }) => act("run/answer", { id, answer }),
    },
    <Markdown text={pause?.reason ?? ""} />,
  );
}

function reject(run: RunSummary): void {
  const { item: id, seen, step } = run;
  const comments = commentsOn(id, commitOf(run));
  openForm(
    `Reject ${step.id}`,
    {
      name: "reject",
      about: seen,
      fields: [{ name: "text", label: "Why", kind: "long", required: comments.length === 0 }],
      button: "Send",
      done: "Sent to the agent",
      submit: (act, { text = "" }) => sendingComments(id, comments, text, (why) => act("run/reject", { id, why })),
    },
    comments.length > 0 && <CommentList comments={comments} />,
  );
}

function commitOf({ fix, commit }: RunSummary): string {
  return fix?.commit ?? commit;
}
