import { readLog } from "../../core/views/log";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { logText } from "../text/log";

export const main = mainOf({
  name: "log",
  summary: ACTIONS.log,
  arguments: "[id]",
  flags: {
    "--thread <inbox/number>": "follow the chain of replies around one message",
    "--grep <text>": "only entries that hold this text, in any case",
  },
  examples: ["log 1", "log --grep pagination", "log --thread reviewer/1"],
  run(call) {
    const input = { id: call.id(), thread: call.text("thread"), grep: call.text("grep") };
    const entries = readLog(call.board, input);
    return { result: { entries }, text: (style) => logText(style, entries, input) };
  },
});
