import { badArgument } from "../../errors";
import { callersName, nullable, optional, required } from "../../fields/field";
import {
  agentName,
  body,
  itemId,
  line,
  listOf,
  oneOf,
  recipients,
  revision,
  wholeNumber,
  yesOrNo,
} from "../../fields/values";
import { findItem, readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { transact } from "../../store/journal/transaction";
import { appendMessage, type BoardMessage, findMessage } from "../../store/mail/inbox-files";
import { BOARD_VERDICTS, type BoardVerdict, splitVerdict, VERDICT_LINES } from "../../store/mail/message-format";
import { stamp } from "../clock";
import { warnOfUnreadMail } from "../mail/attention";
import { checkRecipient, warnOfSlip } from "../mail/names";
import { answersRequestOnly, giveVerdict, offerCommit, type SenderHead, successorOf } from "../mail/review";
import { NOW, operation } from "../operation";
import { listIds } from "../rules/dependencies";
import { isClosed } from "../rules/history";
import { closeRunQuestions } from "../rules/run-rules";
import { callersCommit, commitUnderReviewOf } from "../rules/workplace";

export interface SendResult {
  /** The first recipient's copy. */
  message: BoardMessage;
  /** The item, if a verdict moved it. */
  item: BoardItem | null;
  /** Every copy, when there are several recipients. */
  messages?: BoardMessage[];
}

const SEND_FIELDS = {
  to: { ...required(recipients()), typedAs: "agents" },
  from: callersName(required(agentName("sender"), "the sender")),
  subject: required(line("subject")),
  item: nullable(itemId(), "the item that it is about"),
  body: nullable(body(), "the text; @@ starts it with a literal @"),
  verdict: nullable(oneOf("verdict", BOARD_VERDICTS), "approved or changes-requested; moves the item too"),
  ask: optional(yesOrNo(), "expect a reply"),
  re: optional(listOf(wholeNumber("message number")), "answer these messages of your own inbox"),
  withdraw: optional(
    listOf(wholeNumber("message number")),
    "withdraw these asks of yours, by their numbers in the recipient's inbox",
  ),
  commit: optional(revision(), "the commit that it is about"),
  force: optional(yesOrNo(), "override the item's roles, or send to a name that looks mistyped"),
  now: NOW,
};

/** Delivers a copy to each recipient and makes a verdict's move, all in one transaction. */
export const sendMessage = operation(SEND_FIELDS, (board, input, caller): SendResult => {
  const { to, from, subject, ask, re = [], withdraw = [], force = false, ...rest } = input;
  const { body, verdict } = bodyAndVerdict(rest.body ?? "", rest.verdict ?? null);
  const named = rest.commit && callersCommit(board, caller, rest.commit, () => commitUnderReviewOf(board, rest.item));
  return transact(board, (change) => {
    const answered = re.map((number) => readAnswered(change, from, number, to));
    const subjectItem = rest.item ? readItem(change, rest.item) : itemAnswered(change, answered, verdict);
    const withdrawn = readWithdrawn(change, from, to, withdraw);

    const head: SenderHead = { from, item: subjectItem?.id ?? null, subject, at: stamp(change, input), re, withdraw };
    if (ask) head.ask = true;
    if (named) head.commit = named;

    let moved: BoardItem | null = null;
    if (subjectItem && verdict) {
      moved = giveVerdict(change, subjectItem, { head, verdict, answered, force, caller });
      if (answersRequestOnly(change, subjectItem, head)) head.requestOnly = true;
    } else if (subjectItem) offerCommit(change, subjectItem, head);
    closeRunQuestions(change, [...answered, ...withdrawn], from, caller);

    for (const recipient of to) checkRecipient(change, recipient, from, force);
    warnOfSlip(change, from);
    if (ask && subjectItem && isClosed(subjectItem)) change.warn(`Item ${subjectItem.id} is closed.`);

    const addressees = new Set([...to, ...(moved && subjectItem ? successorOf(subjectItem, from) : [])]);
    const messages = [...addressees].map((recipient) =>
      appendMessage(change, { ...head, to: recipient }, body, verdict),
    );
    warnOfUnreadMail(change, from, re);
    return { message: messages[0] as BoardMessage, item: moved, ...(messages.length > 1 && { messages }) };
  });
});

/** Every reader takes a body's last line for the verdict, so the sender's rules must too. */
function bodyAndVerdict(text: string, given: BoardVerdict | null): { body: string; verdict: BoardVerdict | null } {
  const { body, verdict } = splitVerdict(text);
  if (verdict && given && verdict !== given) {
    throw badArgument(`The body ends in "${VERDICT_LINES[verdict]}", but the verdict is ${given}. Remove one of them.`);
  }
  return { body, verdict: verdict ?? given };
}

function readAnswered(change: Change, sender: string, number: number, recipients: string[]): BoardMessage {
  const message = findMessage(change, sender, number);
  if (!message)
    throw badArgument(
      `There is no message ${number} in the inbox of ${sender}.`,
      `Run \`board inbox ${sender}\` for the numbers.`,
    );
  if (message.ask && !recipients.includes(message.from)) {
    change.warn(`This answers ask ${number} from ${message.from}, who is not among its recipients.`);
  }
  return message;
}

/** A reply is about the item of what it answers, unless it names its own. */
function itemAnswered(change: Change, answered: BoardMessage[], verdict: BoardVerdict | null): BoardItem | undefined {
  const ids = [...new Set(answered.flatMap(({ item }) => item ?? []))];
  if (ids.length > 1 && verdict)
    throw badArgument(`Those messages are about ${listIds(ids)}. Say which the verdict is on.`, "Add --item <id>.");
  return ids.length === 1 ? findItem(change, ids[0] as number) : undefined;
}

function readWithdrawn(change: Change, sender: string, recipients: string[], numbers: number[]): BoardMessage[] {
  const [recipient = "", another] = recipients;
  if (numbers.length > 0 && another)
    throw badArgument("Each inbox has its own numbers, so withdraw from one recipient at a time.");
  return numbers.map((number) => {
    const message = findMessage(change, recipient, number);
    if (message?.ask && message.from === sender) return message;
    throw badArgument(
      `Message ${number} in the inbox of ${recipient} is no ask of yours.`,
      `Run \`board inbox ${sender}\` for the numbers.`,
    );
  });
}
