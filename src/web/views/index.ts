import { parseValue } from "../../fields/field";
import { wholeNumber } from "../../fields/values";
import type { Board } from "../../store/locate/board";
import type { HeldContents } from "../live-board";
import { boardView } from "./board";
import { itemView } from "./item";
import { conversationsView, inboxView, threadView } from "./mail";
import { runView } from "./run";

const DEFAULT_LIMIT = 25;

interface Asked {
  board: Board;
  contents: HeldContents;
  /** What the address names. */
  names: string[];
  query: URLSearchParams;
  /** How long a list may be. */
  limit: number;
}

const VIEWS: Record<string, (asked: Asked) => object> = {
  board: ({ board, contents, query, limit }) =>
    boardView(board, contents, { search: query.get("q") ?? "", agent: query.get("agent") || undefined, limit }),
  "items/(\\d+)": ({ board, contents, names: [id] }) => itemView(board, contents, Number(id)),
  "runs/(\\d+)": ({ board, names: [id] }) => runView(board, Number(id)),
  "inboxes/([a-z0-9-]+)": ({ board, contents, names: [agent = ""], limit }) => inboxView(board, contents, agent, limit),
  "threads/([a-z0-9-]+/\\d+)": ({ board, contents, names: [key = ""] }) => threadView(board, contents, key),
  conversations: ({ board, contents, limit }) => conversationsView(board, contents, limit),
};

type View = (board: Board, contents: HeldContents, query: URLSearchParams) => object;

export function viewAt(route: string): View | undefined {
  for (const [pattern, view] of Object.entries(VIEWS)) {
    const names = route.match(`^GET /api/${pattern}$`)?.slice(1);
    if (!names) continue;
    return (board, contents, query) => {
      const limit = parseValue(wholeNumber("limit"), Number(query.get("limit") ?? DEFAULT_LIMIT));
      return view({ board, contents, names, query, limit });
    };
  }
  return undefined;
}
