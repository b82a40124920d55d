import { notAllowed } from "../../errors";
import { findItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { asAgentName, type BoardMessage } from "../../store/mail/inbox-files";
import { type Caller, requirePerson } from "../caller";
import { isClosed, latestOffer, workerOf } from "./history";
import type { Move } from "./move-rules";
import { HUMAN, isBoardVerdict } from "./states";

// What a live run changes about the rules. Core knows of a run only by the `run` key that it keeps on its item.

/** Nothing is left to do: it is closed, or approved and any run of it has ended. */
export function isFinished(item: BoardItem): boolean {
  return isClosed(item) || (item.state === "approved" && !item.run);
}

export function hasLiveRun(item: BoardItem): boolean {
  return item.run !== undefined;
}

/** Who gives the verdict. Nobody does where `review.command` reviews. */
export function reviewerOf({ reviewer, run }: BoardItem): string | undefined {
  return run?.byProgram ? undefined : (asAgentName(reviewer) ?? HUMAN);
}

/** Whose move it is in a live run, outside its review, and the command without `board`. */
export function nextMoveInRun(item: BoardItem): [agent: string | null, command: string] | undefined {
  const { id, state, run } = item;
  if (!run) return undefined;
  // It waits for another run's repair of the base, and goes on by itself.
  if (run.pause === "base-fix") return [null, ""];
  if (run.status === "waiting" || run.status === "blocked") return [HUMAN, `run next ${id}`];
  if (state === "ready-for-review" && !run.byProgram) return undefined;
  return [workerOf(item), `run ${run.status === "agent" || isBoardVerdict(state) ? "next" : "wait"} ${id}`];
}

export function checkRunAllowsMove({ id, reviewer, run }: BoardItem, move: Move): void {
  if (!run) return;
  const seeRun = `See \`board run next ${id}\`.`;
  if (!(move.comesWithMessage && move.by === (reviewer ?? HUMAN) && !move.force)) {
    throw notAllowed(
      `Item ${id} has a live run, which moves it. From outside, only a verdict that ${reviewer ?? HUMAN} sends, unforced, counts.`,
      seeRun,
    );
  }
  if (run.byProgram && move.to === "approved")
    throw notAllowed(`The project's review.command reviews item ${id}, and nobody approves in its place.`, seeRun);
  if (run.superseded && move.commit === undefined) {
    throw notAllowed(
      `Item ${id} was sent for review again before you answered, so say which request you mean.`,
      "Add --re <its number> or --commit <the commit you reviewed>.",
    );
  }
}

/** `item` has the edit's values already. */
export function checkRunAllowsEdit({ id, assignee, reviewer, run }: BoardItem, changed: string[]): void {
  if (!run) return;
  // Choosing one's own reviewer would be a way past the review. Handing it to the person is not.
  const fixed = changed.find((field) => (field === "reviewer" && reviewer !== HUMAN) || field === "flow");
  if (fixed) {
    throw notAllowed(
      `Item ${id} has a live run, so its ${fixed} stays.`,
      `${fixed === "reviewer" ? "--reviewer human hands the review to the person. " : ""}A person can end the run with \`board run reset ${id}\`.`,
    );
  }
  if (changed.includes("assignee") && (assignee === null || assignee === reviewer))
    throw notAllowed(`Item ${id} has a live run, so it needs an assignee other than its reviewer.`);
}

/** Names are self-declared, but an agent must not get past its own review or its run's question by signing as `human`. */
export function checkSpeaksForPerson(item: BoardItem, sender: string, caller: Caller, deed: string): void {
  if ((item.run || latestOffer(item)?.requested) && sender === HUMAN && caller.agentSign) requirePerson(caller, deed);
}

/** Closing a run's question gives the move back to its agent at once. The run reads the answer at its next command. */
export function closeRunQuestions(change: Change, closed: BoardMessage[], sender: string, caller: Caller): void {
  for (const { to, number, item: id } of closed) {
    const item = to === HUMAN && id !== null ? findItem(change, id) : undefined;
    if (item?.run?.question !== number) continue;
    checkSpeaksForPerson(item, sender, caller, "Answering a run's question");
    writeItem(change, {
      ...item,
      run: { ...item.run, status: "agent", question: undefined, pause: undefined, reason: undefined },
    });
  }
}
