import type { ComponentChildren, VNode } from "preact";
import type { Card } from "../../views/card";
import type { ItemView } from "../../views/item";
import { useView } from "../data/use-view";
import { Form } from "../forms/form";
import { chooseMove, closeItem, commentForm, editItem } from "../forms/item-forms";
import { writeMessage } from "../forms/mail-forms";
import { giveVerdict } from "../forms/verdict-form";
import { Icon } from "../parts/icon";
import { Age, Agent, Commit, ItemLink, Landing, State } from "../parts/labels";
import { Markdown } from "../parts/markdown";
import { Modal } from "../parts/modal";
import { Problem, ViewProblem } from "../parts/notices";
import { ChangeSummary } from "../review/change-summary";
import { ItemLog } from "./item-log";
import { RunPanel } from "./run-panel";

export interface SheetProps {
  address: string;
  onClose(): void;
}

export function ItemSheet({ address, onClose }: SheetProps): VNode {
  const { view, failure } = useView<ItemView>(address);
  const id = Number(address.split("/")[1]);
  const title = (
    <>
      <span class="id">#{id}</span> {view?.card.title}
    </>
  );
  return (
    <Modal kind="sheet" title={title} onClose={onClose}>
      <div class="sheet-body">
        <ViewProblem failure={failure} />
        {view?.warnings?.map((warning) => (
          <Problem key={warning} text={warning} />
        ))}
        {view && (
          <>
            <Facts {...view} />
            <Actions {...view} />
            {view.body && <Markdown text={view.body} />}
            {(view.card.run || view.log.some(({ kind }) => kind === "run")) && (
              <RunPanel id={id} isAtGate={view.card.run?.status === "running_gate"} />
            )}
            {view.offer && <ChangeSummary key={view.offer.commit} item={id} offer={view.offer} />}
            <h3>Log</h3>
            <ItemLog entries={view.log} />
            <Form spec={commentForm(id)} />
          </>
        )}
      </div>
    </Modal>
  );
}

function Facts({ card, after, before }: ItemView): VNode {
  const fact = (name: string, value: ComponentChildren): VNode => (
    <div key={name}>
      <dt>{name}</dt>
      <dd>{value}</dd>
    </div>
  );
  const related = (name: string, items: ItemView["after"]): VNode | false =>
    items.length > 0 && (
      <div class="related">
        <dt>{name}</dt>
        {items.map(({ id, title, ...state }) => (
          <dd key={id}>
            <ItemLink id={id} title={title} /> <State {...state} />
          </dd>
        ))}
      </div>
    );
  return (
    <dl class="facts">
      {fact("State", <State state={card.state} isClosed={card.closed !== undefined} />)}
      {card.closed?.duplicateOf && fact("Duplicate of", <ItemLink id={card.closed.duplicateOf} />)}
      {fact("Assignee", card.assignee ? <Agent name={card.assignee} /> : "Anyone")}
      {card.worker !== card.assignee && fact("Started by", <Agent name={card.worker} />)}
      {fact("Reviewer", card.reviewer ? <Agent name={card.reviewer} /> : "Anyone")}
      {card.priority && fact("Priority", card.priority)}
      {card.flow && fact("Flow", card.flow)}
      {fact("Last change", <Age at={card.updatedAt} />)}
      {card.commit && fact("Commit", <Commit id={card.commit} />)}
      {card.landing && fact("Landing", <Landing landing={card.landing} />)}
      {card.landing?.pr && fact("Pull request", <Markdown text={card.landing.pr} />)}
      {card.branch && fact("Branch", <code title={card.checkout}>{card.branch}</code>)}
      {related("Starts after", after)}
      {related("Comes before", before)}
    </dl>
  );
}

export function VerdictButtons({ card }: { card: Card }): VNode {
  return (
    <>
      {card.next.includes("approved") && (
        <button type="button" class="primary" onClick={() => giveVerdict(card, "approved")}>
          <Icon name="check" /> Approve
        </button>
      )}
      {card.next.includes("changes-requested") && (
        <button type="button" onClick={() => giveVerdict(card, "changes-requested")}>
          Request changes
        </button>
      )}
    </>
  );
}

function Actions({ card, body }: ItemView): VNode {
  return (
    <div class="actions">
      <VerdictButtons card={card} />
      <button type="button" onClick={() => writeMessage(card.worker ?? "", card.id)}>
        <Icon name="send" /> Message
      </button>
      <button type="button" onClick={() => chooseMove(card)}>
        <Icon name="move" /> Move
      </button>
      <button type="button" onClick={() => editItem(card, body)}>
        <Icon name="edit" /> Edit
      </button>
      {!card.isFinished && (
        <button type="button" onClick={() => closeItem(card)}>
          Close item
        </button>
      )}
    </div>
  );
}
