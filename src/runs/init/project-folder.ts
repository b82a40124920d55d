import fs from "node:fs";
import path from "node:path";
import { isObject } from "../../fields/field";
import { git } from "../../git/git";
import { bestEffort } from "../../store/disk/disk";
import { encodingOf } from "../../store/disk/text";

/** Deep enough for `services/api`. */
const DEEPEST = 2;
/** Folders whose manifests and tests are not the project's own code. */
const SIDELINE =
  /(^|\/)(\.[^/]*|node_modules|vendor|third[-_]party|docs?|bench(marks?)?|examples?|samples?|templates?|(__)?fixtures(__)?|testdata)\//;
/** A name that means the same between double quotes to sh and to cmd.exe, and is no flag. */
const PLAIN_FOLDER = /^[\p{L}\p{N}_@][\p{L}\p{M}\p{N}_@+.,()' /-]*$/u;

/** What git knows of a checkout's files. Paths are from its top, with forward slashes. */
interface Listing {
  top: string;
  tracked: Set<string>;
  /** The tracked files, and those that `git add -A` would add. */
  files: Set<string>;
  onUnreadable(file: string, error: unknown): void;
}

/** A folder of the project as a fresh checkout will have it: without the files that git ignores. */
export class ProjectFolder {
  /** From the top of the repository, which is itself "". */
  readonly name: string;
  private readonly listing: Listing;

  constructor(listing: Listing, name: string) {
    this.listing = listing;
    this.name = name;
  }

  /** The path of one of its files from the top of the repository. */
  pathOf(file: string): string {
    return this.name ? `${this.name}/${file}` : file;
  }

  has(file: string): boolean {
    return this.listing.files.has(this.pathOf(file)) && this.isOnDisk(file);
  }

  /** Ignored files too. */
  isOnDisk(file: string): boolean {
    return fs.existsSync(path.join(this.listing.top, this.pathOf(file)));
  }

  /** Whether this folder or one above it has such a file on disk that a fresh checkout will lack. */
  seesUncommitted(file: string): boolean {
    const isUncommitted = (folder: ProjectFolder): boolean =>
      folder.isOnDisk(file) && !this.listing.tracked.has(folder.pathOf(file));
    const steps = this.name.split("/");
    return ["", ...steps.map((_, depth) => steps.slice(0, depth + 1).join("/"))]
      .map((name) => new ProjectFolder(this.listing, name))
      .some(isUncommitted);
  }

  /** A lock file that was never added, beside a manifest that was, is one that its owner does not commit. */
  hasLock(lock: string, manifest: string): boolean {
    const { tracked } = this.listing;
    return this.has(lock) && (tracked.has(this.pathOf(lock)) || !tracked.has(this.pathOf(manifest)));
  }

  /** With Unix line ends, and empty for a missing file. Only ASCII matters in it, so an odd byte in a comment is no fault. */
  read(file: string): string {
    const bytes = this.has(file) && bestEffort(() => fs.readFileSync(path.join(this.listing.top, this.pathOf(file))));
    return bytes ? new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, "\n") : "";
  }

  /** The keys of a JSON or TOML file. One that is missing or does not parse has none, and the second is reported. */
  parsed(file: string, parse: (text: string) => unknown): Record<string, unknown> {
    try {
      const value = this.has(file) && parse(this.read(file));
      return isObject(value) ? value : {};
    } catch (error) {
      this.listing.onUnreadable(this.pathOf(file), error);
      return {};
    }
  }

  /** The files at any depth whose path from this folder matches, apart from examples and other people's code. */
  find(pattern: RegExp): string[] {
    const prefix = this.pathOf("");
    return [...this.listing.files]
      .flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : []))
      .filter((file) => pattern.test(file) && !SIDELINE.test(file));
  }

  contains(other: ProjectFolder): boolean {
    return other.name.startsWith(this.pathOf(""));
  }
}

/** The top folder, then each one under it that has a file matching `manifest`. A folder comes before those in it. */
export function projectFolders(
  top: string,
  manifest: RegExp,
  onUnreadable: Listing["onUnreadable"],
): [ProjectFolder, ...ProjectFolder[]] {
  const list = (...options: string[]): string[] => git(top, ["ls-files", "-z", ...options]).split("\0");
  const tracked = new Set(list("--cached"));
  const listing = {
    top,
    tracked,
    onUnreadable,
    files: new Set([...tracked, ...list("--others", "--exclude-standard")]),
  };
  const root = new ProjectFolder(listing, "");

  const names = root
    .find(manifest)
    .map((file) => path.posix.dirname(file))
    .filter(
      (name) => PLAIN_FOLDER.test(name) && name.split("/").length <= DEEPEST && !/(^|\/)test(s|ing)?(\/|$)/.test(name),
    );
  return [root, ...[...new Set(names)].sort().map((name) => new ProjectFolder(listing, name))];
}
