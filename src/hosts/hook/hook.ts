import path from "node:path";
import { messageOf } from "../../errors";
import { bestEffort, disk } from "../../store/disk/disk";
import { foldersUpFrom } from "../../store/locate/checkout";
import { type Location, locateBoard } from "../../store/locate/locate";
import { mayHaveLiveRun } from "../../store/runs/live-runs";
import type { Host } from "../hosts";
import { type HookEvent, parseEvent } from "./event";

// This file runs before every tool call of every agent. Only when there may be something to say does it load the policy.

export type Policy = typeof import("./answer");

export interface HookCall {
  host: Host;
  agent: string;
  root: string | undefined;
  /** This process is the agent's waiter. */
  wake: boolean;
  /** The host's event, as JSON. */
  readEvent(): string;
}

/** A reply for the host, or for a waiter the text that wakes the agent. */
export type HookAnswer = { reply: object } | { wakeUp: string } | { unlogged: string } | undefined;

/** Never throws: whatever goes wrong here, the host carries on. */
export async function runHook(call: HookCall, loadPolicy: (use: string) => Policy): Promise<HookAnswer> {
  let location: Location | undefined;
  try {
    const event = parseEvent(call.host, call.readEvent());
    // In a run's setup, check or `review.command`, an agent client is no agent of the board.
    if (process.env.WARLOCK_ITEM) return undefined;
    location = event && findBoard(event, call.root);
    if (!event || !location) return undefined;
    const needsRun = event.moment === "tool" || event.moment === "subagent";
    if (needsRun && !mayHaveLiveRun(location.project)) return undefined;
    return await loadPolicy(event.moment).answer(call, event, location);
  } catch (error) {
    const entry = `${call.host.name} as ${call.agent}: ${JSON.stringify(messageOf(error))}`;
    try {
      location ??= locateBoard({ root: call.root });
      if (location.found) loadPolicy("error").logError(location, entry);
      return undefined;
    } catch {
      return { unlogged: entry };
    }
  }
}

/** An agent that has left the project can still edit files in it. */
function findBoard({ cwd, files }: HookEvent, root: string | undefined): Location | undefined {
  for (const place of [cwd, ...files.map((file) => path.dirname(file))]) {
    const folder = foldersUpFrom(place).find((candidate) => bestEffort(() => disk.stat(`${candidate}/.`)));
    const location = locateBoard({ cwd: folder, root });
    if (location.found) return location;
  }
  return undefined;
}
