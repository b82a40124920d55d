import type { BoardState } from "../../../store/items/item-format";
import type { Card } from "../../views/card";
import { act } from "../data/api";
import type { Values } from "../data/use-draft";
import { STATE_NAMES, State } from "../parts/labels";
import { Modal } from "../parts/modal";
import { announce } from "../parts/notices";
import { openDialog, showRefusal, withOverride } from "./dialogs";
import { type Field, type FormSpec, idsIn, openForm } from "./form";
import { giveVerdict } from "./mail-forms";

export function addItem(): void {
  openForm("New item", {
    id: "add",
    fields: itemFields(),
    button: "Add item",
    done: "Item added",
    submit: (values) => act("add", { title: "", ...itemInput(values) }),
  });
}

export function editItem(card: Card, body: string): void {
  openForm(`Edit #${card.id}`, {
    id: `edit ${card.id}`,
    fields: itemFields(card, body),
    button: "Save",
    done: `#${card.id} saved`,
    // Only what was typed in, so that an agent's edit of another field in the meantime stays.
    submit: async (_values, typed) =>
      Object.keys(typed).length === 0 ? {} : act("edit", { id: card.id, ...itemInput(typed) }),
  });
}

export function commentForm(id: number): FormSpec {
  return {
    id: `comment ${id}`,
    fields: [
      { name: "text", label: "Comment", kind: "long", hint: "For the record. It wakes nobody.", required: true },
    ],
    button: "Comment",
    done: "Comment added",
    submit: ({ text = "" }) => act("comment", { id, text }),
  };
}

/** The card that was just moved, which takes the focus when it turns up in its new column. */
export const lastMove: { card?: string } = {};

export function moveItem(card: Card, state: BoardState): void {
  lastMove.card = `${card.id} ${state}`;
  // A bare move would wake nobody, so a verdict goes as a message.
  if (state === "approved" || state === "changes-requested") {
    giveVerdict(card, state);
    return;
  }
  withOverride((force) => act("move", { id: card.id, state, force })).then(
    (moved) => moved && announce(`#${card.id} moved to ${STATE_NAMES[state]}`, moved),
    showRefusal,
  );
}

export function chooseMove(card: Card): void {
  openDialog((close) => (
    <Modal kind="small" title={`Move #${card.id} to`} onClose={close}>
      {card.next.length === 0 && <p class="dialog-body">Nowhere: its run moves it until the run ends.</p>}
      <div class="choices">
        {card.next.map((state, index) => {
          const choose = (): void => {
            close();
            moveItem(card, state);
          };
          return (
            <button type="button" key={state} autofocus={index === 0} onClick={choose}>
              <State state={state} />
            </button>
          );
        })}
      </div>
    </Modal>
  ));
}

function itemFields(card?: Card, body?: string): Field[] {
  return [
    { name: "title", label: "Title", initial: card?.title, required: true },
    { name: "body", label: "Body", kind: "long", initial: body, hint: "Markdown" },
    { name: "assignee", label: "Assignee", kind: "agent", initial: card?.assignee ?? "", hint: "Anyone" },
    { name: "reviewer", label: "Reviewer", kind: "agent", initial: card?.reviewer ?? "", hint: "Anyone" },
    { name: "after", label: "Starts after", kind: "short", initial: card?.after?.join(", "), hint: "Such as 3, 4" },
  ];
}

interface ItemInput {
  title?: string;
  body?: string;
  assignee?: string | null;
  reviewer?: string | null;
  after?: number[];
}

function itemInput({ assignee, reviewer, after, ...text }: Values): ItemInput {
  const name = (typed: string | undefined): string | null | undefined =>
    typed === undefined ? undefined : typed.trim() || null;
  const ids = after === undefined ? undefined : idsIn(after);
  return { ...text, assignee: name(assignee), reviewer: name(reviewer), after: ids };
}
