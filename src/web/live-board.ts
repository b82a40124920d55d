import { Warnings } from "../advice";
import { type MessageSummary, openAsks, summaryOf } from "../core/rules/asks";
import { type ItemLookup, lookUpAmong } from "../core/rules/dependencies";
import { type Contents, lateMailAmong } from "../core/views/contents";
import { unattendedMail } from "../core/views/inbox";
import type { BoardInbox } from "../core/views/status";
import { messageOf } from "../errors";
import { FolderWatch } from "../store/disk/folder-watch";
import { ITEMS, readItemFile } from "../store/items/item-files";
import type { BoardItem } from "../store/items/item-format";
import { readBoard, type Snapshot } from "../store/journal/snapshot";
import { type Board, readBoardFile } from "../store/locate/board";
import { JOURNAL } from "../store/locate/layout";
import { inboxOf, inboxOwners, readCursor, readMessageFile } from "../store/mail/inbox-files";
import type { NumberedFile } from "../store/series/numbering";
import { SeriesMirror, takeWarnings } from "../store/series/series-mirror";

const POLL_MS = 500;
/** One commit makes several events. */
const GATHER_MS = 2;

/** Bodies stay on disk until a view shows them. */
export type HeldMessage = MessageSummary & { entry: NumberedFile };

export interface HeldContents extends Contents {
  messages: HeldMessage[];
  /** The open ones, oldest first. */
  asks: HeldMessage[];
  /** The mail that still asks for attention. */
  unread: Set<MessageSummary>;
  lookUp: ItemLookup;
  warnings: string[];
}

/** The board's contents, kept up with its files. */
export class LiveBoard {
  contents: HeldContents = {
    items: [],
    messages: [],
    inboxes: [],
    asks: [],
    unread: new Set(),
    lookUp: lookUpAmong([]),
    warnings: [],
  };
  private readonly board: Board;
  private readonly onChange: () => void;
  private readonly items: SeriesMirror<BoardItem>;
  private readonly mail = new Map<string, SeriesMirror<HeldMessage>>();
  private readonly watches: FolderWatch[];
  private readonly poller = setInterval(() => this.poll(), POLL_MS);
  private gathering: NodeJS.Timeout | undefined;
  private signature = "";

  constructor(board: Board, onChange: () => void) {
    this.board = { ...board, warnings: new Warnings() };
    this.onChange = onChange;
    this.items = new SeriesMirror(this.board, ITEMS, readItemFile, this.refreshSoon);
    this.watches = [
      new FolderWatch(this.board, ".", this.refreshSoon),
      // For the commits that touch no item or inbox. A slot is emptied, a "change", once its files are in place.
      new FolderWatch(this.board, JOURNAL, (event) => event === "change" && this.refreshSoon()),
    ];
  }

  /** Takes in every change that is known of. It costs a few `stat` calls when there is none. */
  refresh(): HeldContents {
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
    const lookUp = hasNewItems ? lookUpAmong(items) : this.contents.lookUp;
    const contents = { items, messages, inboxes, lateMail: lateMailAmong(snapshot, messages, inboxes) };
    this.contents = {
      ...contents,
      lookUp,
      asks: openAsks(messages, lookUp),
      unread: new Set(unattendedMail(contents)),
      warnings: [warnings, this.items.warnings, ...mail.map((mirror) => mirror.warnings)].flat(),
    };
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
