import fs from "node:fs";
import type { PlatformPath } from "node:path";
import path from "node:path";
import { bestEffort, ignoring } from "../store/disk/disk";

/** Like `realpath`, also for a file that is still to be made and for a link to one. */
export function resolveLinks(file: string): string {
  const real = ignoring("ENOENT", () => fs.realpathSync.native(file));
  if (real || path.dirname(file) === file) return real ?? file;
  const folder = resolveLinks(path.dirname(file));
  const link = bestEffort(() => fs.readlinkSync(file));
  return link ? resolveLinks(path.resolve(folder, link)) : path.join(folder, path.basename(file));
}

/** The same, but the path as it was given if its links cannot be followed. */
export function realPlace(place: string): string {
  return bestEffort(() => resolveLinks(place)) ?? place;
}

/** Resolves a path that a host or its shell wrote. On Windows, Cursor has `/c:/repo` and Git Bash `/c/repo`. */
export function resolveHostPath(folder: string, name: string, paths: PlatformPath = path): string {
  return paths.resolve(folder, paths.sep === "\\" ? name.replace(/^\/([a-z]):?(?:\/|$)/i, "$1:/") : name);
}
