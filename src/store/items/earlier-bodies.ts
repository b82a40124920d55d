import { withUnixLineEnds } from "../../fields/text";
import type { Change } from "../journal/change";
import type { Snapshot } from "../journal/snapshot";
import { takeNumber } from "../series/numbering";

// The bodies that edits replaced. They stay out of the item's file, which every listing prints whole.

const BODY_FILE = /^bodies\/\d+\/[\w-]+\.md$/;

/** Gives the new file's name, for the edit's history entry. */
export function keepEarlierBody(change: Change, id: number, body: string): string {
  const { file } = takeNumber(change, { folder: `bodies/${id}`, extension: ".md", fallbackSlug: "body" }, "");
  change.write(file, `${body}\n`);
  return file;
}

/** The name comes from an item's file, which anyone can edit, so it must not lead out of the folder. */
export function readEarlierBody(snapshot: Snapshot, file: string): string | undefined {
  const text = BODY_FILE.test(file) ? snapshot.tolerating(() => snapshot.read(file)) : undefined;
  if (text === undefined) snapshot.warn(`${snapshot.shown(file)}, which held an earlier body, is missing.`);
  return text && withUnixLineEnds(text).trimEnd();
}
