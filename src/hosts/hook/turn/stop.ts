import { holdsNote, offeredNote } from "../../../store/local/hook-files";
import type { Hook } from "../event";
import { becomeDriver, type ReadRuns } from "../own-runs";
import { isLeftToLoop } from "../session";
import { type Agenda, agendaOf, type Duty, listed } from "./duties";
import { becomeIdle, endIdleness } from "./idle";

const MOST_HOLDS_WITHOUT_PROGRESS = 3;

/** Why the agent should not end its turn, if there is a reason. Otherwise it goes idle, until a new duty wakes it. */
export function reasonToGoOn(hook: Hook, readRuns: ReadRuns): string | undefined {
  const { agent, event } = hook;
  if (event.wasInterrupted || isLeftToLoop(hook)) return undefined;

  const runs = readRuns(hook);
  const agenda = agendaOf(hook, runs);
  for (const run of agenda.driven) if (run.pause?.kind === "question") becomeDriver(hook, run);

  const due = event.awaitsSubagent || asksQuestion(event.lastMessage) ? [] : dueDuties(hook, agenda);
  if (due.length === 0 || !countHold(hook, due)) {
    becomeIdle(hook, agenda.duties, runs.live);
    return undefined;
  }

  endIdleness(hook);
  for (const run of agenda.driven) if (!run.pause) becomeDriver(hook, run);
  noteOffered(hook, agenda, due);
  const lines = due.map(({ text }) => text);
  return [`The next move on the board is yours, ${agent}:`, ...listed(lines, agent)].join("\n");
}

function dueDuties({ board, agent }: Hook, { duties, awaitsPersonSince }: Agenda): Duty[] {
  const offered = new Set(offeredNote(board, agent).read());
  // An agent that waits for a person may stop. Newer duties still count, or one forgotten ask would silence this hook.
  return duties.filter(
    ({ key, at }) => !offered.has(key) && (awaitsPersonSince === undefined || at > awaitsPersonSince),
  );
}

/** A ready item holds its agent only once, since the user may have other plans for the session. */
function noteOffered({ board, agent }: Hook, { duties }: Agenda, due: Duty[]): void {
  if (!due.some(({ kind }) => kind === "ready")) return;
  offeredNote(board, agent).write(duties.filter(({ kind }) => kind === "ready").map(({ key }) => key));
}

/** Whether the message ends in a question, or in a question and a list of choices. */
function asksQuestion(message: string): boolean {
  const lines = message.slice(-4000).trim().split("\n");
  const beforeChoices = lines.findLast((line) => !/^\s*(([-*•]|\w[.)])\s|$)/.test(line));
  return [lines.at(-1), beforeChoices].some((line = "") => /[?？؟][\s*_)"'”]*$/.test(line));
}

/** False once the session has been held too often for these same duties. Each session has its own count. */
function countHold({ board, agent, event }: Hook, due: Duty[]): boolean {
  const note = holdsNote(board, agent, event.session);
  const duties = due.map(({ key }) => key).join();
  const earlier = note.read();
  const count = earlier?.duties === duties ? earlier.count : 0;
  if (count >= MOST_HOLDS_WITHOUT_PROGRESS) return false;

  note.write({ duties, count: count + 1 });
  return true;
}
