import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, grouped } from "../../../core/counted";
import type { BoardView } from "../../views/board";
import type { Card } from "../../views/card";
import { route } from "../data/route";
import { addItem, moveItem } from "../forms/item-forms";
import { Icon } from "../parts/icon";
import { STATE_NAMES, State } from "../parts/labels";
import { Empty, ShowMore } from "../parts/notices";
import { Attention } from "./attention";
import { ItemCard } from "./item-card";

interface Props {
  view: BoardView;
  showMore(): void;
}

export function BoardPage({ view, showMore }: Props): VNode {
  const [dragged, setDragged] = useState<Card>();
  // A card that an agent moves in mid-drag leaves the page, and so never reports the drag's end.
  const source = view.columns.find(({ state }) => state === dragged?.state);
  if (dragged && ![source?.shown, source?.latest].flat().some((card) => card?.id === dragged.id)) setDragged(undefined);
  const found = view.columns.reduce((sum, { total }) => sum + total, view.closed.total);
  const hasNews = view.needs.total + view.waiting.total + (view.agents[0]?.unread ?? 0) > 0;
  return (
    <>
      {(view.itemCount > 0 || hasNews) && <Attention view={view} showMore={showMore} />}
      {view.itemCount > 0 && route.value.page.search && (
        <p class="filtered" role="status">
          Showing {grouped(found)} of {counted(view.itemCount, "item")}. <a href="/">Clear the filter</a>
        </p>
      )}
      {view.itemCount === 0 ? (
        <Welcome />
      ) : (
        <div class="columns">
          {view.columns.map((column) => (
            <Column key={column.state} {...column} dragged={dragged} onDrag={setDragged} showMore={showMore} />
          ))}
        </div>
      )}
      {view.closed.total > 0 && (
        <details class="closed" open={route.value.page.searchParams.has("q")}>
          <summary>{counted(view.closed.total, "closed item")}</summary>
          <ul>
            {view.closed.shown.map((card) => (
              <ItemCard key={card.id} card={card} onDrag={() => {}} />
            ))}
          </ul>
          <ShowMore left={view.closed.total - view.closed.shown.length} onClick={showMore} />
        </details>
      )}
    </>
  );
}

type ColumnProps = BoardView["columns"][number] & {
  dragged: Card | undefined;
  onDrag(card: Card | undefined): void;
  showMore(): void;
};

function Column({ state, total, shown, latest, dragged, onDrag, showMore }: ColumnProps): VNode {
  const [isOver, setOver] = useState(false);
  const accepts = dragged?.next.includes(state);
  const refuses = dragged && !accepts && dragged.state !== state;
  const cardOf = (card: Card): VNode => <ItemCard key={card.id} card={card} onDrag={onDrag} />;
  // A column takes a drop only if it cancels these events.
  const invite = (event: DragEvent): void => {
    if (accepts) event.preventDefault();
    setOver(true);
  };
  return (
    <section
      class="column"
      aria-label={STATE_NAMES[state]}
      data-drop={accepts ? (isOver ? "over" : "open") : refuses ? "closed" : undefined}
      onDragEnter={invite}
      onDragOver={invite}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        onDrag(undefined);
        if (dragged && accepts) moveItem(dragged, state);
      }}
    >
      <h2>
        <State state={state} /> <span class="count">{grouped(total)}</span>
      </h2>
      {refuses && (
        <p class="refusal">{dragged.run ? "Its run moves it" : `No move from ${STATE_NAMES[dragged.state]}`}</p>
      )}
      <ul>{shown.map(cardOf)}</ul>
      {total === 0 && <p class="none">No items</p>}
      <ShowMore left={total - shown.length - latest.length} onClick={showMore} />
      {latest.length > 0 && <ul aria-label="Changed last">{latest.map(cardOf)}</ul>}
    </section>
  );
}

function Welcome(): VNode {
  return (
    <Empty icon="run" title="Nothing on the board yet">
      <p>Add the first item here, or from a terminal. What your agents do shows up as it happens.</p>
      <ol class="first-steps">
        <li>
          Teach your agents about the board <code>board setup</code>
        </li>
        <li>
          Give one of them work <code>board add "Fix the login" --assignee claude --reviewer codex</code>
        </li>
        <li>
          Tell that agent to start with <code>board inbox claude</code>
        </li>
      </ol>
      <button type="button" class="primary" onClick={addItem}>
        <Icon name="plus" /> Add the first item
      </button>
    </Empty>
  );
}
