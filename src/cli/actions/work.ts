import path from "node:path";
import { successEnvelope } from "../../core/envelope";
import { badArgument } from "../../errors";
import { parseFields } from "../../fields/field";
import type { WorkEvent } from "../../work/loop";
import { WORK_FIELDS, work } from "../../work/work";
import type { Usage } from "../action";
import type { Call } from "../arguments/call";
import { ACTIONS } from "../launch/catalog";
import type { Main } from "../launch/dispatch";
import { runnable } from "../main";
import { STDOUT, writeAll } from "../output/output";
import { printWarnings } from "../output/report";
import { styleFor } from "../text/style";
import { printJsonLine } from "../watch/json-line";

const WORK: Usage<typeof WORK_FIELDS> = {
  name: "work",
  summary: ACTIONS.work,
  fields: WORK_FIELDS,
  words: ["agent"],
  examples: [
    'work codex --exec "codex exec -s workspace-write -"',
    "work builder --reviewer checker --gates --exec ./agent.sh",
  ],
};

/** With `--json` every event is one line, and so is the failure that ends the loop. */
export const main: Main = runnable(
  WORK,
  (given, call) => {
    if (given.exec === undefined)
      throw badArgument("Name the command that starts the agent.", `For example: board ${WORK.examples[0]}`);
    const input = parseFields(WORK_FIELDS, { agent: call.caller.name, ...given });
    keepMemorySmall();
    const isBoardNamed = call.whereabouts.root !== undefined;
    return work(call.board, { ...input, isBoardNamed }, printer(call, input.agent));
  },
  printJsonLine,
);

function printer(call: Call, agent: string): (event: WorkEvent) => void {
  const style = styleFor(STDOUT);
  // The loop looks at the board again and again, and would repeat a warning each time.
  const warned = new Set<string>();

  return (event) => {
    const warnings = call.warnings.filter(({ fact }) => !warned.has(fact));
    for (const { fact } of warnings) warned.add(fact);
    call.board.warnings.clear();

    const now = new Date();
    if (call.asJson) return void printJsonLine(successEnvelope({ agent, at: now.toISOString(), ...event }, warnings));
    printWarnings(warnings);
    const log =
      event.log && event.event !== "ended"
        ? style.paint("dim", `  ${style.line(path.relative(call.board.cwd, event.log))}`)
        : "";
    writeAll(
      STDOUT,
      `${style.paint("dim", now.toTimeString().slice(0, 8))} ${agent}: ${style.line(event.message)}${log}\n`,
    );
  };
}

/** V8 would let its heap grow with each look at the board and keep it all night: 60 MB more on a board of 10,000 items. */
function keepMemorySmall(): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--optimize-for-size --semi-space-growth-factor=1 --no-opt");
}
