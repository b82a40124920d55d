import { successEnvelope } from "../core/envelope";
import type { Fields, Given } from "../fields/field";
import type { Action, Outcome, Usage } from "./action";
import { Call } from "./arguments/call";
import { inputOf } from "./arguments/input";
import { parseAny } from "./arguments/parse-any";
import { parsePlain } from "./arguments/parse-plain";
import { exitCodeAfterOutput, STDOUT, writeAll } from "./output/output";
import { mentionsJson, printEnvelope, printHelp, printWarnings, reportFailure } from "./output/report";
import { styleFor } from "./text/style";

/** Makes an action runnable. This is the one place that catches errors and chooses the exit code. */
export function mainOf<Shape extends Fields>(action: Action<Shape>): (argv: string[]) => Promise<number> {
  return runnable<Shape>(action, async (input, call) => present(call, await action.run(input, call)));
}

/** The same for a command that prints as it goes, and resolves to its exit code. */
export function runnable<Shape extends Fields>(
  usage: Usage<Shape>,
  perform: (input: Given<Shape>, call: Call) => Promise<number>,
  print = printEnvelope,
): (argv: string[]) => Promise<number> {
  return async (argv) => {
    let call: Call | undefined;
    try {
      const parsed = parsePlain(usage as Usage, argv) ?? parseAny(usage as Usage, argv);
      if (typeof parsed === "string") return printHelp(parsed);
      const { json, root } = parsed.flags;
      call = new Call(json === true, String(root ?? "").trim() || undefined);
      return await perform(inputOf(usage as Usage, parsed, call) as Given<Shape>, call);
    } catch (error) {
      return reportFailure(error, call?.asJson ?? mentionsJson(argv), call?.warnings, print);
    }
  };
}

/** Prints an outcome, and gives the exit code. */
export async function present(
  call: Call,
  { result, text, afterOutput }: Outcome,
  print = printEnvelope,
): Promise<number> {
  const { warnings, asJson } = call;
  const written = asJson ? print(successEnvelope(result, warnings)) : writeAll(STDOUT, `${text(styleFor(STDOUT))}\n`);
  if (!asJson) printWarnings(warnings);
  if (!afterOutput) return exitCodeAfterOutput();
  if (!written) return 1;
  await afterOutput();
  printWarnings(call.warnings.slice(warnings.length));
  return 0;
}
