import type { MessageSummary } from "../../core/rules/asks";
import { HUMAN } from "../../core/rules/states";
import { aboveCursorTest, type Contents } from "../../core/views/contents";

/** What the person has answered is read. Their cursor cannot say so without passing earlier mail that they have not seen. */
export function unreadTest(contents: Contents): (message: MessageSummary) => boolean {
  const isAboveCursor = aboveCursorTest(contents);
  const answered = new Set(contents.messages.filter(({ from }) => from === HUMAN).flatMap(({ re = [] }) => re));
  return (message) => isAboveCursor(message) && !(message.to === HUMAN && answered.has(message.number));
}
