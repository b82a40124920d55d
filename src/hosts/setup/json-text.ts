import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { LeftAlone, lineEndOf } from "./user-file";

const LINE_END = /[\r\n]/;
/** Prettier's default. Projects that check their formatting mostly keep it. */
const LINE_WIDTH = 80;

/**
 * A settings file, edited in place. jsonc-parser's own `modify` reformats the lines around an edit and
 * drops the comments beside what it removes, so the edits are made here, on its tree.
 */
export class JsonText {
  text: string;

  constructor(text: string) {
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
    if (!node) {
      this.add(path, value);
      return;
    }

    const lineStart = this.text.slice(0, node.offset).split(LINE_END).at(-1) ?? "";
    const comma = this.text[endOf(node)] === "," ? "," : "";
    const isTooWide = (lineStart + oneLine(value) + comma).length > LINE_WIDTH && /^\s*"\w+": $/.test(lineStart);
    const spread = JSON.stringify(value, null, this.indentUnit()).replaceAll(
      "\n",
      lineEndOf(this.text) + indentOf(lineStart),
    );
    this.splice(node.offset, endOf(node), isTooWide ? spread : oneLine(value));
  }

  remove(path: JSONPath): void {
    const found = this.node(path);
    const node = found?.parent?.type === "property" ? found.parent : found;
    const siblings = node?.parent?.children;
    if (!node || !siblings) return;

    const previous = siblings[siblings.indexOf(node) - 1];
    const commaAfter = this.commaAfter(node);
    const commaBefore = commaAfter === undefined && previous ? this.commaAfter(previous) : undefined;
    const start = this.text.slice(0, node.offset).trimEnd().length;
    // The line before may end in a `//` comment, which would swallow the rest of this line if the two were joined.
    const endsLine = /^,?[ \t]*[\r\n]/.test(this.text.slice(endOf(node)));
    const keepsLineEnd = !endsLine && LINE_END.test(this.text.slice(start, node.offset));

    // From the back, so that the earlier offsets stay right.
    if (commaAfter !== undefined) this.splice(commaAfter, commaAfter + 1, "");
    this.splice(keepsLineEnd ? node.offset : start, endOf(node), "");
    if (commaBefore !== undefined) this.splice(commaBefore, commaBefore + 1, "");
  }

  /** Removes the object or list at `path` if it holds nothing, not even a comment, and then its parents likewise. */
  removeIfEmpty(path: JSONPath): void {
    const node = this.node(path);
    if (path.length === 0 || !node || !/^[[{]\s*[\]}]/.test(this.text.slice(node.offset))) return;
    this.remove(path);
    this.removeIfEmpty(path.slice(0, -1));
  }

  isEmpty(): boolean {
    return /^\s*\{\s*\}\s*$/.test(this.text);
  }

  /** Follows the layout of `parent`: its line ends, its indentation, a trailing comma, or all on one line. */
  private append(parent: Node, label: string, value: unknown): void {
    const { text } = this;
    const last = parent.children?.at(-1);
    const hasTrailingComma = last !== undefined && this.commaAfter(last) !== undefined;
    const comma = hasTrailingComma ? "," : "";
    const beforeBracket = text.slice(0, endOf(parent) - 1);
    const at = beforeBracket.trimEnd().length;
    const closesOnOwnLine = LINE_END.test(beforeBracket.slice(at));

    if (last && !closesOnOwnLine) this.splice(at, at, ` ${label}${oneLine(value)}${comma}`);
    else {
      const unit = this.indentUnit();
      const indent = indentOf(beforeBracket.split(LINE_END).at(-1) ?? "");
      const entry = `\n${label}${JSON.stringify(value, null, unit)}${comma}`.replaceAll("\n", `\n${indent}${unit}`);
      const lines = withShortListsJoined(entry) + (closesOnOwnLine ? "" : `\n${indent}`);
      this.splice(at, at, lines.replaceAll("\n", lineEndOf(text)));
    }
    if (last && !hasTrailingComma) this.splice(endOf(last), endOf(last), ",");
  }

  private indentUnit(): string {
    return this.text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  }

  private container(path: JSONPath, type: "object" | "array"): Node | undefined {
    const node = this.node(path);
    if (!node || node.type === type) return node;
    throw new LeftAlone(`does not hold a JSON ${type}${path.length > 0 ? ` at "${path.join(".")}"` : ""}`);
  }

  private node(path: JSONPath): Node | undefined {
    const { text } = this;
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

function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

function oneLine(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");
}

/** Prettier puts a list of strings on one line if it fits, where `JSON.stringify` gives each string its own. */
function withShortListsJoined(json: string): string {
  return json.replace(/^(.*)(\[[^[\]{}]*\])(,?)$/gm, (spread, before: string, list: string, comma: string) => {
    const joined = before + oneLine(JSON.parse(list)) + comma;
    return joined.length <= LINE_WIDTH ? joined : spread;
  });
}
