import { sendMessage } from "../../core/operations/send";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { itemLine } from "../text/item";

export const main = mainOf({
  name: "send",
  summary: ACTIONS.send,
  fields: sendMessage.fields,
  words: ["to", "subject..."],
  examples: [
    'send reviewer "Orders ready" --from implementer --item 1 --body "@notes.md"',
    'send implementer "Review of orders" --from reviewer --item 1 --verdict approved',
    'send reviewer,tester "Is v1 still in use?" --from implementer --ask',
    'send implementer "No, drop it" --from tester --re 1',
  ],
  run(input, call) {
    const result = call.perform(sendMessage, input);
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
