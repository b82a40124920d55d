import { readLog } from "../../core/views/log";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { logText } from "../text/log";

export const main = mainOf({
  name: "log",
  summary: ACTIONS.log,
  fields: readLog.fields,
  words: ["id"],
  examples: ["log 1", "log --since 12h", "log --grep pagination", "log --thread reviewer/1"],
  run(input, call) {
    const entries = call.perform(readLog, input);
    return { result: { entries }, text: (style) => logText(style, entries, input) };
  },
});
