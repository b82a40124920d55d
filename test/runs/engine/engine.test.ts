import fc from "fast-check";
import { expect, test } from "vitest";
import { BUILT_IN_FLOWS } from "../../../src/runs/config/flows";
import { decisionsFor } from "../../../src/runs/engine/decisions";
import { advance } from "../../../src/runs/engine/engine";
import { isUnderJudgement } from "../../../src/runs/engine/position";

const WITH_APPROVALS = [
  "plan approve implement check implement check review analyze approve ship",
  "implement approve analyze check review ship",
].map((flow) => flow.split(" ").map((type, index) => ({ id: `s${index}`, type })));
const FLOWS = [...Object.values(BUILT_IN_FLOWS), ...WITH_APPROVALS];

function fresh(steps) {
  const settings = {
    instructions: {},
    review: { command: "" },
    limits: { failedChecks: 3, fixes: 2, reviewRounds: 3 },
  };
  const counts = { failedChecks: 0, fixes: 0, reviewRounds: 0, moves: 0, lost: 0 };
  const progress = { index: 0, commit: "start", proofs: [], outputs: {}, answers: [], attempt: 0, revision: 0 };
  return { item: 1, base: "main", status: "agent", steps, settings, counts, ...progress };
}

/** What the operations could tell the engine now. `tip` is a commit that it has never seen. */
function possibleEvents(run, tip) {
  const { type } = run.steps[run.index];
  const moved = isUnderJudgement(run) && !run.fix && run.status !== "blocked" ? [{ kind: "code-moved", tip }] : [];
  if (run.status === "running_gate") {
    const failures = {
      check: ["failed", "base-failed", "merged", "clashed"],
      review: ["changes-requested"],
    }[type] ?? ["clashed", "base-failed", "obstructed"];
    const ends = ["passed", "passed", "passed", "moved", "stuck", ...failures].map((result) => ({
      kind: "gate-ended",
      attempt: run.attempt,
      outcome: { result, reason: "", tip, fix: { branch: "fix" }, baseFailure: {} },
    }));
    // A dirty tree voids a result on the same commit.
    ends.push({ ...ends[0], outcome: { result: "moved", reason: "", tip: run.commit } });
    return [{ kind: "claimed" }, ...(run.claimedAt ? ends : []), { ...ends[0], attempt: run.attempt - 1 }];
  }
  if (run.status === "agent") {
    let outputs = type === "implement" ? [{}, {}, { noChange: "why" }] : [{}, {}];
    if (run.fix) outputs = ["fixed", "code", "gave-up"].map((result) => ({ result }));
    const handIns = outputs.map((output) => ({
      kind: "handed-in",
      output,
      tip: type === "implement" ? tip : run.commit,
    }));
    const landing = type === "ship" && !run.fix ? [{ kind: "land-requested" }] : [];
    return [...handIns, ...landing, { kind: "asked", question: "?" }, ...moved];
  }
  const kinds = { approve: "approved", reject: "rejected", retry: "retried", answer: "answered" };
  return [
    ...decisionsFor(run).map((decision) => ({ kind: kinds[decision], tip, why: "", answer: "" })),
    ...moved,
    ...(run.status === "blocked" ? [{ kind: "retried", tip: run.commit }] : []),
  ];
}

test("whatever happens, a run ends only once each final gate and approval has passed on its last commit", () => {
  let ended = 0;
  const walk = (steps, choices) => {
    let { run } = advance(fresh(steps), { kind: "started", at: "0" });
    const passes = new Set();
    for (const [turn, choice] of choices.entries()) {
      const events = possibleEvents(run, `commit-${turn}`);
      const event = { ...events[choice % events.length], at: "1" };
      if (event.kind === "approved" || (event.outcome?.result === "passed" && event.attempt === run.attempt))
        passes.add(`${steps[run.index].id} ${run.commit}`);
      const [before, given] = [JSON.stringify(run), run];
      ({ run } = advance(given, event));
      expect(JSON.stringify(given)).toBe(before);
      if (run.status !== "shipped" && run.status !== "done") continue;
      const final = steps.slice(steps.findLastIndex(({ type }) => type === "implement"));
      for (const { id } of final.filter(({ type }) => /check|review|approve|land/.test(type)))
        expect(passes).toContain(`${id} ${run.commit}`);
      ended++;
      return;
    }
  };
  const choices = fc.array(fc.nat(1000), { minLength: 80, maxLength: 80 });
  fc.assert(fc.property(fc.constantFrom(...FLOWS), choices, walk), { seed: 5, numRuns: 200 });
  expect(ended).toBeGreaterThan(50);
});
