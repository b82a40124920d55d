import type { BoardItem } from "../items/item-format";
import { type Snapshot, withoutWarnings } from "../journal/snapshot";
import type { BoardInbox } from "../mail/inbox-files";
import { INDEXING, IndexFiles, ITEM_COLUMNS } from "./index-files";
import { OpenItems } from "./open-items";
import { OpenMail } from "./open-mail";
import { tableOf } from "./tables";
import { itemKey, type MessageHead } from "./topics";

// The index lets a view skip what is settled, so that it costs what the open work costs. It holds no content. It only
// says which files need not be read, each with a stamp of the file as it was; all that a view shows comes from files.
//
// An item is settled when it is finished. Mail settles a topic at a time: the messages that share an item or answer each
// other. No rule about a message looks beyond its topic and that topic's items, so a view that reads some topics whole
// judges them as it would with the whole board. A topic is read again as soon as anything in it changes.

/** What is settled is for the layer above to say. */
export interface SettlingRules {
  isFinished(item: BoardItem): boolean;
  /** The messages that a view would show. */
  needingAttention(snapshot: Snapshot, work: OpenWork): Set<unknown>;
}

export interface Wanted {
  /** Items to include even if they are settled, with their mail. */
  items?: number[];
  /** Messages to include with their topics, such as `reviewer/3`. */
  messages?: string[];
  /** How many of the settled items that changed last to include. */
  newestFinished?: number;
  /** Include the items whose run left its work for someone else to merge. Only git knows whether that has happened. */
  leftToMerge?: boolean;
}

export interface OpenWork {
  /** Every unfinished item, and each finished one that an item or a message here names. Perhaps more. */
  items: BoardItem[];
  /** Every message that needs attention or is about an unfinished item, with its whole topic. Perhaps more. */
  messages: MessageHead[];
  inboxes: BoardInbox[];
  /** The finished items that are not in `items`. */
  leftOut: { approved: number; closed: number };
}

/** The index, and the files that must be read in spite of it. */
interface Survey {
  snapshot: Snapshot;
  files: IndexFiles;
  openItems: OpenItems;
  mail: OpenMail;
  /** How many files are to be read. */
  count: number;
}

export function readOpenWork(snapshot: Snapshot, rules: SettlingRules, wanted: Wanted = {}): OpenWork {
  const survey = surveyOf(snapshot);
  const parts = Math.floor(survey.count / INDEXING.filesPerPart);
  if (parts < 2 || survey.files.readSince === undefined) return readAndSave(survey, rules, wanted).work;

  // A host may stop a hook before it has read a very large board. So the oldest files are indexed first, a part at a
  // time, as if the others were not there yet, and the next view goes on from the last part that was saved.
  for (let left = parts; left > 1; left--) {
    if (!readAndSave(surveyOf(withoutWarnings(snapshot), 1 / left), rules).isSaved) break;
  }
  return readAndSave(surveyOf(snapshot), rules, wanted).work;
}

function surveyOf(snapshot: Snapshot, share = 1): Survey {
  const files = new IndexFiles(snapshot);
  const openItems = new OpenItems(snapshot, files, share);
  const mail = new OpenMail(snapshot, files, share);
  const count = openItems.filesToRead.length + mail.fileCount;
  if (files.mayPayToSave(count) || openItems.hasStaleRows || mail.hasStaleRows) files.prepareToSave();
  return { snapshot, files, openItems, mail, count };
}

function readAndSave(
  { snapshot, files, openItems, mail, count }: Survey,
  rules: SettlingRules,
  wanted: Wanted = {},
): { work: OpenWork; isSaved: boolean } {
  const read = openItems.readFiles();
  const touchedItems = [...openItems.changedIds, ...(wanted.items ?? [])];
  const messages = mail.readFiles([...touchedItems.map(itemKey), ...(wanted.messages ?? [])]);
  const items = openItems.including([
    ...(wanted.items ?? []),
    ...openItems.newestSettled(wanted.newestFinished ?? 0),
    ...(wanted.leftToMerge ? openItems.settledButLeftToMerge() : []),
    ...read.flatMap(({ after }) => after ?? []),
    ...messages.flatMap(({ item }) => item ?? []),
  ]);
  const work = { items, messages, inboxes: mail.counts(), leftOut: openItems.leftOut() };

  const { readSince } = files;
  const hasStaleRows = openItems.hasStaleRows || mail.hasStaleRows;
  if (readSince !== undefined && (hasStaleRows || likelyToSettle(read, work, rules) >= files.fewestToSave)) {
    const newItems = openItems.newRows(rules.isFinished, readSince);
    const unsettledIds = new Set(openItems.filesToRead.map(({ number }) => number));
    for (const { number } of newItems) unsettledIds.delete(number);
    const shown = rules.needingAttention(snapshot, work);
    const newMail = mail.updated((message) => !shown.has(message) && !unsettledIds.has(message.item ?? -1), readSince);

    if (hasStaleRows || newItems.length + newMail.added >= files.fewestToSave) {
      const items = tableOf(ITEM_COLUMNS, [...openItems.validRows(), ...newItems]);
      files.save({ items, ...newMail.content(), openFiles: count - newItems.length - newMail.added });
      return { work, isSaved: true };
    }
  }
  files.saveChecks();
  return { work, isSaved: false };
}

/**
 * About how many of the files that were read can settle, so that a board with much open work does not pay at each view
 * to learn that few do. Unread mail settles only if it was dealt with, which is seldom.
 */
function likelyToSettle(read: BoardItem[], { messages, inboxes }: OpenWork, { isFinished }: SettlingRules): number {
  const openIds = new Set<number | null>(read.filter((item) => !isFinished(item)).map(({ id }) => id));
  const cursors = new Map(inboxes.map(({ agent, cursor }) => [agent, cursor]));
  return messages
    .filter(({ item }) => !openIds.has(item))
    .reduce((sum, { to, number }) => sum + (number > (cursors.get(to) ?? 0) ? 0.25 : 1), read.length - openIds.size);
}

/** Every unfinished item, and each finished one that those wait for. Perhaps more. It reads no mail if it can help it. */
export function readOpenItemsOnly(snapshot: Snapshot, rules: SettlingRules): BoardItem[] {
  const files = new IndexFiles(snapshot);
  const openItems = new OpenItems(snapshot, files);
  const read = openItems.readFiles();

  const isWorthSaving = files.mayPayToSave(read.filter(rules.isFinished).length);
  if (isWorthSaving) files.prepareToSave();
  // Items and mail are indexed together. The mail's warnings are of no concern to this caller.
  if (isWorthSaving && files.readSince) readOpenWork(withoutWarnings(snapshot), rules);
  else files.saveChecks();
  return openItems.including(read.flatMap(({ after }) => after ?? []));
}
