import { badArgument, quoted } from "../../errors";
import { parseValue } from "../../fields/field";
import { wholeNumber } from "../../fields/values";
import type { Board } from "../../store/locate/board";
import type { HeldContents } from "../live-board";
import { boardView } from "./board";
import { changeView, fileView } from "./change";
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
  "changes/(\\d+)/(\\w+)": ({ board, names: [id, commit], query }) =>
    changeView(board, Number(id), objectId(commit), query.has("since") ? objectId(query.get("since")) : undefined),
  "changes/(\\d+)/(\\w+)/file": ({ board, names: [id, to], query }) => {
    const range = { from: objectId(query.get("from")), to: objectId(to) };
    return fileView(board, Number(id), range, query.getAll("path"), query.has("whole"));
  },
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

/** It goes on git's command line, so it must be nothing else. */
function objectId(text: string | null | undefined): string {
  if (text && /^[0-9a-f]{4,64}$/.test(text)) return text;
  throw badArgument(`${quoted(text)} is not the id of a commit.`);
}
