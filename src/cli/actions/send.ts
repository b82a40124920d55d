import { LIMITS } from "../../core/input/limits";
import { sendMessage } from "../../core/operations/send";
import type { BoardVerdict } from "../../store/mail/message-format";
import { LONG_TEXT } from "../arguments/long-text";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { itemLine } from "../text/item";

export const main = mainOf({
  name: "send",
  summary: ACTIONS.send,
  arguments: "<agents> <subject...>",
  flags: {
    "--from <agent>": "the sender (default: WARLOCK_AGENT)",
    "--item <id>": "the item that it is about",
    [`--body ${LONG_TEXT}`]: "the text; @@ starts it with a literal @",
    "--verdict <verdict>": "approved or changes-requested; moves the item too",
    "--ask": "expect a reply",
    "--re <numbers>": "answer these messages of your own inbox",
    "--withdraw <numbers>": "withdraw these asks of yours, by their numbers in the recipient's inbox",
    "--commit <rev>": "the commit that it is about",
    "--force": "override the item's roles, or send to a name that looks mistyped",
  },
  examples: [
    'send reviewer "Orders ready" --from implementer --item 1 --body @notes.md',
    'send implementer "Review of orders" --from reviewer --item 1 --verdict approved',
    'send reviewer,tester "Is v1 still in use?" --from implementer --ask',
    'send implementer "No, drop it" --from tester --re 1',
  ],
  run(call) {
    const [to = "", ...subject] = call.words;
    const result = sendMessage(call.board, {
      to,
      from: call.requiredAgent("from"),
      subject: subject.join(" "),
      item: call.number("item"),
      verdict: call.text("verdict") as BoardVerdict | undefined,
      ask: call.has("ask"),
      re: call.numbers("re"),
      withdraw: call.numbers("withdraw"),
      commit: call.text("commit"),
      force: call.has("force"),
      body: call.longText("body", LIMITS.bodyBytes),
    });
    const { message, item, messages = [message] } = result;
    return {
      result,
      text: (style) =>
        [
          ...messages.map(({ number, to, file }) => `Sent message ${number} to ${to}: ${style.line(file)}`),
          ...(item ? [`Moved ${itemLine(style, item)}`] : []),
        ].join("\n"),
    };
  },
});
