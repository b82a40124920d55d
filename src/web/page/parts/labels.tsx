import type { VNode } from "preact";
import type { BoardState } from "../../../store/items/item-format";
import type { Card } from "../../views/card";
import type { RunPhase } from "../../views/run";
import { revision } from "../data/connection";
import { useSignal } from "../data/signal";
import { Icon } from "./icon";

export const HUMAN = "human";

export const STATE_NAMES: Record<BoardState, string> = {
  todo: "To do",
  "in-progress": "In progress",
  "ready-for-review": "Ready for review",
  "changes-requested": "Changes requested",
  approved: "Approved",
  blocked: "Blocked",
};

const PHASE_NAMES: Record<RunPhase, string> = {
  agent: "with the agent",
  running: "running",
  unstarted: "not started",
  "in-review": "waits for its reviewer",
  "base-fix": "waits for a fix of the base",
  waiting: "waits for you",
  blocked: "blocked",
  shipped: "shipped",
  done: "done",
  reset: "reset",
};

const HUES = [45, 165, 255, 330, 205, 95, 295, 15];

/** A closed item is stored as blocked. */
export function State({ state, isClosed }: { state: BoardState; isClosed?: boolean | undefined }): VNode {
  return (
    <span class="state" data-state={isClosed ? "closed" : state}>
      {isClosed ? "Closed" : STATE_NAMES[state]}
    </span>
  );
}

/** Where a run stands. `step` is left out once it has ended. */
export function RunTag({ step, phase, reviewer }: { step?: string; phase: RunPhase; reviewer: string | null }): VNode {
  const shown = phase === "in-review" && (reviewer ?? HUMAN) === HUMAN ? "waiting" : phase;
  return (
    <span class="tag" data-run={shown}>
      <Icon name="run" />
      {step && `${step} · `}
      {shown === "in-review" ? `waits for ${reviewer}` : PHASE_NAMES[shown]}
    </span>
  );
}

export function Landing({ landing }: Pick<Card, "landing">): VNode | null {
  if (!landing) return null;
  return (
    <span class={landing.isLanded ? "tag passed" : "tag urgent"}>
      <Icon name="commit" />
      {landing.words}
    </span>
  );
}

export function Priority({ priority = "normal" }: { priority: string | undefined }): VNode | null {
  if (priority === "normal") return null;
  return (
    <span class="tag" data-priority={priority}>
      {priority}
      <span class="unseen"> priority</span>
    </span>
  );
}

export function Avatar({ name }: { name: string | null }): VNode {
  const hash = [...(name ?? "")].reduce((sum, letter) => (sum * 115 + letter.charCodeAt(0)) % 997, 0);
  const style = { "--hue": HUES[hash % HUES.length], "--chroma": name && name !== HUMAN ? 1 : 0 };
  return <span class="avatar" style={style} data-initial={name?.[0] ?? "?"} aria-hidden="true" />;
}

export function Agent({ name }: { name: string | null }): VNode {
  return (
    <span class="agent">
      <Avatar name={name} />
      <span>{name || "someone"}</span>
    </span>
  );
}

export function Age({ at }: { at: string }): VNode | null {
  useSignal(revision);
  const minutes = Math.floor((Date.now() - Date.parse(at)) / 60_000);
  if (Number.isNaN(minutes)) return null;
  const [hours, days] = [Math.floor(minutes / 60), Math.floor(minutes / 1440)];
  return (
    <time dateTime={at} title={new Date(at).toString()}>
      {minutes < 1 ? "now" : hours < 1 ? `${minutes}m` : days < 2 ? `${hours}h` : `${days}d`}
    </time>
  );
}

export function Commit({ id }: { id: string | undefined }): VNode | null {
  if (!id) return null;
  return (
    <span class="tag commit" title={`Commit ${id}`}>
      <Icon name="commit" />
      {id.slice(0, 7)}
    </span>
  );
}

export function ItemLink({ id, title }: { id: number; title?: string }): VNode {
  return (
    <a class="item-link" href={`/items/${id}`}>
      <span class="id">#{id}</span> {title}
    </a>
  );
}
