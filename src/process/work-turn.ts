// What a command learns from its environment about the `board work` loop that started it, if one did.

/** Who starts and waits for the gates of a run: the agent, or with `--gates` the loop. */
export type GateKeeper = "agent" | "loop";

export interface WorkTurn {
  gates: GateKeeper;
  /** The item that this turn is about. The loop starts other turns for everything else. */
  item: number | undefined;
}

export function currentWorkTurn(): WorkTurn | undefined {
  const { WARLOCK_WORK_GATES: gates, WARLOCK_ITEM: item } = process.env;
  return gates === "agent" || gates === "loop" ? { gates, item: Number(item) || undefined } : undefined;
}

export function variablesOf({ gates, item }: WorkTurn): NodeJS.ProcessEnv {
  return { WARLOCK_WORK_GATES: gates, WARLOCK_ITEM: item?.toString() };
}
