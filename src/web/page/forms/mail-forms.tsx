import type { VNode } from "preact";
import type { MessageSummary } from "../../../core/rules/asks";
import type { BoardVerdict } from "../../../store/mail/message-format";
import type { Card } from "../../views/card";
import type { ShownMessage } from "../../views/mail";
import { act } from "../data/api";
import { useView } from "../data/use-view";
import { Commit, HUMAN, ItemLink } from "../parts/labels";
import { Markdown } from "../parts/markdown";
import { withOverride } from "./dialogs";
import { idsIn, openForm } from "./form";

const LONGEST_SUBJECT = 100;

export function writeMessage(to = "", item?: number): void {
  openForm("New message", {
    id: `send ${to} ${item}`,
    fields: [
      { name: "to", label: "To", kind: "agent", initial: to, hint: "Names, with commas", required: true },
      { name: "item", label: "About item", kind: "short", initial: String(item ?? ""), hint: "None" },
      { name: "subject", label: "Subject", required: true },
      { name: "body", label: "Body", kind: "long", hint: "Markdown" },
      { name: "ask", label: "Expect a reply", kind: "check" },
    ],
    button: "Send",
    done: "Message sent",
    submit({ to = "", item: about, subject = "", body, ask }) {
      const [item, another] = idsIn(about);
      if (another !== undefined) throw new Error("A message is about one item. Give one id.");
      return withOverride((force) => act("send", { to, item, subject, body, ask: ask !== "", force }));
    },
  });
}

/** Answers a message in the person's own inbox. */
export function reply({ from, number, subject, ask }: MessageSummary): void {
  openForm(
    `${ask ? "Answer" : "Reply to"} ${from}`,
    {
      id: `reply ${number}`,
      fields: [{ name: "text", label: ask ? "Your answer" : "Your reply", kind: "long", required: true }],
      button: "Send",
      done: `Sent to ${from}`,
      submit: ({ text = "" }) => act("send", { to: from, re: [number], ...asMessage(text, `Re: ${subject}`) }),
    },
    <Quoted number={number} subject={subject} />,
  );
}

/** The verdict names the commit that was on screen, so it is refused if a newer one is offered in the meantime. */
export function giveVerdict(card: Card, verdict: BoardVerdict): void {
  const { id, title, worker, commit } = card;
  const isApproval = verdict === "approved";
  const to = worker ?? HUMAN;
  const name = isApproval ? "Approve" : "Request changes";
  // The form quotes the requests that the verdict answers.
  const requests = card.requests.filter((ask) => ask.from === to && (ask.commit ?? commit) === commit);
  const re = requests.map(({ number }) => number);
  openForm(
    name,
    {
      id: `${verdict} ${id}`,
      fields: [
        { name: "text", label: isApproval ? `Note to ${to}` : "What must change", kind: "long", required: !isApproval },
      ],
      button: name,
      done: `Verdict sent to ${to}`,
      submit: ({ text = "" }) =>
        withOverride((force) =>
          act("send", { to, item: id, verdict, commit, re, force, ...asMessage(text, `Review of #${id}`) }),
        ),
    },
    <>
      <p>
        <ItemLink id={id} title={title} /> <Commit id={commit} />
      </p>
      {requests.map(({ number, subject }) => (
        <div key={number}>
          <Quoted number={number} subject={subject} />
        </div>
      ))}
    </>,
  );
}

/** A short text is the subject itself, where every list shows it. */
function asMessage(typed: string, subjectOfLongText: string): { subject: string; body?: string } {
  const text = typed.trim();
  if (text && text.length <= LONGEST_SUBJECT && !text.includes("\n")) return { subject: text };
  return { subject: [...subjectOfLongText].slice(0, LONGEST_SUBJECT).join(""), body: text };
}

function Quoted({ number, subject }: { number: number; subject: string }): VNode {
  const { view } = useView<{ messages: ShownMessage[] }>(`threads/${HUMAN}/${number}`);
  const body = view?.messages.find((message) => message.to === HUMAN && message.number === number)?.body;
  return (
    <>
      <strong>{subject}</strong>
      {body && <Markdown text={body} />}
    </>
  );
}
