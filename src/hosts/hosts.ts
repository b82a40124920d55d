import { CLAUDE } from "./definitions/claude";
import { CODEX } from "./definitions/codex";
import { CURSOR } from "./definitions/cursor";
import { GEMINI } from "./definitions/gemini";
import type { Host } from "./definitions/host";

export const HOSTS: Host[] = [CLAUDE, CODEX, GEMINI, CURSOR];

export const HOST_NAMES: string[] = HOSTS.map(({ name }) => name);

/** How long a waiter stays ready to wake an idle agent. */
export const WAITER_SECONDS = 3600;

export function findHost(name: string | undefined): Host | undefined {
  return HOSTS.find((host) => host.name === name);
}
