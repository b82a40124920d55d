import type { ComponentChildren, VNode } from "preact";
import type { ItemView } from "../../views/item";
import { useView } from "../data/use-view";
import { Form } from "../forms/form";
import { chooseMove, commentForm, editItem } from "../forms/item-forms";
import { giveVerdict, writeMessage } from "../forms/mail-forms";
import { Icon } from "../parts/icon";
import { Age, Agent, Commit, ItemLink, State } from "../parts/labels";
import { Markdown } from "../parts/markdown";
import { Modal } from "../parts/modal";
import { Problem } from "../parts/notices";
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
        <Problem text={failure?.message} />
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
        {items.map(({ id, title, state }) => (
          <dd key={id}>
            <ItemLink id={id} title={title} /> <State state={state} />
          </dd>
        ))}
      </div>
    );
  return (
    <dl class="facts">
      {fact("State", <State state={card.state} />)}
      {fact("Assignee", card.assignee ? <Agent name={card.assignee} /> : "Anyone")}
      {card.worker !== card.assignee && fact("Started by", <Agent name={card.worker} />)}
      {fact("Reviewer", card.reviewer ? <Agent name={card.reviewer} /> : "Anyone")}
      {fact("Last change", <Age at={card.updatedAt} />)}
      {card.commit && fact("Commit", <Commit id={card.commit} />)}
      {related("Starts after", after)}
      {related("Comes before", before)}
    </dl>
  );
}

function Actions({ card, body }: ItemView): VNode {
  return (
    <div class="actions">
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
      <button type="button" onClick={() => writeMessage(card.worker ?? "", card.id)}>
        <Icon name="send" /> Message
      </button>
      <button type="button" onClick={() => chooseMove(card)}>
        <Icon name="move" /> Move
      </button>
      <button type="button" onClick={() => editItem(card, body)}>
        <Icon name="edit" /> Edit
      </button>
    </div>
  );
}
