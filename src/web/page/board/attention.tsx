import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, grouped } from "../../../core/counted";
import type { BoardView, Need, Some } from "../../views/board";
import type { Card } from "../../views/card";
import { addressOf } from "../data/route";
import { reply } from "../forms/mail-forms";
import { Icon, type IconName } from "../parts/icon";
import { Age, Agent, HUMAN } from "../parts/labels";
import { ShowMore } from "../parts/notices";

const ROWS_AT_FIRST = 4;

/** What needs the person, who waits on whom, and what may be stale. */
export function Attention({ view, showMore }: { view: BoardView; showMore(): void }): VNode {
  const unread = view.agents.find(({ name }) => name === HUMAN)?.unread ?? 0;
  return (
    <div class="attention">
      <Panel
        title="Needs you"
        list={view.needs}
        none="Nothing needs you right now."
        showMore={showMore}
        aside={unread > 0 && <a href={`/inboxes/${HUMAN}`}>{counted(unread, "unread message")}</a>}
        row={needRow}
      />
      <Panel
        title="Waiting"
        list={view.waiting}
        none="No agent is waiting on another."
        showMore={showMore}
        row={({ from, on, item, ask, about, since }) => (
          <Row
            key={`${on} ${item} ${ask}`}
            item={item}
            message={ask ? `${on}/${ask}` : undefined}
            text={about}
            since={since}
          >
            <Agent name={from} /> waits on <Agent name={on} />
          </Row>
        )}
      />
      <Panel
        title="Possibly stale"
        list={view.stale}
        none="No work has gone quiet."
        showMore={showMore}
        row={({ item, title, agent, since }) => (
          <Row key={item} item={item} text={title} since={since}>
            no word from <Agent name={agent} />
          </Row>
        )}
      />
    </div>
  );
}

function needRow(need: Need): VNode {
  if (need.kind === "ask") {
    const { from, number, item, subject, at } = need.ask;
    const answer = (
      <button type="button" onClick={() => reply(need.ask, true)}>
        Answer
      </button>
    );
    const key = `${HUMAN}/${number}`;
    return (
      <Row key={key} icon="ask" item={item} message={key} text={subject} since={at} action={answer}>
        <Agent name={from} /> asks
      </Row>
    );
  }
  const { id, title, worker, since, updatedAt, run, commit } = need.card;
  const [icon, state, label] = wordsFor(need.card);
  const open = (
    <a class="button" href={`/items/${id}${label === "Review" && commit ? "/change" : ""}`}>
      {label}
    </a>
  );
  return (
    <Row key={id} icon={icon} item={id} text={title} since={run ? updatedAt : since} action={open}>
      <Agent name={worker} /> {state}
    </Row>
  );
}

function wordsFor({ state, run }: Card): [icon: IconName, state: string, button: string] {
  if (run?.pause === "fix-merge") return ["run", "has a fix for you to merge", "Resolve"];
  if (run?.pause === "checkout") return ["alert", "cannot land past your local changes", "Resolve"];
  if (run?.status === "blocked") return ["alert", `is blocked at ${run.step}`, "Resolve"];
  if (run?.status === "waiting") return ["run", `waits for you at ${run.step}`, "Decide"];
  if (state === "ready-for-review") return ["eye", "waits for your verdict", "Review"];
  return state === "blocked" ? ["alert", "is blocked", "Resolve"] : ["arrow", "has the next move", "Open"];
}

interface PanelProps<T> {
  title: string;
  list: Some<T>;
  none: string;
  aside?: ComponentChildren;
  row(entry: T): VNode;
  showMore(): void;
}

function Panel<T>({ title, list, none, aside, row, showMore }: PanelProps<T>): VNode {
  const [isOpen, setOpen] = useState(false);
  const shown = isOpen ? list.shown : list.shown.slice(0, ROWS_AT_FIRST);
  return (
    <section class="panel" aria-label={title} data-filled={list.total > 0}>
      <div class="panel-head">
        <h2>
          {title} {list.total > 0 && <span class="count">{grouped(list.total)}</span>}
        </h2>
        {aside}
      </div>
      {list.total > 0 ? (
        <ul>{shown.map(row)}</ul>
      ) : (
        <p class="none">
          <Icon name="check" /> {none}
        </p>
      )}
      <ShowMore left={list.total - shown.length} onClick={isOpen ? showMore : () => setOpen(true)} />
    </section>
  );
}

interface RowProps {
  icon?: IconName;
  item: number | null;
  /** The message that it leads to, in its item or else in its thread. */
  message?: string | undefined;
  text: string;
  since: string;
  action?: VNode;
  children: ComponentChildren;
}

function Row({ icon, item, message, text, since, action, children }: RowProps): VNode {
  return (
    <li class="row">
      {icon && (
        <span class="badge" data-icon={icon}>
          <Icon name={icon} />
        </span>
      )}
      <div>
        <a href={addressOf(item, message)} title={text}>
          {item !== null && <span class="id">#{item}</span>} {text}
        </a>
        <p class="byline">
          {children} · <Age at={since} />
        </p>
      </div>
      {action}
    </li>
  );
}
