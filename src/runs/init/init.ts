import { operation } from "../../core/operation";
import { optional } from "../../fields/field";
import { inCode, yesOrNo } from "../../fields/values";
import { type Trial, tryConfig } from "./trial";
import { type WrittenConfig, writeConfig } from "./write-config";

export interface RunInitResult extends WrittenConfig {
  /** Absent when the config was not tried. */
  trial?: Trial;
}

const INIT_FIELDS = {
  noTry: optional(yesOrNo(), "only write the config, without running its commands in a fresh checkout"),
  onCommand: optional(inCode<(run: string) => void>("onCommand", (value) => typeof value === "function", "a function")),
};

/** Writes a starting config unless there is one, and tries whichever is then there. */
export const initRuns = operation(INIT_FIELDS, async (board, { noTry, onCommand }, caller): Promise<RunInitResult> => {
  const { written, needs } = writeConfig(board);
  const hasCommands = !written.created || written.checks.length > 0;
  if (noTry || !hasCommands || !caller.mayRunCommands) return written;

  const trial = await tryConfig(board, { file: written.file, needs, onCommand });
  return { ...written, ...(trial && { trial }) };
});
