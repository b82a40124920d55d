import type { Mail } from "../core/watch";

/** Tells the hooks inside a `watch --exec` command which mail it was started for, and that no person is there. */
export function batchVariables({ agent, messages }: Mail): Record<string, string> {
  return { WARLOCK_AGENT: agent, WARLOCK_BATCH: `${agent}/${messages.at(-1)?.number}` };
}

export function currentBatch(): { agent: string; highest: number } | undefined {
  const [, agent, highest] = process.env.WARLOCK_BATCH?.match(/^(.+)\/(\d+)$/) ?? [];
  return agent === undefined ? undefined : { agent, highest: Number(highest) };
}
