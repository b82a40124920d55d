import { holdsOf, restOf } from "../../store/local/hook-files";
import type { Hook } from "./answer";
import { agendaOf, type Duty, listed } from "./duties";
import { startWaiter } from "./waiter";

const MOST_HOLDS_WITHOUT_PROGRESS = 3;

/** Why the agent should go on, if it should. Otherwise it rests, and only duties that come later wake it. */
export function reasonToGoOn(hook: Hook): string | undefined {
  const { board, agent, event } = hook;
  if (event.interrupted) return undefined;
  const { duties, awaitsPersonSince } = agendaOf(hook);
  // What came after the question still counts, or one forgotten ask would silence this hook for good.
  const due = duties.filter(({ at }) => awaitsPersonSince === undefined || at > awaitsPersonSince);
  if (due.length > 0 && !event.awaitsSubagent && !asksQuestion(event.lastMessage) && countHold(hook, due)) {
    endRest(hook);
    return [
      `The next move on the board is yours, ${agent}:`,
      ...listed(
        due.map(({ text }) => text),
        agent,
      ),
    ].join("\n");
  }
  if (hook.isUnattended || !hook.host.wake) return undefined;
  restOf(board, agent).write({ session: event.session, duties: duties.map(({ key }) => key) });
  startWaiter(hook);
  return undefined;
}

/** A session that has ended needs no wake-up, nor does a busy one: it meets its work when it next stops. */
export function endRest({ board, agent, event }: Hook): void {
  const rest = restOf(board, agent);
  if (rest.read()?.session === event.session) rest.remove();
}

/** Also a question that is followed by its choices. */
function asksQuestion(message: string): boolean {
  const lines = message.slice(-4000).trim().split("\n");
  const endsInQuestion = (line = ""): boolean => /[?？؟][\s*_)"'”]*$/.test(line);
  return (
    endsInQuestion(lines.at(-1)) || endsInQuestion(lines.findLast((line) => !/^\s*(([-*•]|\w[.)])\s|$)/.test(line)))
  );
}

/** Counted by session, since two sessions of one name would otherwise reset each other's count for ever. */
function countHold({ board, agent, event }: Hook, due: Duty[]): boolean {
  const memo = holdsOf(board, agent);
  const duties = due.map(({ key }) => key);
  const earlier = memo.read();
  const sessions = earlier?.duties.join() === duties.join() ? earlier.sessions : [];
  if (sessions.filter((session) => session === event.session).length >= MOST_HOLDS_WITHOUT_PROGRESS) return false;
  memo.write({ duties, sessions: [...sessions, event.session].slice(-100) });
  return true;
}
