import fs from "node:fs";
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
