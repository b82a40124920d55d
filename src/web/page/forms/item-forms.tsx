import type * as details from "../../../store/items/item-details";
import type { BoardState } from "../../../store/items/item-format";
import type { Actions } from "../../actions";
import type { Card } from "../../views/card";
import { type Act, actingOn, partsOf } from "../data/api";
import { Signal } from "../data/signal";
import { STATE_NAMES, State } from "../parts/labels";
import { Modal } from "../parts/modal";
import { announce } from "../parts/notices";
import { openDialog, showRefusal, withOverride } from "./dialogs";
import type { Values } from "./draft";
import { type FormSpec, openForm } from "./form";
import { type Field, idsIn, oneIdIn } from "./input";
import { giveVerdict } from "./verdict-form";

/** The card that was just added or moved, which takes the focus when it turns up in its column. */
export const awaitedCard = new Signal<string | undefined>(undefined);

export function addItem(): void {
  openForm("New item", {
    name: "add",
    fields: itemFields(),
    button: "Add item",
    done: "Item added",
    async submit(act, _values, typed) {
      const added = await act("add", { title: "", ...itemInput(typed) });
      awaitedCard.set(`${added.id} todo`);
      return added;
    },
  });
}

/** Sends only the fields that were typed in, so that an agent's edit of another one in the meantime stays. */
export function editItem(card: Card, body: string): void {
  openForm(`Edit #${card.id}`, {
    name: `edit ${card.id}`,
    restsOn: (typed) => partsOf(card, ...Object.keys(typed)),
    fields: itemFields(card, body),
    button: "Save",
    done: `#${card.id} saved`,
    submit: async (act, _values, typed) =>
      Object.keys(typed).length === 0 ? {} : act("edit", { id: card.id, ...itemInput(typed) }),
  });
}

export function commentForm(id: number): FormSpec {
  return {
    name: `comment ${id}`,
    fields: [
      { name: "text", label: "Comment", kind: "long", hint: "For the record. It wakes nobody.", required: true },
    ],
    button: "Comment",
    done: "Comment added",
    submit: (act, { text = "" }) => act("comment", { id, text }),
  };
}

export function moveItem(card: Card, state: BoardState): void {
  const { id } = card;
  const seen = partsOf(card, "state", "commit");
  const done = `#${id} moved to ${STATE_NAMES[state]}`;
  const move = (act: Act, note?: string): Promise<object | undefined> =>
    withOverride((force) => act("move", { id, state, note, force }));
  awaitedCard.set(`${id} ${state}`);

  // A bare move would wake nobody, so a verdict goes as a message.
  if (state === "approved" || state === "changes-requested") giveVerdict(card, state);
  else if (state !== "blocked") move(actingOn(seen)).then((moved) => moved && announce(done, moved), showRefusal);
  else
    openForm(`Block #${id}`, {
      name: "block",
      about: seen,
      fields: [{ name: "note", label: "What holds it up", kind: "long" }],
      button: "Block",
      done,
      submit: (act, { note }) => move(act, note),
    });
}

export function closeItem(card: Card): void {
  const { id, run } = card;
  openForm(
    `Close #${id}`,
    {
      name: "close",
      about: partsOf(card, "state", "commit"),
      restsOn: () => partsOf(card, "title", "body"),
      fields: [
        { name: "reason", label: "Reason", kind: "long" },
        { name: "original", label: "Duplicate of", kind: "short", hint: "None" },
      ],
      button: "Close item",
      done: `#${id} closed`,
      async submit(act, { reason, original }) {
        const closed = await act("close", { id, reason, duplicateOf: oneIdIn(original) });
        const freed = (closed.dependents ?? []).map((other) => `#${other} no longer waits for #${id}.`);
        return { warnings: [...freed, ...(closed.warnings ?? [])] };
      },
    },
    <p>Nobody will work on it{run && ", and its run ends"}. Moving it to To do opens it again.</p>,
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

type ItemInput = Omit<Parameters<Actions["edit"]>[1], "id">;

/** A copy, since importing the list would bring the server's code into the page. Its type keeps it the same. */
const PRIORITIES: typeof details.PRIORITIES = ["urgent", "high", "normal", "low"];

function itemFields(card?: Card, body?: string): Field[] {
  return [
    { name: "title", label: "Title", initial: card?.title, required: true },
    { name: "body", label: "Body", kind: "long", initial: body, hint: "Markdown" },
    { name: "assignee", label: "Assignee", kind: "agent", initial: card?.assignee ?? "", hint: "Anyone" },
    { name: "reviewer", label: "Reviewer", kind: "agent", initial: card?.reviewer ?? "", hint: "Anyone" },
    { name: "priority", label: "Priority", kind: "short", initial: card?.priority ?? "normal", choices: PRIORITIES },
    { name: "after", label: "Starts after", kind: "short", initial: card?.after?.join(", "), hint: "Such as 3, 4" },
    { name: "flow", label: "Flow", kind: "short", initial: card?.flow, hint: "The project's default" },
  ];
}

/** A field that was emptied is cleared. */
function itemInput(typed: Values): ItemInput {
  const inputOf = (name: string, text: string): unknown => {
    if (name === "after") return idsIn(text);
    return name === "title" || name === "body" ? text : text.trim() || null;
  };
  return Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, inputOf(name, text)]));
}
