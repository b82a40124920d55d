import fs from "node:fs";
import path from "node:path";
import { isSync, isWrite, type Operation } from "./faults";

/** Files by absolute path, parents first, with their bytes as Latin-1. A folder is `null`. */
export type Tree = Map<string, string | null>;

export function readTree(folder: string, tree: Tree = new Map()) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = `${folder}/${entry.name}`;
    // A repository with commits is too large to restore at every crash point, and no row changes one.
    if (entry.name === ".git" && (entry.isFile() || fs.existsSync(`${file}/index`))) continue;
    tree.set(file, entry.isDirectory() ? null : fs.readFileSync(file, "latin1"));
    if (entry.isDirectory()) readTree(file, tree);
  }
  return tree;
}

/** Makes a folder hold exactly `tree`, touching only what differs. */
export function restoreTree(folder: string, tree: Tree, found = readTree(folder)) {
  for (const [file, content] of found)
    if (tree.get(file) !== content) fs.rmSync(file, { recursive: true, force: true });
  for (const [file, content] of tree) {
    if (found.get(file) === content) continue;
    if (content === null) fs.mkdirSync(file);
    else fs.writeFileSync(file, content, "latin1");
  }
}

/** A file's identity, which links and renames keep. */
type Inode = { initial: string | null };
type Disk = { names: Map<string, Inode>; contents: Map<Inode, string> };
/** One effect of an operation. It is sure to be on the disk only after a sync of `syncedBy`, a folder or a file. */
type Effect = { syncedBy: string | Inode; isDurable?: boolean; apply(disk: Disk): void };

/**
 * The trees that a power cut could leave after `operations` ran on `start`. A name is safe only once its folder is
 * synced, and a content once its file is; a rename happens whole or not at all. Of the effects that are not safe,
 * none survives, all do, each one alone does, and all but each one do.
 */
export function treesAfterPowerCut(root: string, start: Tree, operations: Operation[]): Tree[] {
  const names = new Map([...start].map(([file, initial]) => [file, { initial }]));
  const live: Disk = { names: new Map(names), contents: new Map() };
  const effects: Effect[] = [];
  for (const operation of operations) {
    if (isSync(operation)) {
      const synced = operation.name === "syncFile" ? live.names.get(operation.path) : path.resolve(operation.path);
      for (const effect of effects) effect.isDurable ||= effect.syncedBy === synced;
    }
    for (const effect of isWrite(operation) ? effectsOf(operation, live, root) : []) {
      effect.apply(live);
      effects.push(effect);
    }
  }
  const unsafe = effects.filter((effect) => !effect.isDurable);
  const losses = [[], unsafe, ...unsafe.flatMap((one) => [[one], unsafe.filter((other) => other !== one)])];
  return losses.map((lost) => {
    const disk: Disk = { names: new Map(names), contents: new Map() };
    for (const effect of effects) if (!lost.includes(effect)) effect.apply(disk);
    // A removed folder takes along the files whose own removal was lost.
    for (const file of disk.names.keys())
      if (path.dirname(file) !== root && !disk.names.has(path.dirname(file))) disk.names.delete(file);
    return new Map([...disk.names].map(([file, inode]) => [file, disk.contents.get(inode) ?? inode.initial]));
  });
}

function effectsOf({ name, path: file, detail }: Operation, live: Disk, root: string): Effect[] {
  const naming = (target: string, inode: Inode, source?: string): Effect => ({
    syncedBy: path.dirname(target),
    apply({ names }) {
      if (path.dirname(target) !== root && !names.has(path.dirname(target))) return;
      names.set(target, inode);
      if (source) names.delete(source);
    },
  });
  const filling = (inode: Inode, content: string): Effect => ({
    syncedBy: inode,
    apply: ({ contents }) => void contents.set(inode, content),
  });
  const existing = live.names.get(file);
  const inode = existing ?? { initial: "" };
  const bytes = Buffer.from(detail ?? "").toString("latin1");
  if (name === "makeFolder") return [naming(file, { initial: null })];
  if (name === "replace") return [naming(file, { initial: bytes })];
  if (name === "link") return [naming(detail as string, inode)];
  if (name === "rename") return [naming(detail as string, inode, file)];
  if (name.startsWith("remove"))
    return [{ syncedBy: path.dirname(file), apply: ({ names }) => void names.delete(file) }];
  if (name === "empty") return [filling(inode, "")];
  const content = (live.contents.get(inode) ?? inode.initial) + bytes;
  return [...(existing ? [] : [naming(file, inode)]), ...(content ? [filling(inode, content)] : [])];
}
