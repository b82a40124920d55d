import type { Snapshot } from "../journal/snapshot";
import { type BoardInbox, inboxOf, inboxOwners, readCursor, readMessageFile } from "../mail/inbox-files";
import { type NumberedFile, numberedAmong } from "../series/numbering";
import { type Index, type IndexFiles, MAIL_COLUMNS, type MailColumn } from "./index-files";
import { firstShareOf, namesIn, positionsOf, type Row, rowFor, rowsOf, type Table, tableOf } from "./tables";
import { type Key, keysOf, type MessageHead, messageKey, topicsOf } from "./topics";

interface Inbox {
  agent: string;
  cursor: number;
  /** Where the cursor stood when the rows were made. */
  earlierCursor: number;
  table: Table<MailColumn>;
  staleRows: Set<number>;
  /** The message files that must be read: those not in the index, or changed since they were indexed. */
  filesToRead: NumberedFile[];
}

/** The mail as one view sees it: the messages without a valid row, and the whole topic of each. */
export class OpenMail {
  private readonly snapshot: Snapshot;
  private readonly index: Index;
  private readonly owners: string[];
  private readonly inboxes: Inbox[];
  private readonly read = new Map<MessageHead, NumberedFile>();
  /** The settled topics that something has touched, and that are read again. */
  private readonly reopened = new Set<number>();

  /** `share` is how much of each inbox's files without a row to read, from the oldest on. */
  constructor(snapshot: Snapshot, files: IndexFiles, share = 1) {
    this.snapshot = snapshot;
    this.index = files.index;
    this.owners = inboxOwners(snapshot);
    const stored = new Map(this.index.inboxes.map((inbox) => [inbox.agent, inbox]));

    this.inboxes = [...new Set([...this.owners, ...stored.keys()])].map((agent): Inbox => {
      const { table, cursor: earlierCursor } = stored.get(agent) ?? { table: tableOf(MAIL_COLUMNS, []), cursor: 0 };
      const isThere = this.owners.includes(agent);
      const found = isThere ? snapshot.tolerating(() => files.compare(inboxOf(agent).folder, table, true)) : undefined;
      const cursor = (isThere && snapshot.tolerating(() => readCursor(snapshot, agent))) || 0;
      const filesToRead = firstShareOf(
        numberedAmong(snapshot, inboxOf(agent), found?.otherNames.toSorted() ?? []),
        share,
      );
      return {
        agent,
        cursor,
        earlierCursor,
        table,
        staleRows: new Set(found?.staleRows ?? table.number.keys()),
        filesToRead,
      };
    });
  }

  get fileCount(): number {
    return this.inboxes.reduce((sum, { filesToRead }) => sum + filesToRead.length, 0);
  }

  get hasStaleRows(): boolean {
    return this.inboxes.some(({ staleRows }) => staleRows.size > 0);
  }

  counts(): BoardInbox[] {
    return this.inboxes.slice(0, this.owners.length).map(({ agent, cursor, table, staleRows, filesToRead }) => {
      const unread =
        table.number.filter((number, position) => number > cursor && !staleRows.has(position)).length +
        filesToRead.filter(({ number }) => number > cursor).length;
      return { agent, messages: table.number.length - staleRows.size + filesToRead.length, cursor, unread };
    });
  }

  /** Reads the new and changed messages, then the settled topics that they or `wanted` touch. By inbox and number. */
  readFiles(wanted: Key[]): MessageHead[] {
    for (const { agent, filesToRead } of this.inboxes) for (const entry of filesToRead) this.readHead(agent, entry);
    if (this.index.topicCount === 0) return [...this.read.keys()];

    const fileKeys = this.inboxes.flatMap(({ agent, filesToRead }) =>
      filesToRead.map(({ number }) => messageKey(agent, number)),
    );
    this.reopen(new Set([...wanted, ...fileKeys, ...[...this.read.keys()].flatMap(keysOf)]));
    for (const { agent, table, staleRows } of this.inboxes) {
      const positions = positionsOf(table.topic, this.reopened).filter((position) => !staleRows.has(position));
      const names = positions.length > 0 ? namesIn(table) : [];
      for (const position of positions) {
        const file = `${inboxOf(agent).folder}/${names[position]}`;
        this.readHead(agent, { number: table.number[position] as number, file });
      }
    }

    const order = (a: string, b: string): number => Number(a > b) - Number(a < b);
    return [...this.read.keys()].sort((a, b) => order(a.to, b.to) || a.number - b.number || order(a.file, b.file));
  }

  /** The index's part about mail, with the topics that have settled since. `added` counts the rows that are new. */
  updated(
    isSettled: (message: MessageHead) => boolean,
    readSince: number,
  ): { added: number; content: () => Pick<Index, "inboxes" | "missing" | "topicCount"> } {
    const filesWithKey = new Map<Key, number>();
    for (const { to, number } of this.read.keys()) {
      filesWithKey.set(messageKey(to, number), (filesWithKey.get(messageKey(to, number)) ?? 0) + 1);
    }
    // A damaged message has no sender, and must be read each time for its warning.
    const canSettle = (message: MessageHead): boolean =>
      message.from !== "" && filesWithKey.get(messageKey(message.to, message.number)) === 1 && isSettled(message);

    const added: (Row<MailColumn> & { agent: string })[] = [];
    const missing = Object.entries(this.index.missing).filter(([, topic]) => !this.reopened.has(topic));
    let topic = this.index.topicCount;
    for (const { messages, keys } of topicsOf([...this.read.keys()])) {
      if (!messages.every(canSettle)) continue;
      const rows = messages.flatMap((message) => {
        const row = rowFor(this.snapshot.board, this.read.get(message) as NumberedFile, readSince);
        return row ? { ...row, agent: message.to, item: message.item ?? -1, topic } : [];
      });
      if (rows.length < messages.length) continue;
      for (const row of rows) added.push(row);
      for (const key of keys) if (key.includes("/") && !filesWithKey.has(key)) missing.push([key, topic]);
      topic++;
    }

    const content = (): Pick<Index, "inboxes" | "missing" | "topicCount"> => ({
      inboxes: this.inboxes.slice(0, this.owners.length).map(({ agent, cursor, table }) => {
        const kept = rowsOf(MAIL_COLUMNS, table).filter((row) => !this.reopened.has(row.topic));
        return {
          agent,
          cursor,
          table: tableOf(MAIL_COLUMNS, [...kept, ...added.filter((row) => row.agent === agent)]),
        };
      }),
      missing: Object.fromEntries(missing),
      topicCount: topic,
    });
    // A long topic that `log` has only read again is no reason to save.
    const hadNoRow = new Set(this.inboxes.flatMap(({ filesToRead }) => filesToRead.map(({ file }) => file)));
    const isNew = ({ agent, name }: (typeof added)[number]): boolean =>
      hadNoRow.has(`${inboxOf(agent).folder}/${name}`);
    return { added: added.filter(isNew).length, content };
  }

  /** Reopens each topic that has one of `keys`, a changed file, or a message that a lowered cursor has made unread. */
  private reopen(keys: Set<Key>): void {
    const numbersAfter = (prefix: string): Set<number> =>
      new Set([...keys].filter((key) => key.startsWith(prefix)).map((key) => Number(key.slice(prefix.length))));
    const items = numbersAfter("#");

    for (const { agent, cursor, earlierCursor, table, staleRows } of this.inboxes) {
      const isUnreadAgain = (position: number): boolean => {
        const number = table.number[position] as number;
        return number > cursor && number <= earlierCursor;
      };
      const touched = [
        ...staleRows,
        ...positionsOf(table.number, numbersAfter(`${agent}/`)),
        ...positionsOf(table.item, items),
        ...(cursor < earlierCursor ? [...table.number.keys()].filter(isUnreadAgain) : []),
      ];
      for (const position of touched) this.reopened.add(table.topic[position] as number);
    }
    for (const [key, topic] of Object.entries(this.index.missing)) if (keys.has(key)) this.reopened.add(topic);
  }

  private readHead(agent: string, entry: NumberedFile): void {
    const message = this.snapshot.tolerating(() => readMessageFile(this.snapshot, agent, entry));
    if (!message) return;
    message.body = "";
    this.read.set(message, entry);
  }
}
