import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { counted } from "../../../core/counted";
import type { Card } from "../../views/card";
import { addressOf } from "../data/route";
import { useSignal } from "../data/signal";
import { awaitedCard, chooseMove } from "../forms/item-forms";
import { Icon } from "../parts/icon";
import { Age, Agent, HUMAN, Landing, Priority, RunTag } from "../parts/labels";

export function ItemCard({ card, onDrag }: { card: Card; onDrag(card: Card | undefined): void }): VNode {
  const { id, title, state, worker, reviewer, since, asks, waitsFor, run, phase, hit } = card;
  const link = useRef<HTMLAnchorElement>(null);
  const isAwaited = useSignal(awaitedCard) === `${id} ${state}`;
  useEffect(() => {
    if (!isAwaited) return;
    awaitedCard.set(undefined);
    if (!document.activeElement?.matches("input, textarea")) link.current?.focus();
  }, [isAwaited]);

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
      <a class="card-title" href={addressOf(id, hit?.message)} draggable={false} ref={link}>
        {title || "Untitled"}
      </a>
      {hit && (
        <p class="snippet">
          {hit.snippet[0]}
          <mark>{hit.snippet[1]}</mark>
          {hit.snippet[2]}
        </p>
      )}
      <div class="tags">
        <Priority priority={card.priority} />
        {run && phase && <RunTag step={run.step} phase={phase} reviewer={reviewer} />}
        <Landing landing={card.landing} />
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
