import { shortCommit } from "../../git/git";
import type { BoardMessage } from "../../store/mail/inbox-files";
import { VERDICT_LINES } from "../../store/mail/message-format";
import { indented, paragraphs } from "./layout";
import type { Style } from "./style";
import { moment } from "./time";

/** Bodies are indented, so that none can pose as another message or as a verdict. */
export function mailText(style: Style, messages: BoardMessage[]): string {
  return messages.map((message) => messageText(style, message)).join("\n\n");
}

function messageText(style: Style, message: BoardMessage): string {
  const { number, from, to, item, subject, at, body, verdict, ask, re, withdraw, commit } = message;
  const facts = [
    `${from || "unknown"} → ${to}`,
    item !== null && `item #${item}`,
    moment(at),
    commit && `commit ${shortCommit(commit)}`,
    re && `answers ${re.map((answered) => `${from}/${answered}`).join(", ")}`,
    withdraw && `withdraws ask ${withdraw.join(", ")}`,
  ];
  return paragraphs(
    `${style.paint("bold", `Message ${number}: ${style.line(subject)}`)}\n${style.paint("dim", style.line(facts.filter(Boolean).join(" · ")))}`,
    body && indented(style.block(body)),
    verdict !== null && style.paint(verdict === "approved" ? "green" : "yellow", VERDICT_LINES[verdict]),
    ask && !message.request && `A reply is expected: add --re ${number} to your \`board send\`.`,
  );
}
