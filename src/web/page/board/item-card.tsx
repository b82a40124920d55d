import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { counted } from "../../../core/counted";
import type { Card } from "../../views/card";
import { chooseMove, lastMove } from "../forms/item-forms";
import { Icon } from "../parts/icon";
import { Age, Agent, HUMAN, RUN_STATUS_NAMES } from "../parts/labels";

export function ItemCard({ card, onDrag }: { card: Card; onDrag(card: Card | undefined): void }): VNode {
  const { id, title, state, worker, reviewer, since, asks, waitsFor, run } = card;
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (lastMove.card !== `${id} ${state}`) return;
    lastMove.card = undefined;
    if (document.activeElement === document.body) link.current?.focus();
  }, [id, state]);
  return (
    <li
      class="card"
      draggable
      onDragStart={({ dataTransfer }) => {
        dataTransfer?.setData("text/plain", `#${id}`);
        onDrag(card);
      }}
      onDragEnd={() => onDrag(undefined)}
    >
      <div class="card-head">
        <span class="id">#{id}</span>
        <Age at={since} />
      </div>
      <a class="card-title" href={`/items/${id}`} draggable={false} ref={link}>
        {title || "Untitled"}
      </a>
      <div class="tags">
        {run && (
          <span class="tag" data-run={run.status} title={`Run ${run.flow}: ${RUN_STATUS_NAMES[run.status]}`}>
            <Icon name="run" />
            {run.step}
            {run.status !== "agent" && ` · ${RUN_STATUS_NAMES[run.status]}`}
          </span>
        )}
        {asks.length > 0 && (
          <span class={asks.some(({ to }) => to === HUMAN) ? "tag urgent" : "tag"}>
            <Icon name="ask" />
            {counted(asks.length, "open ask")}
          </span>
        )}
        {waitsFor.length > 0 && (
          <span class="tag">
            <Icon name="lock" />
            after #{waitsFor.join(", #")}
          </span>
        )}
      </div>
      <div class="people">
        {worker ? <Agent name={worker} /> : <span>Unassigned</span>}
        {reviewer && (
          <span class="agent" title={`Reviewer: ${reviewer}`}>
            <Icon name="eye" />
            <span class="unseen">reviewer:</span>
            <span>{reviewer}</span>
          </span>
        )}
      </div>
      <button
        type="button"
        class="quiet square move"
        aria-label={`Move #${id}`}
        title="Move (m)"
        onClick={() => chooseMove(card)}
      >
        <Icon name="move" />
      </button>
    </li>
  );
}
