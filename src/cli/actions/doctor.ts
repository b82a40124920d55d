import { counted } from "../../core/counted";
import { examine } from "../../core/operations/doctor";
import { ErrorCode, WarlockError } from "../../errors";
import { outdatedHooks } from "../../hosts/setup/setup";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";

export const main = mainOf({
  name: "doctor",
  summary: ACTIONS.doctor,
  fields: examine.fields,
  examples: ["doctor", "doctor --fix"],
  run(input, call) {
    const report = examine(call.whereabouts, input);
    report.problems.push(...outdatedHooks(call.whereabouts));
    const repairs = report.fixed.map(({ file, problem }) => `Fixed: ${file} ${problem}.`);
    if (report.problems.length === 0) {
      return { result: report, text: (style) => style.block([...repairs, "The board is healthy."].join("\n")) };
    }
    const problems = report.problems.map(({ file, problem, remedy }) => `${file} ${problem}.\n  ${remedy}`);
    const lines = [`The board has ${counted(problems.length, "problem")}.`, ...problems, ...repairs];
    throw new WarlockError(ErrorCode.damaged, call.asJson ? (lines[0] as string) : lines.join("\n"), {
      ...report,
    });
  },
});
