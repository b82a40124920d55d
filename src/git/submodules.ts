import fs from "node:fs";
import path from "node:path";
import { commitOf } from "./branches";
import { git, tryGit } from "./git";

/** The submodules that a checkout's `.gitmodules` names. */
export function submodulesOf(folder: string): { name: string; path: string }[] {
  if (!fs.existsSync(path.join(folder, ".gitmodules"))) return [];
  const { stdout } = tryGit(folder, ["config", "--file=.gitmodules", "-z", "--get-regexp", "^submodule\\..*\\.path$"]);
  const entries = [...stdout.matchAll(/submodule\.([^\n]*)\.path\n([^\0]*)\0/g)];
  return entries.map(([, name = "", path = ""]) => ({ name, path }));
}

/**
 * Checks out every submodule of `folder`. Each is copied from one of the checkouts in `sources` if it can be, which
 * needs no network and finds commits that were never pushed. Otherwise it comes from its URL.
 */
export function checkOutSubmodules(folder: string, sources: string[]): void {
  for (const submodule of submodulesOf(folder)) {
    const inside = path.join(folder, submodule.path);
    const target = ["--", `:(literal)${submodule.path}`];
    // .gitmodules may still name one that was deleted.
    if (!git(folder, ["ls-files", "--stage", ...target]).startsWith("160000")) continue;

    const copies = sources
      .map((source) => path.join(source, submodule.path))
      .filter((copy) => copy !== inside && fs.existsSync(path.join(copy, ".git")));
    const commit = git(folder, ["rev-parse", `HEAD:${submodule.path}`]).trim();
    const copy = copies.find((one) => commitOf(one, commit));
    const update = ["submodule", "--quiet", "update", "--checkout"];
    if (copy) {
      const key = `submodule.${submodule.name}`;
      const local = ["-c", "protocol.file.allow=always", "-c", `${key}.url=${copy}`, "-c", `${key}.active=true`];
      git(folder, [...local, ...update, ...target]);
    } else {
      // A URL such as ../lib.git is relative to the project's origin, and a fresh clone's origin is a local folder.
      const origin = tryGit(sources[0] ?? folder, ["config", "remote.origin.url"]).stdout.trim();
      git(folder, [...(origin ? ["-c", `remote.origin.url=${origin}`] : []), ...update, "--init", ...target]);
    }

    checkOutSubmodules(inside, copies);
  }
}
