import { successEnvelope } from "../core/envelope";
import type { Action, Outcome } from "./action";
import type { Call } from "./arguments/call";
import { parseCall } from "./arguments/parse";
import { exitCodeAfterOutput, STDOUT, writeAll } from "./output/output";
import { mentionsJson, printEnvelope, printHelp, printWarnings, reportFailure } from "./output/report";
import { styleFor } from "./text/style";

/** Makes an action runnable. This is the one place that catches errors and chooses the exit code. */
export function mainOf(
  action: Action,
  print = printEnvelope,
  perform = async (call: Call): Promise<number> => present(call, await action.run(call), print),
): (argv: string[]) => Promise<number> {
  return async (argv) => {
    let call: Call | undefined;
    try {
      const parsed = parseCall(action, argv);
      if (typeof parsed === "string") return printHelp(parsed);
      call = parsed;
      return await perform(call);
    } catch (error) {
      return reportFailure(error, call ? call.has("json") : mentionsJson(argv), call?.warnings, print);
    }
  };
}

/** Prints an outcome, and gives the exit code. */
export async function present(
  call: Call,
  { result, text, afterOutput }: Outcome,
  print = printEnvelope,
): Promise<number> {
  const { warnings } = call;
  const asJson = call.has("json");
  const written = asJson ? print(successEnvelope(result, warnings)) : writeAll(STDOUT, `${text(styleFor(STDOUT))}\n`);
  if (!asJson) printWarnings(warnings);
  if (!afterOutput) return exitCodeAfterOutput();
  if (!written) return 1;
  await afterOutput();
  printWarnings(call.warnings.slice(warnings.length));
  return 0;
}
