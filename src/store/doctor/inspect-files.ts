import { damaged } from "../disk/failures";
import { dropListingIfWrong } from "../index/listings";
import { ITEMS, readItemFile } from "../items/item-files";
import { CONFLICT_SUFFIX } from "../journal/finish";
import type { Snapshot } from "../journal/snapshot";
import { transact } from "../journal/transaction";
import { CURSORS } from "../locate/layout";
import {
  cursorFile,
  cursorOwners,
  inboxOf,
  inboxOwners,
  readCursor,
  readMessageFile,
  writeCursor,
} from "../mail/inbox-files";
import { inspectMessage } from "../mail/message-format";
import { eventsOf, itemsWithRuns, RUNS, readRunEventFile } from "../runs/run-events";
import { findRun } from "../runs/run-files";
import { highestTaken, listNumbered, type NumberedFile, padded, reserveNumber, type Series } from "../series/numbering";
import { type Finding, findingFrom, findingsOf, RUN_FIX } from "./problems";

/** Reads every item, message, run event and cursor, and says what is wrong with them. */
export function inspectFiles(snapshot: Snapshot): Finding[] {
  const inSeries = (series: Series, read: (entry: NumberedFile) => Finding[]): Finding[] =>
    findingsOf(snapshot.shown(series.folder), () => inspectSeries(snapshot, series, read));
  const nothingMore = (_file: unknown): Finding[] => [];
  return [
    ...inSeries(ITEMS, (entry) => nothingMore(readItemFile(snapshot, entry))),
    ...inboxOwners(snapshot).flatMap((agent) =>
      inSeries(inboxOf(agent), (entry) => inspectMessageFile(snapshot, agent, entry)),
    ),
    ...itemsWithRuns(snapshot).flatMap((id) => [
      ...inSeries(eventsOf(id), (entry) => nothingMore(readRunEventFile(snapshot, entry))),
      ...findingsOf(snapshot.shown(`${RUNS}/${id}`), () => nothingMore(findRun(snapshot, id))),
      ...keptEdits(snapshot, `${RUNS}/${id}`),
    ]),
    ...findingsOf(snapshot.shown(CURSORS), () => [
      ...cursorOwners(snapshot).flatMap((agent) => inspectCursor(snapshot, agent)),
      ...keptEdits(snapshot, CURSORS),
    ]),
  ];
}

function inspectSeries(snapshot: Snapshot, series: Series, read: (entry: NumberedFile) => Finding[]): Finding[] {
  const entries = listNumbered(snapshot, series);
  dropListingIfWrong(snapshot.board, series.folder, snapshot.list(series.folder));
  const free = padded(highestTaken(snapshot, series) + 1);
  const findings = entries.flatMap((entry, index) => {
    const file = snapshot.shown(entry.file);
    const found = findingsOf(file, () => read(entry));
    const previous = entries[index - 1];
    if (previous?.number !== entry.number) return found;
    const alsoId = series === ITEMS ? `, and set its "id" to match` : "";
    const remedy = `A git merge does this when two branches each took the number, and so does a copy. Delete one if they are the same. Otherwise rename the newer to a free number, such as ${free}${alsoId}, and check what refers to the old number.`;
    return [...found, { file, problem: `has the same number as ${snapshot.shown(previous.file)}`, remedy }];
  });
  const counted = new Set(entries.map(({ file }) => file));
  const misnamed = snapshot
    .list(series.folder)
    .filter((name) => /^\d/.test(name) && name.endsWith(series.extension) && !counted.has(`${series.folder}/${name}`))
    .map((name) => ({
      file: snapshot.shown(`${series.folder}/${name}`),
      problem: "is not named so that it counts",
      remedy: `Name it by its number, a dash and any words, such as ${padded(Number.parseInt(name, 10))}-note${series.extension}.`,
    }));
  return [...findings, ...misnamed, ...keptEdits(snapshot, series.folder)];
}

function inspectMessageFile(snapshot: Snapshot, agent: string, entry: NumberedFile): Finding[] {
  // Throws for a file that is no text; damaged text it lets through.
  readMessageFile(snapshot, agent, entry);
  const { damage } = inspectMessage(snapshot.read(entry.file) ?? "");
  const file = snapshot.shown(entry.file);
  return damage ? [findingFrom(file, damaged(file, damage))] : [];
}

function inspectCursor(snapshot: Snapshot, agent: string): Finding[] {
  const file = snapshot.shown(cursorFile(agent));
  const inbox = inboxOf(agent);
  const inspect = (): Finding[] => {
    const cursor = readCursor(snapshot, agent);
    // Listed again after the cursor was read: mail may have come, and been read, since the first listing.
    snapshot.list(inbox.folder, true);
    if (cursor <= highestTaken(snapshot, inbox)) return [];
    // On an older branch this is right: the cursor keeps the numbers of the newer one from being taken again.
    if (snapshot.board.tracked) return [];
    const repair = (): void =>
      transact(snapshot.board, (change) => {
        const current = readCursor(change, agent);
        if (current <= highestTaken(change, inbox)) return;
        // The numbers up to the cursor stay taken: replies may still refer to them.
        reserveNumber(change, inbox, current);
        // Nothing says how much was really read, and mail that comes twice is not lost.
        writeCursor(change, agent, 0);
      });
    const remedy = `${RUN_FIX} All of the inbox will then be unread.`;
    return [{ file, problem: `is at ${cursor}, past the end of its inbox`, remedy, repair }];
  };
  return findingsOf(
    file,
    inspect,
    "Write the number of the last message read into it, or delete it to have all the mail again.",
  );
}

function keptEdits(snapshot: Snapshot, folder: string): Finding[] {
  return snapshot
    .list(folder)
    .filter((name) => name.endsWith(CONFLICT_SUFFIX))
    .map((name) => ({
      file: snapshot.shown(`${folder}/${name}`),
      problem: "keeps a hand edit that a command replaced",
      remedy: "Copy back what you need, then delete it.",
    }));
}
