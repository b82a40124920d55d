import type { BoardState } from "../../store/items/item-format";
import { isTerminal } from "../output/output";

export type Colour = "bold" | "dim" | "red" | "green" | "yellow" | "blue" | "magenta" | "cyan";

export interface Style {
  paint(colour: Colour, text: string): string;
  state(state: BoardState): string;
  /** Users' text on one line, with its control characters shown and not obeyed. */
  line(text: string): string;
  /** The same, keeping line feeds and tabs. */
  block(text: string): string;
}

const STATE_COLOURS: Record<BoardState, Colour> = {
  todo: "dim",
  "in-progress": "blue",
  "ready-for-review": "magenta",
  "changes-requested": "yellow",
  approved: "green",
  blocked: "red",
};

// Also those that reorder text or break a line, with which a body could pose as our own output.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

export function styleFor(descriptor: number): Style {
  const coloured = !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(descriptor);
  const paint = (colour: Colour, text: string): string =>
    coloured && text ? process.getBuiltinModule("node:util").styleText(colour, text, { validateStream: false }) : text;
  return {
    paint,
    state: (state) => paint(STATE_COLOURS[state], state),
    line: (text) => showControls(text).replace(/[\n\t]/g, " "),
    block: showControls,
  };
}

function showControls(text: string): string {
  return text.replace(CONTROLS, (control) => {
    const code = control.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}
