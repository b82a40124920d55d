import type { VNode } from "preact";
import type { BoardView } from "../../views/board";
import type { AgentView } from "../../views/mail";
import { actingOn } from "../data/api";
import { useView } from "../data/use-view";
import { showRefusal } from "../forms/dialogs";
import { writeMessage } from "../forms/mail-forms";
import { Icon } from "../parts/icon";
import { Age, Agent, HUMAN, ItemLink, State } from "../parts/labels";
import { Empty, ShowMore } from "../parts/notices";
import { Messages } from "./message";

interface Props {
  agent: string;
  limit: number;
  showMore(): void;
}

export function InboxesPage({ agents, ...inbox }: Props & Pick<BoardView, "agents">): VNode {
  return (
    <div class="inboxes">
      <nav aria-label="Inboxes">
        {agents.map(({ name, unread }) => (
          <a key={name} href={`/inboxes/${name}`} aria-current={name === inbox.agent ? "page" : undefined}>
            <Agent name={name} />
            {unread > 0 && (
              <span class="count">
                {unread} <span class="unseen">unread</span>
              </span>
            )}
          </a>
        ))}
      </nav>
      <Inbox
        key={inbox.agent}
        {...inbox}
        hasUnread={agents.some(({ name, unread }) => name === inbox.agent && unread > 0)}
      />
    </div>
  );
}

function Inbox({ agent, limit, showMore, hasUnread }: Props & { hasUnread: boolean }): VNode | null {
  const { view } = useView<AgentView>(`inboxes/${agent}?limit=${limit}`);
  if (!view) return null;
  const { messages, items, waitingOn } = view;
  const [newest] = messages.shown;
  const isOwn = agent === HUMAN;
  return (
    <div class="reading">
      <div class="page-head">
        <h2>{isOwn ? "Your inbox" : `Inbox of ${agent}`}</h2>
        <p>{isOwn ? `Mail to ${HUMAN}, the newest first.` : "Looking here marks nothing read."}</p>
        {!isOwn && (
          <button type="button" onClick={() => writeMessage(agent)}>
            <Icon name="send" /> Write
          </button>
        )}
        {isOwn && hasUnread && newest && (
          <button type="button" onClick={() => actingOn({})("mark-read", { upTo: newest.number }).catch(showRefusal)}>
            <Icon name="check" /> Mark all read
          </button>
        )}
      </div>
      {items.total > 0 && (
        <section class="panel listing">
          <h3>Has the next move on</h3>
          {items.shown.map(({ id, title, state }) => (
            <p key={id}>
              <ItemLink id={id} title={title} /> <State state={state} />
            </p>
          ))}
          <ShowMore left={items.total - items.shown.length} onClick={showMore} />
        </section>
      )}
      {waitingOn.total > 0 && (
        <section class="panel listing">
          <h3>Waits for an answer to</h3>
          {waitingOn.shown.map(({ to, number, subject, at }) => (
            <p key={`${to}/${number}`}>
              <a class="item-link" href={`/threads/${to}/${number}`}>
                {subject}
              </a>
              <span class="byline">
                <Agent name={to} /> · <Age at={at} />
              </span>
            </p>
          ))}
          <ShowMore left={waitingOn.total - waitingOn.shown.length} onClick={showMore} />
        </section>
      )}
      {messages.total === 0 && (
        <Empty icon="send" title="No mail yet">
          <p>Messages to {agent} appear here as they are sent.</p>
        </Empty>
      )}
      <Messages messages={messages.shown} />
      <ShowMore left={messages.total - messages.shown.length} onClick={showMore} />
    </div>
  );
}
