import { CONFIG_FILE } from "../../core/rules/flows";
import { tryGit } from "../../git/git";
import type { Board } from "../../store/locate/board";
import type { Step } from "../../store/runs/run-format";
import { checkoutOf, loadConfig } from "../config/config";
import { BUILT_IN_FLOWS } from "../config/flows";

export interface FlowList {
  baseBranch: string;
  defaultFlow?: string;
  flows: { name: string; builtIn: boolean; steps: Step[] }[];
}

/** The flows of the committed config, or of a `draft`'s text. A config with errors is refused with all of them. */
export function listFlows(board: Board, { draft }: { draft?: string | undefined } = {}): FlowList {
  const { main, top } = checkoutOf(board);
  const { source, base, defaultFlow, flows } = loadConfig(main, draft);
  if (draft === undefined && tryGit(top, ["diff", "--name-only", `refs/heads/${source}`, "--", CONFIG_FILE]).stdout) {
    board.warnings.add(
      `The ${CONFIG_FILE} here differs from that on ${source}, which counts.`,
      `Lint it with \`board run flows --file ${CONFIG_FILE}\`.`,
    );
  }
  return {
    baseBranch: base,
    flows: Object.entries(flows).map(([name, steps]) => ({ name, builtIn: steps === BUILT_IN_FLOWS[name], steps })),
    ...(defaultFlow && { defaultFlow }),
  };
}
