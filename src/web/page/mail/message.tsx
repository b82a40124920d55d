import type { VNode } from "preact";
import type { ShownMessage } from "../../views/mail";
import { reply } from "../forms/mail-forms";
import { Icon } from "../parts/icon";
import { Age, Avatar, Commit, HUMAN, ItemLink, State } from "../parts/labels";
import { Markdown } from "../parts/markdown";

export function MessageView({ message, showsItem }: { message: ShownMessage; showsItem?: boolean }): VNode {
  const { from, to, number, item, subject, body, at, verdict, commit, ask, open, unread, refersTo } = message;
  const isForPerson = to === HUMAN && from !== HUMAN && from !== "";
  return (
    <li class="event" data-message={`${to}/${number}`} tabIndex={-1}>
      <Avatar name={from} />
      <article class={open && isForPerson ? "message urgent" : "message"}>
        <p class="byline">
          <strong>{from || "someone"}</strong> to <strong>{to}</strong>
          {showsItem && item !== null && <ItemLink id={item} />}
          {ask && <span class={open ? "tag urgent" : "tag"}>{open ? "open ask" : "closed ask"}</span>}
          {unread && <span class="tag">unread</span>}
          <Commit id={commit} />
          <a class="when" href={`/threads/${to}/${number}`}>
            <span class="unseen">
              Thread of message {to}/{number}, sent{" "}
            </span>
            <Age at={at} />
          </a>
        </p>
        {refersTo.map(({ key, subject, withdrawn }) => (
          <a class="refers" key={key} href={`/threads/${key}`} onClick={(event) => showIfNear(event, key)}>
            <Icon name="reply" />
            <span>
              {withdrawn ? "Withdraws" : "Answers"}: {subject || key}
            </span>
          </a>
        ))}
        <p class="subject">{subject}</p>
        {body && <Markdown text={body} />}
        {verdict && (
          <p class="verdict">
            Verdict <State state={verdict} />
          </p>
        )}
        {isForPerson && (
          <button type="button" class={open ? "primary" : ""} onClick={() => reply(message)}>
            <Icon name="reply" /> {open ? "Answer" : "Reply"}
          </button>
        )}
      </article>
    </li>
  );
}

/** Goes to the message if it is in the same list. Otherwise the link opens its thread. */
function showIfNear(event: MouseEvent, key: string): void {
  const list = (event.target as Element).closest(".entries");
  const near = list?.querySelector<HTMLElement>(`[data-message="${CSS.escape(key)}"]`);
  if (!near) return;
  event.preventDefault();
  near.focus();
}

export function Messages({ messages }: { messages: ShownMessage[] }): VNode {
  return (
    <ol class="entries">
      {messages.map((message) => (
        <MessageView key={message.file} message={message} showsItem />
      ))}
    </ol>
  );
}
