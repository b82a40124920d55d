import { badArgument, quoted } from "../../errors";
import { parseValue } from "../../fields/field";
import { wholeNumber } from "../../fields/values";
import type { Board } from "../../store/locate/board";
import type { LiveBoard } from "../live-board";
import { boardView } from "./board";
import { changeView, fileView } from "./change";
import { itemView } from "./item";
import { conversationsView, inboxView, threadView } from "./mail";
import { failureLogView, runView } from "./run";

const DEFAULT_LIMIT = 25;

interface Asked {
  board: Board;
  live: LiveBoard;
  /** What the address names. */
  names: string[];
  query: URLSearchParams;
  /** How long a list may be. */
  limit: number;
}

const VIEWS: Record<string, (asked: Asked) => object> = {
  board: ({ board, live, query, limit }) => {
    const filter = { search: query.get("q") ?? "", agent: query.get("agent") || undefined, limit };
    return boardView(board, filter.search || filter.agent ? live.refresh() : live.atFirstGlance(limit), filter);
  },
  "items/(\\d+)": ({ board, live, names: [id] }) => itemView(board, live.refresh(), Number(id)),
  "runs/(\\d+)": ({ board, names: [id] }) => runView(board, Number(id)),
  "runs/(\\d+)/log": ({ board, names: [id] }) => failureLogView(board, Number(id)),
  "inboxes/([a-z0-9-]+)": ({ board, live, names: [agent = ""], limit }) =>
    inboxView(board, live.refresh(), agent, limit),
  "threads/([a-z0-9-]+/\\d+)": ({ board, live, names: [key = ""] }) => threadView(board, live.refresh(), key),
  "changes/(\\d+)/(\\w+)": ({ board, names: [id, commit], query }) =>
    changeView(board, Number(id), objectId(commit), query.has("since") ? objectId(query.get("since")) : undefined),
  "changes/(\\d+)/(\\w+)/file": ({ board, names: [id, to], query }) => {
    const range = { from: objectId(query.get("from")), to: objectId(to) };
    return fileView(board, Number(id), range, query.getAll("path"), query.has("whole"));
  },
  conversations: ({ board, live, limit }) => conversationsView(board, live.refresh(), limit),
};

type View = (board: Board, live: LiveBoard, query: URLSearchParams) => object;

export function viewAt(route: string): View | undefined {
  for (const [pattern, view] of Object.entries(VIEWS)) {
    const names = route.match(`^GET /api/${pattern}$`)?.slice(1);
    if (!names) continue;
    return (board, live, query) => {
      const limit = parseValue(wholeNumber("limit"), Number(query.get("limit") ?? DEFAULT_LIMIT));
      return view({ board, live, names, query, limit });
    };
  }
  return undefined;
}

/** It goes on git's command line, so it must be nothing else. */
function objectId(text: string | null | undefined): string {
  if (text && /^[0-9a-f]{4,64}$/.test(text)) return text;
  throw badArgument(`${quoted(text)} is not the id of a commit.`);
}
