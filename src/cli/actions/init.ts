import { init } from "../../core/operations/init";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";

export const main = mainOf({
  name: "init",
  summary: ACTIONS.init,
  fields: init.fields,
  examples: ["init", "init --track"],
  run(input, call) {
    const { board, result } = init(call.whereabouts, input);
    call.board = board;
    return {
      result,
      text: (style) =>
        [
          `${result.created ? "Made" : "Found"} the board in ${style.line(board.shownDirectory)}/.`,
          result.gitignoreUpdated && "Updated .gitignore.",
          result.tracked && "It is tracked: commit it with your code.",
          'Next: `board add "<title>"` adds an item, and `board setup` tells your agents about the board.',
        ]
          .filter(Boolean)
          .join("\n"),
    };
  },
});
