import { Warnings } from "../advice";
import { summaryOf } from "../core/mail/asks";
import { lateMailAmong, readOpenContents } from "../core/views/contents";
import { messageOf } from "../errors";
import { FolderWatch } from "../store/disk/folder-watch";
import type { OpenWork } from "../store/index/open-work";
import { ITEMS, readItemFile } from "../store/items/item-files";
import type { BoardItem } from "../store/items/item-format";
import { readBoard, type Snapshot } from "../store/journal/snapshot";
import { type Board, readBoardFile } from "../store/locate/board";
import { JOURNAL } from "../store/locate/layout";
import { type BoardInbox, inboxOf, inboxOwners, readCursor, readMessageFile } from "../store/mail/inbox-files";
import type { NumberedFile } from "../store/series/numbering";
import { SeriesMirror, takeWarnings } from "../store/series/series-mirror";
import { type HeldContents, type HeldMessage, heldContentsOf } from "./held-contents";

const POLL_MS = 500;
/** One transaction makes several events. */
const GATHER_MS = 2;

/** The board's contents, kept up with its files. */
export class LiveBoard {
  contents = heldContentsOf({ items: [], messages: [], inboxes: [] }, []);
  private readonly board: Board;
  private readonly onChange: () => void;
  private readonly items: SeriesMirror<BoardItem>;
  private readonly mail = new Map<string, SeriesMirror<HeldMessage>>();
  private readonly watches: FolderWatch[];
  private poller: NodeJS.Timeout | undefined;
  private gathering: NodeJS.Timeout | undefined;
  private signature = "";

  constructor(board: Board, onChange: () => void) {
    this.board = { ...board, warnings: new Warnings() };
    this.onChange = onChange;
    this.items = new SeriesMirror(this.board, ITEMS, readItemFile, this.refreshSoon);
    this.watches = [
      new FolderWatch(this.board, ".", this.refreshSoon),
      // For a transaction that touches no item or inbox. Its journal slot is emptied, which is a "change", when it ends.
      new FolderWatch(this.board, JOURNAL, (event) => event === "change" && this.refreshSoon()),
    ];
  }

  /** Takes in every change that is known of. It costs a few `stat` calls when there is none. */
  refresh(): HeldContents {
    this.poller ??= setInterval(() => this.poll(), POLL_MS);
    try {
      for (const watch of this.watches) watch.renew();
      readBoardFile(this.board);
      this.update(readBoard(this.board));
    } catch (error) {
      // Such as a deleted board. The page learns why from its next request, and the poll keeps trying.
      if (this.isNews(messageOf(error))) {
        this.contents = { ...this.contents, warnings: [messageOf(error)] };
        this.onChange();
      }
    }
    return this.contents;
  }

  /**
   * For the first screen. Reading all of an old board takes most of a second, so that is put off until the open work
   * and the newest finished items, which the index finds quickly, are on their way to the page.
   */
  atFirstGlance(newestFinished: number): HeldContents {
    if (this.poller) return this.refresh();

    const snapshot = readBoard({ ...this.board, warnings: new Warnings() });
    const open = readOpenContents(snapshot, { newestFinished });
    const inBoard = (shown: string): string => shown.slice(snapshot.shown("").length);
    const messages = (open as OpenWork).messages.map((message) =>
      Object.assign(message, { entry: { number: message.number, file: inBoard(message.file) } }),
    );
    this.refreshSoon();
    return heldContentsOf({ ...open, messages }, takeWarnings(snapshot) ?? []);
  }

  close(): void {
    clearInterval(this.poller);
    clearTimeout(this.gathering);
    for (const watcher of [this.items, ...this.mail.values(), ...this.watches]) watcher.close();
  }

  private readonly refreshSoon = (): void => {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      this.refresh();
    }, GATHER_MS);
  };

  private poll(): void {
    for (const mirror of [this.items, ...this.mail.values()]) mirror.poll();
    this.refresh();
  }

  private update(snapshot: Snapshot): void {
    const owners = inboxOwners(snapshot);
    const cursors = owners.map((agent) => snapshot.tolerating(() => readCursor(snapshot, agent)) ?? 0);
    const warnings = takeWarnings(snapshot) ?? [];
    const hasOtherOwners = owners.join() !== this.contents.inboxes.map(({ agent }) => agent).join();
    const mail = this.mirrorsOf(owners);
    const hasNewItems = this.items.update(snapshot);
    const hasNewMail = mail.filter((mirror) => mirror.update(snapshot)).length > 0 || hasOtherOwners;
    if (!this.isNews(JSON.stringify([snapshot.slot, cursors, warnings])) && !hasNewItems && !hasNewMail) return;
    const messages = hasNewMail
      ? ([] as HeldMessage[]).concat(...mail.map(({ values }) => values))
      : this.contents.messages;
    const items = this.items.values;
    const inboxes = owners.map((agent, index) => countsOf(agent, mail[index]?.values ?? [], cursors[index] ?? 0));
    this.contents = heldContentsOf(
      { items, messages, inboxes, lateMail: lateMailAmong(snapshot, messages, inboxes) },
      [warnings, this.items.warnings, ...mail.map((mirror) => mirror.warnings)].flat(),
    );
    this.onChange();
  }

  private isNews(signature: string): boolean {
    const isNews = signature !== this.signature;
    this.signature = signature;
    return isNews;
  }

  private mirrorsOf(owners: string[]): SeriesMirror<HeldMessage>[] {
    for (const [agent, mirror] of this.mail) {
      if (owners.includes(agent)) continue;
      mirror.close();
      this.mail.delete(agent);
    }
    return owners.map((agent) => {
      const read = (snapshot: Snapshot, entry: NumberedFile): HeldMessage | undefined => {
        const message = readMessageFile(snapshot, agent, entry);
        return message && Object.assign(summaryOf(message), { entry });
      };
      const mirror = this.mail.get(agent) ?? new SeriesMirror(this.board, inboxOf(agent), read, this.refreshSoon);
      this.mail.set(agent, mirror);
      return mirror;
    });
  }
}

function countsOf(agent: string, messages: HeldMessage[], cursor: number): BoardInbox {
  const read = messages.findLastIndex(({ number }) => number <= cursor) + 1;
  return { agent, messages: messages.length, cursor, unread: messages.length - read };
}
