import { type BUILT_IN_FLOW_NAMES, NO_FLOW } from "../../core/rules/flows";
import { isObject } from "../../fields/field";
import type { Step, StepType } from "../../store/runs/run-format";
import { changesCode, isApproval, isCheck, isDelivery, isImplement, isReview, traitsOf } from "../steps/step-types";

/** For `run start`, when neither the item nor the config names a flow. */
export const FALLBACK_FLOW = "feature";

const plain = (...types: StepType[]): Step[] => types.map((type) => ({ id: type, type }));

export const BUILT_IN_FLOWS: Record<string, Step[]> = {
  do: plain("implement", "check"),
  chore: plain("implement", "check", "ship"),
  change: plain("implement", "check", "review", "land"),
  feature: plain("plan", "implement", "check", "review", "ship"),
  bugfix: [
    { id: "reproduce", type: "analyze", reproduce: true },
    { id: "diagnose", type: "analyze", instructions: "Find the cause of the fault, and name the code." },
    ...plain("plan", "implement", "check", "review", "ship"),
  ],
} satisfies Record<(typeof BUILT_IN_FLOW_NAMES)[number], Step[]>;

/** What is wrong with a config's flows beyond their shape. It takes any value, so that all errors come at once. */
export function lintFlows({ flows, checks, defaultFlow }: Record<string, unknown>): string[] {
  const sets = isObject(checks) ? Object.keys(checks) : undefined;
  const errors = Object.entries(isObject(flows) ? flows : {}).flatMap(([name, steps]) =>
    Array.isArray(steps) && steps.length > 0
      ? lintFlow(steps.map((step) => (isObject(step) ? step : {})) as unknown as Step[], sets).map(
          (error) => `flows.${name}${error}`,
        )
      : [],
  );
  const names = Object.keys({ ...BUILT_IN_FLOWS, ...(isObject(flows) && flows) });
  return [
    sets?.includes("default") === false && "checks.default: missing; the built-in flows run it.",
    ...errors,
    names.includes(NO_FLOW) && `flows.${NO_FLOW}: that name opts an item out of runs, so choose another.`,
    typeof defaultFlow === "string" &&
      ![...names, NO_FLOW].includes(defaultFlow) &&
      `defaultFlow: there is no flow ${defaultFlow}.`,
  ].filter((error) => error !== false);
}

function lintFlow(steps: Step[], sets: string[] | undefined): string[] {
  const lastChange = steps.findLastIndex(changesCode);
  const finalCheck = steps.findIndex((step, index) => isCheck(step) && index > lastChange);
  const errors = steps.flatMap((step, index) => {
    const { id, type, checks, reproduce } = step;
    const before = steps.slice(0, index);
    const rules: [broken: boolean, error: string][] = [
      [id !== undefined && before.some((other) => other.id === id), `.id: ${id} is used twice.`],
      [id === "fix", ".id: fix is kept for the step that the board inserts."],
      [traitsOf(step).proves !== false && !before.some(isImplement), `: a ${type} needs an implement before it.`],
      [
        isReview(step) && (finalCheck < 0 || index < finalCheck),
        ": a review comes after the check of the finished code.",
      ],
      [isApproval(step) && index === 0, ": an approve needs a step before it."],
      [isDelivery(step) && index < steps.length - 1, `: ${type} must be the last step.`],
      [isDelivery(step) && lastChange < 0, `: ${type} needs an implement and a check before it.`],
      [checks !== undefined && traitsOf(step).option !== "checks", ".checks: only a check takes it."],
      [checks !== undefined && sets?.includes(checks) === false, `.checks: there is no set ${checks} under checks.`],
      [reproduce !== undefined && traitsOf(step).option !== "reproduce", ".reproduce: only an analyze takes it."],
    ];
    return rules.filter(([broken]) => broken).map(([, error]) => `[${index}]${error}`);
  });
  if (lastChange >= 0 && finalCheck < 0)
    errors.push(`[${lastChange}]: the last step that changes code needs a check after it.`);
  return errors;
}
