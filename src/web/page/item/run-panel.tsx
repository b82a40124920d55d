import type { VNode } from "preact";
import { shellWord } from "../../../core/shell-word";
import type { RunSummary } from "../../views/run";
import { useView } from "../data/use-view";
import { Icon } from "../parts/icon";
import { Commit, RunTag } from "../parts/labels";
import { Markdown } from "../parts/markdown";
import { ViewProblem, withCode } from "../parts/notices";
import { FailedCommand, GateLog } from "./gate-log";
import { Decisions } from "./run-decisions";

/** A gate's log is no board change, so no event tells of it. */
const LOG_POLL_MS = 400;

export function RunPanel({ id, isAtGate }: { id: number; isAtGate: boolean }): VNode {
  const { view: run, failure } = useView<RunSummary>(`runs/${id}`, { everyMs: isAtGate ? LOG_POLL_MS : undefined });
  if (!run) return <ViewProblem failure={failure} />;

  const { flow, branch, steps, pause, activity, phase } = run;
  return (
    <section class="box run" aria-label="Run">
      <div class="byline">
        <h3>Run</h3> {flow} on <code>{branch}</code>
        <RunTag step={run.live ? run.step.id : undefined} phase={phase} reviewer={run.reviewer} />
      </div>
      <ol class="steps">
        {steps.map(({ id }, place) => (
          <Step key={id} id={id} place={place} run={run} />
        ))}
      </ol>
      {phase === "unstarted" && (
        <p class="byline">
          The gate starts when its agent runs <code>board run wait {id}</code>
        </p>
      )}
      {pause && <Pause run={run} {...pause} />}
      {activity && <GateLog {...activity} log={run.log} />}
      {!activity && run.failure && <FailedCommand key={run.failure.log} {...run.failure} item={id} excerpt={run.log} />}
      <Outputs {...run} />
      {run.live && !pause && <Decisions run={run} mayReset />}
    </section>
  );
}

function Pause({ run, kind, reason }: { run: RunSummary } & NonNullable<RunSummary["pause"]>): VNode {
  return (
    <div class="pause" data-kind={kind}>
      {kind === "question" ? <Markdown text={reason} /> : <p class="reason">{withCode(reason)}</p>}
      {kind === "fix-merge" && run.fix && (
        <p>
          Look at the fix below. Then merge it into {run.base}, with <code>git merge {shellWord(run.fix.branch)}</code>
        </p>
      )}
      <Decisions run={run} mayReset />
    </div>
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

/** What the agent handed in. While a decision is wanted, the latest lies open, since that is what gets decided. */
function Outputs({ outputs, steps, decisions }: RunSummary): VNode {
  const handedIn = steps.filter(({ id }) => outputs[id]);
  return (
    <>
      {handedIn.map(({ id }, place) => (
        <details key={id} class="output" open={decisions.includes("approve") && place === handedIn.length - 1}>
          <summary>Output of {id}</summary>
          {Object.entries(outputs[id] ?? {}).map(([name, value]) => (
            <Output key={name} name={name} value={value} />
          ))}
        </details>
      ))}
    </>
  );
}

function Output({ name, value }: { name: string; value: unknown }): VNode | null {
  // It covers one hand-in only. The item's change lists every file, from git.
  if (name === "filesChanged") return null;
  if (name === "summary" || name === "plan") return <Markdown text={String(value)} />;
  return (
    <p class="reason">
      <strong>{name}</strong> {[value].flat().join("\n") || "none"}
    </p>
  );
}
