import { raiseCursor } from "../core/operations/cursor";
import { editItem } from "../core/operations/edit";
import { moveItem } from "../core/operations/move";
import { sendMessage } from "../core/operations/send";
import { isClosed, latestMove } from "../core/rules/history";
import { hasLiveRun } from "../core/rules/run-rules";
import { HUMAN } from "../core/rules/states";
import { blockRun } from "../runs/operations/person";
import { findItem } from "../store/items/item-files";
import type { BoardItem } from "../store/items/item-format";
import { readBoard } from "../store/journal/snapshot";
import type { Board } from "../store/locate/board";
import { asAgentName } from "../store/mail/inbox-files";
import type { Job, Take } from "./jobs";
import { describeJob } from "./prompt";
import { tellPerson } from "./turn";

/**
 * Takes work away from an agent that gets nowhere with it, and tells the person why. Each case changes the board,
 * so the work stays aside when the loop is started again.
 */
export function setAside(board: Board, agent: string, job: Job | Take, why: string): void {
  const subject = `Set aside: ${describeJob(job)}`;
  switch (job.kind) {
    case "mail": {
      const numbers = job.messages.map(({ number }) => number);
      const again = `board watch ${agent} --since ${Math.min(...numbers) - 1}`;
      tellPerson(board, agent, subject, `${why}\n\nThat mail now counts as read. See it with:\n\n    ${again}`);
      raiseCursor(board, agent, Math.max(...numbers));
      return;
    }
    case "ask": {
      // As a reply, which closes the ask, so that whoever asked stops waiting.
      const { from, number } = job.ask;
      const body = `${why}\n\nSee the question with:\n\n    board log --thread ${agent}/${number}`;
      sendMessage(board, {
        to: [HUMAN, asAgentName(from) ?? HUMAN],
        from: agent,
        subject,
        body,
        re: [number],
        force: true,
      });
      return;
    }
    case "review":
      editItem(board, { id: job.item.id, reviewer: HUMAN, by: agent, note: why });
      return;
    default:
      blockItem(board, agent, job.item, why);
  }
}

function blockItem(board: Board, agent: string, item: BoardItem, why: string): void {
  const { id } = item;
  if (hasLiveRun(item)) return void blockRun(board, { id, reason: why, by: agent });

  moveItem(board, { id, state: "blocked", by: agent, note: why });
  tellIfBlocked(board, agent, id);
}

/** A move sends no mail, so without this the person's notifier would miss an item that its agent has blocked. */
export function tellIfBlocked(board: Board, agent: string, id: number): void {
  const snapshot = readBoard(board);
  const item = snapshot.tolerating(() => findItem(snapshot, id));
  const move = item && latestMove(item);
  if (item?.state !== "blocked" || isClosed(item) || move?.by !== agent) return;

  const again = `Once the cause is cleared, put it back with:\n\n    board status ${id} todo --by ${HUMAN}`;
  tellPerson(board, agent, `Item ${id} is blocked`, [move.note, again].filter(Boolean).join("\n\n"), { item: id });
}
