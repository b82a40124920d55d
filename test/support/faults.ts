import { disk } from "../../src/store/disk/disk";
import { unracedFiles } from "../../src/store/disk/replace";

/** One file operation of the store. */
export interface Operation {
  name: string;
  path: string;
  /** The second argument: the new name of a link or a rename, or the content of a file. */
  detail?: string | Buffer;
}

const WRITES = [
  "makeFolder",
  "createExclusively",
  "append",
  "replace",
  "link",
  "rename",
  "empty",
  "remove",
  "removeFolder",
];

export const isWrite = ({ name }: Operation) => WRITES.includes(name);
export const isSync = ({ name }: Operation) => name.startsWith("sync");
/** The hard link with which a transaction lands. */
export const isLink = ({ name }: Operation) => name === "link";

const seam = [disk, unracedFiles].flatMap((owner) =>
  Object.entries(owner).map(([name, real]) => ({ owner, name, real })),
);

type Hook = (operation: Operation, perform: (detail?: unknown) => unknown, index: number) => unknown;

/** Runs `action` with each file operation handed to `hook`. What the hook itself does goes straight to the disk. */
export function intercepting<T>(hook: Hook, action: () => T): T {
  const outer = seam.map(({ owner, name }) => owner[name]);
  let index = 0;
  let isInHook = false;
  for (const { owner, name, real } of seam) {
    owner[name] = (path, detail) => {
      if (isInHook) return real(path, detail);
      isInHook = true;
      try {
        return hook({ name, path, detail }, (given = detail) => real(path, given), index++);
      } finally {
        isInHook = false;
      }
    };
  }
  try {
    return action();
  } finally {
    for (const [position, { owner, name }] of seam.entries()) owner[name] = outer[position];
  }
}

export function systemError(code: string, { name, path }: Operation) {
  return Object.assign(new Error(`${code}: injected, ${name} '${path}'`), { code });
}

type Match = (operation: Operation, index: number) => boolean;

/** Each operation that matches fails with `code`. */
export function failing<T>(code: string, matches: Match, action: () => T) {
  return intercepting((operation, perform, index) => {
    if (matches(operation, index)) throw systemError(code, operation);
    return perform();
  }, action);
}

/** Stops dead at the first match: it and all later operations, clean-up too, never happen. */
export function killedAt(matches: Match, action: () => unknown) {
  const death = new Error("killed");
  let isDead = false;
  try {
    intercepting((operation, perform, index) => {
      isDead ||= matches(operation, index);
      if (isDead) throw death;
      return perform();
    }, action);
  } catch (error) {
    if (!isDead) throw error;
  }
  if (!isDead) throw new Error("The action ended before the point at which it was to be killed.");
}

/** Leaves a change landed, with none of its files in place. */
export function killedAfterLink(action: () => unknown) {
  let previous: Operation | undefined;
  killedAt((operation) => {
    const isNext = previous !== undefined && isLink(previous);
    previous = operation;
    return isNext;
  }, action);
}

/** Waits at the first match while `meanwhile` runs, as another process would. */
export function pausedAt<T>(matches: Match, meanwhile: () => unknown, action: () => T) {
  let hasPaused = false;
  const result = intercepting((operation, perform, index) => {
    if (!hasPaused && matches(operation, index)) {
      hasPaused = true;
      meanwhile();
    }
    return perform();
  }, action);
  if (!hasPaused) throw new Error("The action ended before the point at which it was to pause.");
  return result;
}
