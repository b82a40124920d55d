import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RunSummary } from "../../views/run";
import { act } from "../data/api";
import { useView } from "../data/use-view";
import { confirm, showRefusal } from "../forms/dialogs";
import { openForm } from "../forms/form";
import { Icon } from "../parts/icon";
import { Commit, RUN_STATUS_NAMES } from "../parts/labels";
import { Markdown } from "../parts/markdown";
import { announce, Problem } from "../parts/notices";

/** A gate's log is no board change, so no event tells of it. */
const LOG_POLL_MS = 400;

export function RunPanel({ id, isAtGate }: { id: number; isAtGate: boolean }): VNode {
  const { view: run, failure } = useView<RunSummary>(`runs/${id}`, isAtGate ? LOG_POLL_MS : undefined);
  if (!run) return <Problem text={failure?.message} />;
  const { flow, status, branch, steps, pause, activity, worker } = run;
  return (
    <section class="run" aria-label="Run">
      <div class="byline">
        <h3>Run</h3> {flow} on <code>{branch}</code>
        <span class="tag" data-run={status}>
          {run.live && `${run.step.id} · `}
          {RUN_STATUS_NAMES[status]}
        </span>
      </div>
      <ol class="steps">
        {steps.map(({ id }, place) => (
          <Step key={id} id={id} place={place} run={run} />
        ))}
      </ol>
      {activity && <GateLog {...activity} log={run.log} />}
      {worker === "missing" && (
        <p class="byline">
          The gate starts when its agent runs <code>board run wait {id}</code>
        </p>
      )}
      {pause && (
        <div class="pause" data-kind={pause.kind}>
          <Markdown text={pause.reason} />
          <Decisions {...run} />
        </div>
      )}
      <Outputs {...run} />
      {run.live && !pause && <Decisions {...run} />}
    </section>
  );
}

function Step({ id, place, run }: { id: string; place: number; run: RunSummary }): VNode {
  const isPast = place < run.index || run.status === "shipped" || run.status === "done";
  const isNow = run.live && place === run.index;
  const proof = run.proofs.find(({ step }) => step === id);
  return (
    <li data-step={isPast ? "done" : isNow ? run.status : "ahead"} aria-current={isNow ? "step" : undefined}>
      <span>
        {isPast && <Icon name="check" />}
        {id}
        {isPast && <span class="unseen">, {proof ? "proven at" : "done"}</span>}
      </span>
      <Commit id={proof?.commit} />
    </li>
  );
}

function GateLog({ name, command, log }: { name: string; command: string; log: string }): VNode {
  const ref = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) ref.current?.scrollTo(0, ref.current.scrollHeight);
  }, [log]);
  return (
    <div class="gate">
      <p class="byline">
        Running {name} <code>{command}</code>
      </p>
      <pre
        ref={ref}
        role="log"
        aria-label={`Log of ${name}`}
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          follows.current = scrollHeight - scrollTop - clientHeight < 8;
        }}
      >
        {log}
      </pre>
    </div>
  );
}

function Decisions({ item: id, revision, step, decisions, pause, objection }: RunSummary): VNode {
  const [isBusy, setBusy] = useState(false);
  const decide = async (name: "approve" | "retry" | "reset", done: string): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    // A run can be reset whatever it has done meanwhile.
    await act(`run/${name}`, name === "reset" ? { id } : { id, revision }).then(
      (result) => announce(done, result),
      showRefusal,
    );
    setBusy(false);
  };
  const explain = (title: string, label: string, send: (text: string) => Promise<object>): void =>
    openForm(
      title,
      {
        id: `run ${id} ${label}`,
        fields: [{ name: "text", label, kind: "long", required: true }],
        button: "Send",
        done: "Sent to the agent",
        submit: ({ text = "" }) => send(text),
      },
      <Markdown text={pause?.reason ?? ""} />,
    );
  const buttons = {
    approve: ["Approve", () => decide("approve", `Approved ${step.id}`)],
    reject: ["Reject", () => explain(`Reject ${step.id}`, "Why", (why) => act("run/reject", { id, revision, why }))],
    retry: ["Retry", () => decide("retry", "The run goes on")],
    answer: ["Answer", () => explain("Answer", "Your answer", (answer) => act("run/answer", { id, revision, answer }))],
  } as const;
  const reset = async (): Promise<void> => {
    const text = "The run ends, and the item goes back to To do. The run's record, branch and worktree stay.";
    if (await confirm("Reset this run?", text, "Reset")) await decide("reset", "The run was reset");
  };
  if (objection) return <Problem text={objection} />;
  return (
    <div class="actions">
      {decisions.map((decision) => (
        <button
          type="button"
          key={decision}
          class={decision === "reject" ? "" : "primary"}
          aria-disabled={isBusy}
          onClick={buttons[decision][1]}
        >
          {buttons[decision][0]}
        </button>
      ))}
      <button type="button" onClick={reset}>
        Reset
      </button>
    </div>
  );
}

/** What the agent handed in. While a decision is wanted, the latest lies open, since that is what gets decided. */
function Outputs({ outputs, steps, decisions }: RunSummary): VNode {
  const handedIn = steps.filter(({ id }) => outputs[id]);
  const textOf = ([name, value]: [string, unknown]): string =>
    Array.isArray(value)
      ? `**${name}**\n${value.map((entry) => `- ${entry}`).join("\n") || "none"}`
      : `${name === "summary" || name === "plan" ? "" : `**${name}** `}${value}`;
  return (
    <>
      {handedIn.map(({ id }, place) => (
        <details key={id} open={decisions.includes("approve") && place === handedIn.length - 1}>
          <summary>Output of {id}</summary>
          <Markdown
            text={Object.entries(outputs[id] ?? {})
              .map(textOf)
              .join("\n\n")}
          />
        </details>
      ))}
    </>
  );
}
