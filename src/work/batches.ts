import { counted } from "../core/counted";
import { successEnvelope } from "../core/envelope";
import { type Delivery, type Mail, waitForMail } from "../core/operations/watch";
import { timedOut, WarlockError } from "../errors";
import { waitMs } from "../process/wait-ms";
import { type Holder, Lease } from "../store/local/lease";
import { type Board, readBoardFile } from "../store/locate/board";
import { cursorStandIn, removeStandIns } from "../store/mail/batch";
import { Alarm } from "./alarm";
import { Setbacks } from "./setbacks";
import { type AgentCommand, markReadUpTo, runTurn, type TurnEnd, tellPerson } from "./turn";

// `watch --exec`: an agent's command gets batches of mail on its stdin.

const LEASE_POLL_MS = 100;

/**
 * Calls `watch` once no other loop handles this agent's mail, with what is left of `timeoutMs`.
 * `onWait` hears which process it waits for.
 */
export async function withInbox<T>(
  board: Board,
  agent: string,
  timeoutMs: number,
  onWait: (holder: Holder) => void,
  watch: (leftMs: number, lease?: Lease) => Promise<T>,
): Promise<T> {
  // Part of a command whose loop holds the lease, so it would wait for itself.
  if (cursorStandIn(board, agent)) return watch(timeoutMs);

  const start = performance.now();
  let leftMs = timeoutMs;
  let lease = Lease.take(board, agent);
  if (!(lease instanceof Lease) && leftMs > 0) onWait(lease);
  while (!(lease instanceof Lease)) {
    if (leftMs <= 0) throw timedOut(`Process ${lease.pid} is handling the mail of ${agent}.`);
    await waitMs(Math.min(LEASE_POLL_MS, leftMs));
    leftMs = Math.max(0, timeoutMs - (performance.now() - start));
    lease = Lease.take(board, agent);
  }

  try {
    removeStandIns(board, agent);
    return await watch(leftMs, lease);
  } finally {
    lease.release();
  }
}

/** Runs the command on a batch once. Unless it exits 0, this throws and the mail stays unread. */
export async function handleOnce(board: Board, command: AgentCommand, { mail, markRead }: Delivery): Promise<void> {
  const { failure, read } = await runOn(board, command, mail);
  if (failure) throw new WarlockError(null, stillUnread(mail, failure));
  markRead();
  if (read > lastOf(mail)) markReadUpTo(board, mail.agent, read);
}

/**
 * Runs the command on a batch until it exits 0, and gives each batch that it handled. Once the failure has lasted,
 * later mail is tried too, which shows whether the fault lies in the batch. The cursor moves when all is settled.
 */
export async function* handleUntilSettled(
  board: Board,
  command: AgentCommand & { limit?: number | undefined },
  first: Delivery,
  warn: (fact: string) => void,
): AsyncGenerator<Mail> {
  const { agent, limit } = command;
  const onLastingFailure = (failure: string): void =>
    alarm.raise(
      `The command of \`board watch ${agent} --follow --exec\` ${failure}. The mail stays unread, and the watcher goes on trying. Its stderr has the command's output.`,
    );
  const alarm = new Alarm(board, agent, `The command of ${agent} keeps failing`);
  const setbacks = new Setbacks(onLastingFailure, () => alarm.clear());
  const keyed = ({ mail }: Delivery): { key: string; mail: Mail } => ({ key: String(lastOf(mail)), mail });
  let open = [keyed(first)];
  let newest = first;
  let read = 0;

  for (let batch = setbacks.choose(open); batch; batch = setbacks.choose(open)) {
    const { key, mail } = batch;
    const end = await runOn(board, command, mail);
    setbacks.record(key, end.failure);
    const reason = setbacks.reasonToSetAside(key);
    if (reason) setAside(board, mail, reason, warn);
    else if (end.failure)
      warn(`${stillUnread(mail, end.failure)} Trying again in ${Math.round(setbacks.restMs() / 1000)} s.`);
    else read = Math.max(read, end.read);

    if (reason || !end.failure) open = open.filter((other) => other !== batch);
    if (open.length === 0) {
      newest.markRead();
      if (read > lastOf(newest.mail)) markReadUpTo(board, agent, read);
    }
    if (!end.failure) yield mail;
    if (open.length === 0) return;

    await waitMs(setbacks.restMs());
    // Ends the loop if the board has been deleted.
    readBoardFile(board);
    const since = Math.max(read, lastOf(newest.mail));
    const later =
      setbacks.hasLasted() && (await waitForMail(board, { agent, since, limit, timeoutMs: 0 }).catch(() => undefined));
    if (!later) continue;
    newest = later;
    open.push(keyed(later));
  }
}

export function describeBatch({ agent, messages }: Mail): string {
  return `${counted(messages.length, "message")} to ${agent}`;
}

function runOn(board: Board, command: AgentCommand, mail: Mail): Promise<TurnEnd> {
  const input = `${JSON.stringify(successEnvelope({ timedOut: false, ...mail }))}\n`;
  return runTurn(board, command, { cwd: board.cwd, input, batch: [mail.messages[0]?.number ?? 1, lastOf(mail)] });
}

function setAside(board: Board, mail: Mail, reason: string, warn: (fact: string) => void): void {
  const { agent, messages } = mail;
  const why = `The command of ${agent} ${reason}.`;
  const again = `board watch ${agent} --since ${(messages[0]?.number ?? 1) - 1} --limit ${messages.length}`;
  warn(`${why} Its batch (${describeBatch(mail)}) is set aside.`);
  tellPerson(
    board,
    agent,
    `Set aside: ${describeBatch(mail)}`,
    `${why} That mail now counts as read. See it with:\n\n    ${again}`,
  );
}

function stillUnread(mail: Mail, failure: string): string {
  return `The command ${failure}, so its batch (${describeBatch(mail)}) is still unread.`;
}

function lastOf({ messages }: Mail): number {
  return messages.at(-1)?.number ?? 0;
}
