import { type Host, type Moment, WAITER_SECONDS } from "../hosts";
import type { JsonText } from "./json-text";

const TIMEOUT_SECONDS = 30;

interface Handler {
  command?: unknown;
  hooks?: unknown;
}

/** Codex ties its approval to a hook's exact definition, so these should stay the same from release to release. */
export function addHooks(settings: JsonText, host: Host, agent: string | undefined): void {
  for (const [key, value] of Object.entries(host.hooks.header ?? {}))
    if (settings.get([key]) === undefined) settings.add([key], value);
  for (const [moment, event] of Object.entries(host.events) as [Moment, string][]) {
    const handlers = handlersFor(host, moment, agent);
    // Only the commands are compared, so that a time-out which the user changed stays.
    const installed = findOurs(settings, host, event).map(({ command }) => command);
    if (installed.join() === handlers.map(({ command }) => command).join()) continue;
    removeFromEvent(settings, host, event);
    const matcher = moment === "tool" ? { matcher: [...host.shellTools, ...host.editTools].join("|") } : {};
    settings.add(
      ["hooks", event, -1],
      host.hooks.flat ? { ...handlers[0], ...matcher } : { ...matcher, hooks: handlers },
    );
  }
}

export function removeHooks(settings: JsonText, host: Host): void {
  const events = Object.values(host.events).filter((event) => findOurs(settings, host, event).length > 0);
  for (const event of events) {
    removeFromEvent(settings, host, event);
    settings.prune(["hooks", event]);
  }
  const { header = {} } = host.hooks;
  if (events.length === 0 || JSON.stringify(settings.get([])) !== JSON.stringify(header)) return;
  for (const key of Object.keys(header)) settings.remove([key]);
  settings.prune([]);
}

function handlersFor({ name, hooks, wake }: Host, moment: Moment, agent: string | undefined): Handler[] {
  const command = `board hook ${name}${agent ? ` --as ${agent}` : ""}`;
  const handler = {
    ...(!hooks.flat && { type: "command" }),
    command: command + hooks.orCarryOn,
    timeout: TIMEOUT_SECONDS * hooks.timeoutUnitsPerSecond,
    ...hooks.handlerKeys?.[moment],
  };
  if (moment !== "stop" || wake !== "exit-code") return [handler];
  const waiter = { ...handler, command: `${command} --wake`, timeout: WAITER_SECONDS + 60, asyncRewake: true };
  return [handler, waiter];
}

function removeFromEvent(settings: JsonText, host: Host, event: string): void {
  for (const { path } of findOurs(settings, host, event).reverse()) {
    const isAloneInGroup = !host.hooks.flat && listOf(settings.get(path.slice(0, -1))).length === 1;
    settings.remove(isAloneInGroup ? path.slice(0, -2) : path);
  }
}

function findOurs(settings: JsonText, host: Host, event: string): { path: (string | number)[]; command: unknown }[] {
  const at = (path: (string | number)[]): { path: (string | number)[]; command: unknown }[] =>
    listOf(settings.get(path)).map((handler, index) => ({ path: [...path, index], command: handler?.command }));
  const entries = at(["hooks", event]);
  const handlers = host.hooks.flat ? entries : entries.flatMap(({ path }) => at([...path, "hooks"]));
  // A command that does more than call us is the user's.
  const ours = new RegExp(`^board hook ${host.name}( --as [a-z0-9-]+)?( --wake| \\|\\| exit 0|; exit 0)?$`);
  return handlers.filter(({ command }) => ours.test(String(command)));
}

function listOf(value: unknown): (Handler | null)[] {
  return Array.isArray(value) ? value : [];
}
