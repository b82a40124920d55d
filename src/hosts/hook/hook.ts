import path from "node:path";
import { messageOf } from "../../errors";
import { currentWorkTurn } from "../../process/work-turn";
import { bestEffort, disk } from "../../store/disk/disk";
import { logHookError } from "../../store/local/hook-errors";
import { hasInboxChanged } from "../../store/local/hook-files";
import { boardAt } from "../../store/locate/board";
import { foldersUpFrom } from "../../store/locate/checkout";
import { type Location, locateBoard } from "../../store/locate/locate";
import { mayHaveLiveRun, mayHaveOrGetLiveRun } from "../../store/runs/live-runs";
import type { Host } from "../definitions/host";
import { type Hook, type HookAnswer, type HookEvent, itemOfRunCall, parseEvent } from "./event";

// This file runs twice for each tool call of each agent, so it first looks whether there can be anything to say.
// Only then does it load the rules, which are bundled apart.

export interface HookCall {
  host: Host;
  agent: string;
  root: string | undefined;
  /** This process is the agent's waiter. */
  wake: boolean;
  /** The host's event, as JSON. */
  readEvent(): string;
}

/** `use` names the kind of call, since each kind has a code cache of its own. */
export interface Bundles {
  policy(use: string): typeof import("./answer");
  turn(use: string): typeof import("./turn/turn");
  guard(use: string): typeof import("./guard");
  mail(): typeof import("./mail-notice");
}

/** Never throws: whatever goes wrong here, the host carries on. */
export async function runHook(call: HookCall, bundles: Bundles): Promise<HookAnswer> {
  const { host, agent } = call;
  let location: Location | undefined;
  try {
    if (host.isAnotherHost?.({}, process.env)) return undefined;
    const event = parseEvent(host, call.readEvent());
    if (!event || isInsideRunCommand()) return undefined;

    location = findBoard(event, call.root);
    if (!location) return undefined;
    const hook = { host, agent, event, board: boardAt(location) };
    return call.wake ? await bundles.policy("wake").wait(hook) : route(hook, bundles);
  } catch (error) {
    try {
      location ??= locateBoard({ root: call.root });
      if (location.found) logHookError(boardAt(location), host.name, agent, messageOf(error));
      return undefined;
    } catch {
      return { unlogged: `${host.name} as ${agent}: ${JSON.stringify(messageOf(error))}` };
    }
  }
}

function route(hook: Hook, bundles: Bundles): HookAnswer {
  const { board, agent, event } = hook;
  const needsLiveRun = event.moment === "beforeTool" || event.moment === "subagent";
  if (needsLiveRun && !mayHaveLiveRun(board.project)) return undefined;
  if (event.moment === "beforeTool") return bundles.guard(event.command ? "command" : "edit").guardTool(hook);
  const isTurn = event.moment === "start" || event.moment === "stop";
  if (isTurn && !mayHaveOrGetLiveRun(board.project)) return bundles.turn(event.moment).answerWithoutRuns(hook);
  if (event.moment !== "afterTool") return bundles.policy(event.moment).answer(hook);

  const leavesNote = event.scheduledPrompts.length > 0 || (itemOfRunCall(event) && mayHaveLiveRun(board.project));
  if (leavesNote) bundles.policy(event.moment).answer(hook);
  // A subagent's events carry its parent's session, and the parent would never hear what the subagent was told.
  const mayHaveMail = !event.subagent && hasInboxChanged(board, agent, event.session);
  return mayHaveMail ? bundles.mail().noticeMail(hook) : undefined;
}

/** An agent client that a run's setup, check or `review.command` started is no agent of the board. */
function isInsideRunCommand(): boolean {
  return Boolean(process.env.WARLOCK_ITEM) && !currentWorkTurn();
}

/** Also looks above the edited files, since an agent that has left the project can still edit files in it. */
function findBoard({ cwd, files }: HookEvent, root: string | undefined): Location | undefined {
  for (const place of [cwd, ...files.map((file) => path.dirname(file))]) {
    const folder = foldersUpFrom(place).find((candidate) => bestEffort(() => disk.stat(`${candidate}/.`)));
    const location = locateBoard({ cwd: folder, root });
    if (location.found) return location;
  }
  return undefined;
}
