import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { MergedEntry } from "../../../core/views/log-repeats";
import type { ShownMessage } from "../../views/mail";
import { route } from "../data/route";
import { useSignal } from "../data/signal";
import { followUp, reply, withdraw } from "../forms/mail-forms";
import { Icon } from "../parts/icon";
import { Age, Avatar, Commit, HUMAN, ItemLink, State } from "../parts/labels";
import { Markdown } from "../parts/markdown";

export function MessageView({
  message,
  showsItem,
}: {
  message: MergedEntry<ShownMessage>;
  showsItem?: boolean;
}): VNode {
  const { from, to, number, item, subject, body, at, verdict, commit, ask, open, unread, refersTo } = message;
  const entry = useRef<HTMLLIElement>(null);
  const isLinkedTo = useSignal(route).message === `${to}/${number}`;
  useEffect(() => {
    if (isLinkedTo && entry.current?.closest("dialog")) show(entry.current);
  }, [isLinkedTo]);

  return (
    <li class="event" data-message={`${to}/${number}`} tabIndex={-1} ref={entry}>
      <Avatar name={from} />
      <article class={open && to === HUMAN ? "message urgent" : "message"}>
        <p class="byline">
          <strong>{from || "someone"}</strong> to <strong>{to}</strong>
          {showsItem && item !== null && <ItemLink id={item} />}
          {ask && <span class={open ? "tag urgent" : "tag"}>{open ? "open ask" : "closed ask"}</span>}
          {unread && <span class="tag">unread</span>}
          {message.forced && <span class="tag">forced</span>}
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
        <Responses message={message} />
      </article>
    </li>
  );
}

function Responses({ message }: { message: ShownMessage }): VNode | null {
  const { from, to, item, open, isRequest, commit } = message;
  if (from === HUMAN && open) {
    return (
      <div class="actions">
        <button type="button" onClick={() => followUp(message)}>
          Follow up
        </button>
        <button type="button" onClick={() => withdraw(message)}>
          Withdraw
        </button>
      </div>
    );
  }
  // A notice only points at its item, and a reply to it would decide nothing.
  if (to !== HUMAN || from === HUMAN || from === "" || message.notice) return null;
  return (
    <div class="actions">
      {isRequest ? (
        <a class="button primary" href={`/items/${item}${commit ? "/change" : ""}`}>
          <Icon name="eye" /> Review
        </a>
      ) : (
        <button type="button" class={open ? "primary" : ""} onClick={() => reply(message, open)}>
          <Icon name="reply" /> {open ? "Answer" : "Reply"}
        </button>
      )}
    </div>
  );
}

function show(entry: HTMLElement): void {
  entry.focus({ preventScroll: true });
  entry.scrollIntoView();
}

/** Goes to the message if it is in the same list. Otherwise the link opens its thread. */
function showIfNear(event: MouseEvent, key: string): void {
  const list = (event.target as Element).closest(".entries");
  const near = list?.querySelector<HTMLElement>(`[data-message="${CSS.escape(key)}"]`);
  if (!near) return;
  event.preventDefault();
  show(near);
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
