import type { Board } from "../../store/locate/board";
import { asPayload, asText } from "../definitions/common";
import type { EventFacts, Host, Moment } from "../definitions/host";
import { resolveHostPath } from "../paths";

/** Starts all that a hook says, so that we know our own words when a host hands them back as a prompt. */
export const OUR_PREFIX = "[board]";

/** A host's event, in our terms. */
export interface HookEvent extends EventFacts {
  moment: Moment;
  /** The host's own name for the moment. */
  name: string;
  /** Where the agent or its tool is, as an absolute path. */
  cwd: string;
  /** A shell tool's command line. */
  command: string | undefined;
  /** What an edit tool changes, as absolute paths. */
  files: string[];
}

/** One event, with all that is needed to answer it. */
export interface Hook {
  host: Host;
  agent: string;
  board: Board;
  event: HookEvent;
}

/** A reply for the host, the text with which a waiter wakes its agent, or an error that could not be logged. */
export type HookAnswer = { reply: object } | { wakeUp: string } | { unlogged: string } | undefined;

/** `undefined` for an event that needs no answer from us. */
export function parseEvent(host: Host, json: string): HookEvent | undefined {
  if (json.trim() === "") throw new Error("No event came on stdin.");
  const payload = asPayload(JSON.parse(json));
  const name = asText(payload.hook_event_name);
  if (name === undefined) throw new Error("The event has no hook_event_name.");

  const moment = (Object.keys(host.events) as Moment[]).find((key) => host.events[key] === name);
  if (!moment || host.isAnotherHost?.(payload, process.env)) return undefined;

  const facts = host.read(payload);
  const cwd = resolveHostPath(resolveHostPath(".", facts.folder ?? "."), facts.toolFolder ?? ".");
  return {
    ...facts,
    moment,
    name,
    cwd,
    command: host.shellTools.includes(facts.tool) ? asText(facts.toolInput.command) : undefined,
    files: host.editTools.includes(facts.tool) ? facts.editedFiles.map((file) => resolveHostPath(cwd, file)) : [],
  };
}

export function replyOf({ host, event }: Hook, form: keyof Host["reply"], text: string | undefined): HookAnswer {
  return text === undefined ? undefined : { reply: host.reply[form](`${OUR_PREFIX} ${text}`, event.name) };
}

/** The item that the agent's own `take`, `submit` or `run` call is about: its id, "implied" if it names none. */
export function itemOfRunCall({ command = "", tool, toolInput }: HookEvent): number | "implied" | undefined {
  if (/board_+(take|submit|run)$|^MCP:(take|submit|run)$/.test(tool)) return Number(toolInput.id) || "implied";
  const call = command.match(
    /\bboard(?: +-\S+)* +(?:take|submit|run +(?:start|next|done|wait|ask|land))\b(?: +#?(\d+))?/,
  );
  return call ? Number(call[1]) || "implied" : undefined;
}
