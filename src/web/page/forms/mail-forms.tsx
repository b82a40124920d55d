import type { VNode } from "preact";
import type { Ask } from "../../views/card";
import type { ShownMessage } from "../../views/mail";
import { useView } from "../data/use-view";
import { Markdown } from "../parts/markdown";
import { withOverride } from "./dialogs";
import { openForm } from "./form";
import { oneIdIn } from "./input";

const LONGEST_SUBJECT = 100;

export function writeMessage(to = "", item?: number): void {
  openForm("New message", {
    name: `send ${to} ${item}`,
    fields: [
      { name: "to", label: "To", kind: "agent", initial: to, hint: "Names, with commas", required: true },
      { name: "item", label: "About item", kind: "short", initial: String(item ?? ""), hint: "None" },
      { name: "subject", label: "Subject", required: true },
      { name: "body", label: "Body", kind: "long", hint: "Markdown" },
      { name: "ask", label: "Expect a reply", kind: "check" },
    ],
    button: "Send",
    done: "Message sent",
    submit: (act, { to = "", item, subject = "", body, ask }) =>
      withOverride((force) => act("send", { to, item: oneIdIn(item), subject, body, ask: ask !== "", force })),
  });
}

/** Answers a message in the person's own inbox. An answer to an open ask is refused once that has closed. */
export function reply(message: Ask, isOpen: boolean): void {
  const { from, number, subject, seen } = message;
  openForm(
    `${isOpen ? "Answer" : "Reply to"} ${from}`,
    {
      name: `reply ${number}`,
      about: seen,
      fields: [{ name: "text", label: isOpen ? "Your answer" : "Your reply", kind: "long", required: true }],
      button: "Send",
      done: `Sent to ${from}`,
      submit: (act, { text = "" }) => act("send", { to: from, re: [number], ...asMessage(text, `Re: ${subject}`) }),
    },
    <Quoted {...message} />,
  );
}

/** Asks again, in place of the person's own open ask, so that the agent has one ask to answer and not two. */
export function followUp(message: ShownMessage): void {
  const { to, number, item, subject, body, seen } = message;
  const quote = [subject, body].filter(Boolean).join("\n\n").replace(/^/gm, "> ");
  openForm(
    `Follow up with ${to}`,
    {
      name: "follow up",
      about: seen,
      fields: [{ name: "text", label: "What to add", kind: "long", required: true }],
      button: "Send",
      done: `Sent to ${to}`,
      submit: (act, { text = "" }) =>
        act("send", { to, item, ask: true, withdraw: [number], ...asMessage(`${text}\n\n${quote}`, subject) }),
    },
    <Quoted {...message} />,
  );
}

export function withdraw(message: ShownMessage): void {
  const { to, number, item, subject, seen } = message;
  openForm(
    "Withdraw your ask",
    {
      name: "withdraw",
      about: seen,
      fields: [{ name: "text", label: `Note to ${to}`, kind: "long" }],
      button: "Withdraw",
      done: "Ask withdrawn",
      submit: (act, { text = "" }) =>
        act("send", { to, item, withdraw: [number], ...asMessage(text, `No reply is needed to: ${subject}`) }),
    },
    <Quoted {...message} />,
  );
}

/** A short text is the subject itself, where every list shows it. */
export function asMessage(typed: string, subjectOfLongText: string): { subject: string; body?: string } {
  const text = typed.trim();
  if (text && text.length <= LONGEST_SUBJECT && !text.includes("\n")) return { subject: text };
  return { subject: [...subjectOfLongText].slice(0, LONGEST_SUBJECT).join(""), body: text };
}

/** A request for review is mostly commands for a reviewer with a shell, so it is `folded`. */
export function Quoted({
  to,
  number,
  subject,
  folded,
}: Pick<Ask, "to" | "number" | "subject"> & { folded?: boolean }): VNode {
  const { view } = useView<{ messages: ShownMessage[] }>(`threads/${to}/${number}`, { isFixed: true });
  const body = view?.messages.find((message) => message.to === to && message.number === number)?.body;
  const text = body && <Markdown text={body} />;
  return folded ? (
    <details>
      <summary>{subject}</summary>
      {text}
    </details>
  ) : (
    <div>
      <strong>{subject}</strong>
      {text}
    </div>
  );
}
