import type { JSONPath } from "jsonc-parser";
import { asList, asPayload, asText } from "../definitions/common";
import type { Host, Moment } from "../definitions/host";
import { WAITER_SECONDS } from "../hosts";
import type { JsonText } from "./json-text";

const TIMEOUT_SECONDS = 30;

/**
 * Ends the waiter's command line. It passes on exit code 2, which wakes Claude Code, and turns the 127 of a missing
 * `board` into 0. A POSIX shell finds the code in `${unset-$?}` and PowerShell in `$LASTEXITCODE`, and each takes the
 * other's variable for an empty one.
 */
// biome-ignore lint/suspicious/noTemplateCurlyInString: this is shell syntax
const EXIT_AS_BOARD_DID = "; exit $(($LASTEXITCODE + ${unset-$?} % 127))";

/** What any release has put after `board hook <host> --as <agent>`. A command that does more is the user's own. */
const OUR_ENDINGS = ["", "; exit 0", " || exit 0", " --wake", ` --wake${EXIT_AS_BOARD_DID}`];

interface InstalledHook {
  path: JSONPath;
  command: string;
}

/** Codex ties its approval to a hook's exact definition, so these should seldom change from release to release. */
export function addHooks(settings: JsonText, host: Host, agent: string | undefined): void {
  for (const [key, value] of Object.entries(host.hooks.header ?? {}))
    if (settings.get([key]) === undefined) settings.add([key], value);

  for (const [moment, event] of Object.entries(host.events) as [Moment, string][]) {
    const handlers = handlersFor(host, moment, agent);
    const tools = moment === "beforeTool" ? [...host.shellTools, ...host.editTools] : [];
    const installed = hooksOfEvent(settings, host, event);

    if (installed.length === handlers.length) {
      // In place, so that a time-out which the user changed stays.
      for (const [index, { path, command }] of installed.entries()) {
        const wanted = handlers[index]?.command;
        if (command !== wanted) settings.replace([...path, "command"], wanted);
      }
      if (installed.every(({ path }) => widenMatcher(settings, entryOf(settings, host, path), tools))) continue;
    }

    removeFromEvent(settings, host, event);
    const matcher = tools.length > 0 ? { matcher: tools.join("|") } : {};
    settings.add(
      ["hooks", event, -1],
      host.hooks.flat ? { ...handlers[0], ...matcher } : { ...matcher, hooks: handlers },
    );
  }
}

/** Whether one of our hooks has a command line that `addHooks` would replace. */
export function hasOutdatedHook(settings: JsonText, host: Host, agent: string | undefined): boolean {
  const current = handlersFor(host, "stop", agent).map(({ command }) => command);
  const installed = Object.values(host.events).flatMap((event) => hooksOfEvent(settings, host, event));
  return installed.some(({ command }) => !current.includes(command));
}

export function removeHooks(settings: JsonText, host: Host): void {
  const events = Object.values(host.events).filter((event) => hooksOfEvent(settings, host, event).length > 0);
  for (const event of events) {
    removeFromEvent(settings, host, event);
    settings.removeIfEmpty(["hooks", event]);
  }

  const { header = {} } = host.hooks;
  const onlyHeaderIsLeft = events.length > 0 && JSON.stringify(settings.get([])) === JSON.stringify(header);
  if (onlyHeaderIsLeft) for (const key of Object.keys(header)) settings.remove([key]);
}

function handlersFor({ name, hooks, wake }: Host, moment: Moment, agent: string | undefined): { command: string }[] {
  const command = `board hook ${name}${agent ? ` --as ${agent}` : ""}`;
  const handler = {
    ...(!hooks.flat && { type: "command" }),
    command: command + hooks.lineEnding,
    timeout: TIMEOUT_SECONDS * hooks.timeoutUnitsPerSecond,
    ...hooks.handlerKeys?.[moment],
  };
  if (moment !== "stop" || wake !== "exit-code") return [handler];

  const waiter = { command: `${command} --wake${EXIT_AS_BOARD_DID}`, timeout: WAITER_SECONDS + 60, asyncRewake: true };
  return [handler, { ...handler, ...waiter }];
}

/** Adds the tools that an earlier release did not know. False if the user's own hooks share that matcher. */
function widenMatcher(settings: JsonText, entry: JSONPath, tools: string[]): boolean {
  const isInSharedGroup = entry.length > 3;
  const path = [...entry.slice(0, 3), "matcher"];
  const matcher = asText(settings.get(path)) ?? "*";
  const missing = matcher === "*" ? [] : tools.filter((tool) => !matcher.split("|").includes(tool));
  if (missing.length === 0) return true;

  if (!isInSharedGroup) settings.replace(path, [matcher, ...missing].join("|"));
  return !isInSharedGroup;
}

function removeFromEvent(settings: JsonText, host: Host, event: string): void {
  for (const { path } of hooksOfEvent(settings, host, event).reverse()) settings.remove(entryOf(settings, host, path));
}

/** The group around a handler if it holds no other, and else the handler itself. */
function entryOf(settings: JsonText, host: Host, handler: JSONPath): JSONPath {
  const isAloneInGroup = !host.hooks.flat && asList(settings.get(handler.slice(0, -1))).length === 1;
  return isAloneInGroup ? handler.slice(0, -2) : handler;
}

function hooksOfEvent(settings: JsonText, host: Host, event: string): InstalledHook[] {
  const pathsIn = (list: JSONPath): JSONPath[] => asList(settings.get(list)).map((_, index) => [...list, index]);
  const entries = pathsIn(["hooks", event]);
  const handlers = host.hooks.flat ? entries : entries.flatMap((group) => pathsIn([...group, "hooks"]));

  return handlers.flatMap((path) => {
    const command = asText(asPayload(settings.get(path)).command) ?? "";
    const [, name, ending = ""] = command.match(/^board hook (\w+)(?: --as [a-z0-9-]+)?(.*)$/) ?? [];
    return name === host.name && [host.hooks.lineEnding, ...OUR_ENDINGS].includes(ending) ? [{ path, command }] : [];
  });
}
