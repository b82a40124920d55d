import type { Step, StepType } from "../../store/runs/run-format";
import { changesCode, isGate } from "../engine/position";
import { isObject } from "./shape";

export const DEFAULT_FLOW = "feature";

const plain = (...types: StepType[]): Step[] => types.map((type) => ({ id: type, type }));

export const BUILT_IN_FLOWS: Record<string, Step[]> = {
  do: plain("implement", "check"),
  chore: plain("implement", "check", "ship"),
  feature: plain("plan", "implement", "check", "review", "ship"),
  bugfix: [
    { id: "reproduce", type: "analyze", reproduce: true },
    { id: "diagnose", type: "analyze", instructions: "Find the cause of the fault, and name the code." },
    ...plain("plan", "implement", "check", "review", "ship"),
  ],
};

/** What is wrong with a config's flows beyond their shape. It takes any value, so that all errors come at once. */
export function lintFlows({ flows, checks }: Record<string, unknown>): string[] {
  const sets = isObject(checks) ? Object.keys(checks) : undefined;
  const errors = Object.entries(isObject(flows) ? flows : {}).flatMap(([name, steps]) =>
    Array.isArray(steps) && steps.length > 0
      ? lintFlow(steps.map((step) => (isObject(step) ? step : {})) as unknown as Step[], sets).map(
          (error) => `flows.${name}${error}`,
        )
      : [],
  );
  return sets?.includes("default") === false
    ? ["checks.default: missing; the built-in flows run it.", ...errors]
    : errors;
}

function lintFlow(steps: Step[], sets: string[] | undefined): string[] {
  const lastChange = steps.findLastIndex(changesCode);
  const finalCheck = steps.findIndex(({ type }, index) => type === "check" && index > lastChange);
  const errors = steps.flatMap((step, index) => {
    const { id, type, checks, reproduce } = step;
    const before = steps.slice(0, index);
    const rules: [broken: boolean, error: string][] = [
      [id !== undefined && before.some((other) => other.id === id), `.id: ${id} is used twice.`],
      [id === "fix", ".id: fix is kept for the step that the board inserts."],
      [
        isGate(step) && !before.some((other) => other.type === "implement"),
        `: a ${type} needs an implement before it.`,
      ],
      [
        type === "review" && (finalCheck < 0 || index < finalCheck),
        ": a review comes after the check of the finished code.",
      ],
      [type === "approve" && index === 0, ": an approve needs a step before it."],
      [type === "ship" && index < steps.length - 1, ": ship must be the last step."],
      [type === "ship" && lastChange < 0, ": ship needs an implement and a check before it."],
      [checks !== undefined && type !== "check", ".checks: only a check takes it."],
      [checks !== undefined && sets?.includes(checks) === false, `.checks: there is no set ${checks} under checks.`],
      [reproduce !== undefined && type !== "analyze", ".reproduce: only an analyze takes it."],
    ];
    return rules.filter(([broken]) => broken).map(([, error]) => `[${index}]${error}`);
  });
  if (lastChange >= 0 && finalCheck < 0)
    errors.push(`[${lastChange}]: the last step that changes code needs a check after it.`);
  return errors;
}
