import { shortCommit } from "../../git/git";
import { initRuns, type RunInitResult } from "../../runs/init/init";
import { action } from "../action";
import { STDERR } from "../output/output";
import { withWaitingLine } from "../output/waiting-line";
import { indented, paragraphs, table } from "../text/layout";
import { styleFor } from "../text/style";

export const RUN_INIT = action({
  name: "run init",
  summary: "Write a starting board.config.json, and try it",
  fields: initRuns.fields,
  examples: ["run init", "run init --no-try"],
  async run(input, call) {
    let running = "making a fresh checkout";
    const onCommand = (command: string): void => {
      running = command;
    };
    const describe = (): string => `Trying the config: ${styleFor(STDERR).line(running)}`;
    const result = await withWaitingLine(call, describe, call.perform(initRuns, { ...input, onCommand }));
    return { result, text: (style) => style.block(paragraphs(commandsText(result), result.message)) };
  },
});

function commandsText({ setup = [], checks, trial }: RunInitResult): string {
  if (!trial) return checks.length > 0 ? `Found these commands:\n${indented([...setup, ...checks].join("\n"))}` : "";
  const rows = trial.commands.map(({ run, seconds, failure }) => [
    failure ? "FAILED" : "ok",
    `${seconds.toFixed(1)} s`,
    run,
  ]);
  const outcome = trial.passed ? "works" : "does not work yet";
  return paragraphs(
    `The config ${outcome} in a fresh checkout of ${shortCommit(trial.commit)}:\n${indented(table(rows))}`,
    ...trial.commands.map(({ output }) => output && indented(output, "  | ")),
  );
}
