import {
  createScanner,
  findNodeAtLocation,
  getNodePath,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { LeftAlone, lineEndOf } from "./user-file";

const LINE_END = /[\r\n]/;
/** A list or object of the user's that we found empty starts with a blank line, by which `prune` knows to keep it. */
const MARK = /^[[{](\r\n?|\n)(?=\1)/;
const EMPTY = /^[[{]\s*[\]}]/;

/**
 * A settings file, edited in place. jsonc-parser's own `modify` reformats the lines around an edit and
 * drops the comments beside what it removes, so the edits are made here, on its tree.
 */
export class JsonText {
  text: string;
  private readonly original: string;

  constructor(text: string) {
    this.original = text;
    this.text = text.trim() === "" ? "{}\n" : text;
    this.container([], "object");
  }

  get(path: JSONPath): unknown {
    const node = this.node(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** Adds a key, or with a last step of -1 a list's entry, and whatever is missing on the way to it. */
  add(path: JSONPath, value: unknown): void {
    const [parentPath, key] = [path.slice(0, -1), path.at(-1)];
    const parent = this.container(parentPath, typeof key === "string" ? "object" : "array");
    if (parent) this.append(parent, typeof key === "string" ? `${JSON.stringify(key)}: ` : "", value);
    else this.add(parentPath, typeof key === "string" ? { [key]: value } : [value]);
  }

  replace(path: JSONPath, value: unknown): void {
    const node = this.node(path);
    if (node) this.splice(node.offset, endOf(node), JSON.stringify(value));
    else this.add(path, value);
  }

  remove(path: JSONPath): void {
    const found = this.node(path);
    const node = found?.parent?.type === "property" ? found.parent : found;
    const siblings = node?.parent?.children;
    if (!node || !siblings) return;
    const previous = siblings[siblings.indexOf(node) - 1];
    const following = this.commaAfter(node);
    const preceding = following === undefined && previous ? this.commaAfter(previous) : undefined;
    const before = this.text.slice(0, node.offset).trimEnd().length;
    const mark = following === undefined ? undefined : this.text.slice(before - 1).match(MARK)?.[0];
    const start = mark ? before - 1 + mark.length : before;
    // After a line comment, the line end must stay unless another follows.
    const endsLine = /^,?[ \t]*[\r\n]/.test(this.text.slice(endOf(node)));
    const keepsLineEnd = !endsLine && LINE_END.test(this.text.slice(start, node.offset));
    if (following !== undefined) this.splice(following, following + 1, "");
    this.splice(keepsLineEnd ? node.offset : start, endOf(node), "");
    if (preceding !== undefined) this.splice(preceding, preceding + 1, "");
  }

  /** Removes the object or list at `path` if we made it and it holds nothing, not even a comment; and so on upward. */
  prune(path: JSONPath): void {
    const node = this.node(path);
    if (!node || !EMPTY.test(this.text.slice(node.offset))) return;
    if (this.wasEmpty(path)) this.splice(node.offset + 1, endOf(node) - 1, "");
    else if (path.length > 0) {
      this.remove(path);
      this.prune(path.slice(0, -1));
    }
  }

  /** The file is one that we made, and holds nothing any more. */
  isSpent(): boolean {
    return /^\s*\{\s*\}\s*$/.test(this.text) && !this.wasEmpty([]);
  }

  private wasEmpty(path: JSONPath): boolean {
    const node = this.original.trim() === "" ? undefined : this.node(path, this.original);
    return node !== undefined && [EMPTY, MARK].some((start) => start.test(this.original.slice(node.offset)));
  }

  private append(parent: Node, label: string, value: unknown): void {
    const { text } = this;
    const last = parent.children?.at(-1);
    const close = endOf(parent) - 1;
    const at = text.slice(0, close).trimEnd().length;
    const hasTrailingComma = last !== undefined && this.commaAfter(last) !== undefined;
    const comma = hasTrailingComma ? "," : "";
    const closesOnOwnLine = LINE_END.test(text.slice(at, close));
    if (last && !closesOnOwnLine) this.splice(at, at, ` ${label}${JSON.stringify(value)}${comma}`);
    else {
      const unit = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
      const outer =
        lineEndOf(text) +
        (text
          .slice(0, close)
          .split(LINE_END)
          .at(-1)
          ?.match(/^[ \t]*/)?.[0] ?? "");
      const entry = `\n${label}${JSON.stringify(value, null, unit)}${comma}`.replaceAll("\n", outer + unit);
      const mark = at === parent.offset + 1 && this.wasEmpty(getNodePath(parent)) ? lineEndOf(text) : "";
      this.splice(at, at, mark + (closesOnOwnLine ? entry : entry + outer));
    }
    if (last && !hasTrailingComma) this.splice(endOf(last), endOf(last), ",");
  }

  private container(path: JSONPath, type: "object" | "array"): Node | undefined {
    const node = this.node(path);
    if (!node || node.type === type) return node;
    throw new LeftAlone(`does not hold a JSON ${type}${path.length > 0 ? ` at "${path.join(".")}"` : ""}`);
  }

  private node(path: JSONPath, text = this.text): Node | undefined {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true });
    const [fault] = errors;
    if (!fault) return root && findNodeAtLocation(root, path);
    const line = text.slice(0, fault.offset).split("\n").length;
    throw new LeftAlone(`is not valid JSON (${printParseErrorCode(fault.error)} on line ${line})`);
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  private splice(start: number, end: number, content: string): void {
    this.text = this.text.slice(0, start) + content + this.text.slice(end);
  }
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
