import { badArgument } from "../../errors";
import { eachItem } from "../../store/items/item-files";
import type { Snapshot } from "../../store/journal/snapshot";
import { cursorOwners, eachMessageOnBoard, inboxOwners } from "../../store/mail/inbox-files";
import { HUMAN } from "../rules/states";

const SHORTEST_NAME_WITH_SLIPS = 6;

/** Refuses a recipient that looks like a mistyped known name, and warns of any other new one. */
export function checkRecipient(snapshot: Snapshot, recipient: string, sender: string, force: boolean): void {
  const known = new Set<string>();
  for (const name of namesOn(snapshot, sender)) {
    if (name === recipient) return;
    if (name) known.add(name);
  }
  const meant = [...known].find((name) => isTypingSlip(recipient, name));
  if (meant && !force) {
    throw badArgument(`The board has never seen "${recipient}". Did you mean ${meant}?`, {
      kind: "force",
      over: "new-name",
    });
  }
  snapshot.warn(`"${recipient}" is new to this board.`, `It gets its mail with \`board watch ${recipient}\`.`);
}

/** A caller that mistypes its own name would wait at an empty inbox, and make the slip a known name. */
export function warnOfSlip(snapshot: Snapshot, agent: string): void {
  const owners = inboxOwners(snapshot);
  const meant = !owners.includes(agent) && owners.find((owner) => isTypingSlip(agent, owner));
  if (meant) snapshot.warn(`"${agent}" has no inbox. Did you mean ${meant}?`);
}

function isTypingSlip(typed: string, known: string): boolean {
  return known.length >= SHORTEST_NAME_WITH_SLIPS && isOneEditApart(typed, known) && !areSiblings(typed, known);
}

/** One letter added, dropped or changed, or two neighbours swapped. */
export function isOneEditApart(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [restA, restB] = [a.slice(same), b.slice(same)];
  const swapped = restA.slice(1, 2) + restA.slice(0, 1) + restA.slice(2);
  return (
    a !== b &&
    (restA.slice(1) === restB.slice(1) || restA.slice(1) === restB || restA === restB.slice(1) || swapped === restB)
  );
}

/** Names that differ only in a label: `worker-2`, `worker3`, `agent-b`, `agentb`. */
function areSiblings(a: string, b: string): boolean {
  const labels = [/-?\d+/g, /(^|-)[a-z](?=-|$)/g, a.length === b.length ? /[a-fx-z]$/ : /[a-c]$/];
  return labels.some((label) => a.replace(label, "") === b.replace(label, ""));
}

/** Cheapest first, so that a name in use opens no file. */
function* namesOn(snapshot: Snapshot, sender: string): Generator<string | null> {
  yield* [HUMAN, sender, ...inboxOwners(snapshot)];
  yield* cursorOwners(snapshot);
  for (const { assignee, reviewer, history } of eachItem(snapshot))
    yield* [assignee, reviewer, ...history.map((entry) => entry.by)];
  for (const message of eachMessageOnBoard(snapshot)) yield message.from;
}
