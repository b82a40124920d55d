import { disk, ignoring } from "../disk/disk";
import { unracedFiles } from "../disk/replace";
import { encodingOf } from "../disk/text";
import { BOARD_DIRECTORY } from "./layout";

const COMMENT = "# Agent hand-offs (board init)";
const BOARD_RULE = /^(\/|\*\*\/)?\.warlock\/board(\/(\*\*?)?)?$/;
const PARENT_RULE = /^(\/|\*\*\/)?\.warlock(\/(\*\*?)?)?$/;
/** Git never looks inside an ignored folder, so `.warlock` is let in, and all else in it shut out again. */
const REOPEN_RULES = ["!.warlock/", ".warlock/*", `!${BOARD_DIRECTORY}/`, `!${BOARD_DIRECTORY}/**`];

/** Whether the text of a project's `.gitignore` ignores the board. As in git, the last rule that matches wins. */
export function gitignoreCoversBoard(text: string): boolean {
  let parentIgnored = false;
  let boardIgnored = false;
  for (const line of text.replace(/^\ufeff/, "").split("\n")) {
    const ignores = !line.startsWith("!");
    const rule = line.trimEnd().slice(ignores ? 0 : 1);
    if (PARENT_RULE.test(rule) && !rule.endsWith("*")) parentIgnored = ignores;
    else if (PARENT_RULE.test(rule) || BOARD_RULE.test(rule)) boardIgnored = ignores;
  }
  return parentIgnored || boardIgnored;
}

/** A project's `.gitignore`, changed without disturbing its other bytes, whatever their encoding. */
export class Gitignore {
  private readonly file: string;
  private readonly bytes: Buffer;
  private readonly encoding: ReturnType<typeof encodingOf>;
  private readonly text: string;

  constructor(project: string) {
    this.file = `${project}/.gitignore`;
    this.bytes = Buffer.from(ignoring("ENOENT", () => disk.read(this.file)) ?? "");
    this.encoding = encodingOf(this.bytes);
    // Latin-1 maps each byte to itself, so bytes that are not UTF-8 come through whole.
    this.text = this.isReadByGit
      ? this.bytes.toString("latin1")
      : new TextDecoder(this.encoding, { ignoreBOM: true }).decode(this.bytes);
  }

  /** Git takes UTF-16 for patterns that match nothing. */
  get isReadByGit(): boolean {
    return this.encoding === "utf-8";
  }

  /** Appends the board's rule, and says whether it had to. */
  ignoreBoard(): boolean {
    if (covers(this.text)) return false;
    this.append([COMMENT, `${BOARD_DIRECTORY}/`]);
    return true;
  }

  append(lines: string[]): void {
    disk.append(this.file, this.encode(this.appendix(this.text, lines)));
    disk.syncFile(this.file);
  }

  /** Takes the board's rule out, or overrides a wider one, and says whether it had to. */
  admitBoard(): boolean {
    if (!covers(this.text)) return false;
    const isOurs = (line: string): boolean => line === COMMENT || BOARD_RULE.test(line);
    const kept = this.text.split(/(?<=\n)/).filter((line) => !isOurs(withoutByteOrderMark(line).trimEnd()));
    const text = kept.join("");
    unracedFiles.replace(this.file, this.encode(covers(text) ? text + this.appendix(text, REOPEN_RULES) : text));
    return true;
  }

  private appendix(text: string, lines: string[]): string {
    const lineEnd = this.text.includes("\r\n") ? "\r\n" : "\n";
    const opening = withoutByteOrderMark(text) === "" || text.endsWith("\n") ? "" : lineEnd;
    return opening + lines.join(lineEnd) + lineEnd;
  }

  private encode(text: string): Buffer {
    const bytes = Buffer.from(text, this.isReadByGit ? "latin1" : "utf16le");
    return this.encoding === "utf-16be" ? bytes.swap16() : bytes;
  }
}

function covers(text: string): boolean {
  return gitignoreCoversBoard(withoutByteOrderMark(text));
}

function withoutByteOrderMark(text: string): string {
  return text.replace(/^(\xef\xbb\xbf|\ufeff)/, "");
}
