import { ErrorCode, hasCode, messageOf } from "../../errors";
import { answerRun, approveRun, type Decision, decisionsFor, rejectRun, retryRun } from "../../runs/operations/person";
import { type RunView, readLiveRuns } from "../../runs/operations/view";
import { logHookError, questionOf } from "../../store/local/hook-files";
import { HOST_MARKERS } from "../agent-shell";
import type { Hook } from "./answer";
import { OUR_MARK } from "./event";
import { ownRuns } from "./own-runs";

/** Nothing may follow `approve`: a condition after it would be dropped unheard. */
const DECISION =
  /^(?:(?<word>approve|retry)(?:\s+#?(?<id>\d+))?|reject(?:\s+#?(?<rejected>\d+))?\s*:\s*(?<why>\S.*))$/is;
/** Hosts wrap what no person typed in a tag: subagents' reports, other sessions' messages, hooks' replies. */
const NOT_AN_ANSWER = /^(<[a-z]+[-_][a-z_-]+[\s>]|\/[\w:-]+(\s|$))/i;
const NOUNS = { approve: "approval", reject: "rejection", retry: "retry", answer: "answer" };

/** Acts on what the person typed, and says what came of it. */
export function actOnPrompt(hook: Hook): string | undefined {
  const { board, event } = hook;
  // Gemini puts the start hook's text in front of a headless prompt.
  const prompt = event.prompt.replace(/^\s*<hook_context>.*?<\/hook_context>/s, "").trim();
  if (!isPersonsSession(hook) || !prompt || NOT_AN_ANSWER.test(prompt) || prompt.includes(OUR_MARK)) return undefined;
  const runs = ownRuns(hook, readLiveRuns(board));
  const open = (decision: Decision): RunView[] => runs.filter((run) => decisionsFor(run).includes(decision));
  const { word, rejected, id = rejected, why } = prompt.match(DECISION)?.groups ?? {};
  const decision = (why ? "reject" : word?.toLowerCase()) as Decision | undefined;
  if (decision) {
    const [run, ...others] = open(decision).filter(({ item }) => id === undefined || item === Number(id));
    if (run && others.length > 0)
      return `Nothing was done, since several runs wait. The user can add the item's id, as in "${decision} ${run.item}${why ? ": <why>" : ""}".`;
    if (run) return carryOut(hook, decision, run.item, why ?? "");
    if (id !== undefined)
      return runs.length > 0 ? `Nothing was done: no run of yours on item ${id} waits for that.` : undefined;
  }
  if (open("answer").length > 0) return takeAnswer(hook, prompt, open("answer"));
  if (!/^(approve|reject|retry)\b/i.test(prompt) || !runs.some(({ pause }) => pause)) return undefined;
  return 'The run still waits. It takes only a whole message of "approve", "reject: <why>" or "retry", where that applies.';
}

/** The stop hook notes the session that asked, so that a prompt in another one is not taken for the answer. */
export function noteQuestions(hook: Hook): void {
  const { board, agent, event } = hook;
  for (const { item, assignee, pause, ask } of readLiveRuns(board)) {
    if (assignee !== agent || pause?.kind !== "question" || !ask) continue;
    const memo = questionOf(board, item);
    if (memo.read()?.at !== ask.at) memo.write({ at: ask.at, session: event.session });
  }
}

/** A client that an agent started from its shell has that shell's marker, and its prompt is the agent's. */
function isPersonsSession({ host, event, isUnattended }: Hook): boolean {
  const markers = Object.entries(HOST_MARKERS).flatMap(([name, variables]) =>
    name !== host.name || !host.ambiguousClients ? [...variables] : [],
  );
  return !isUnattended && !event.subagent && !markers.some((variable) => process.env[variable]);
}

function takeAnswer(hook: Hook, prompt: string, asking: RunView[]): string {
  const askedHere = asking.filter(({ item, ask }) => {
    const noted = questionOf(hook.board, item).read();
    return !noted || noted.at !== ask?.at || noted.session === hook.event.session;
  });
  const only = askedHere.length === 1 ? askedHere[0] : undefined;
  // Where no id is needed, "1 is better" is all answer.
  const [, id, rest = ""] = prompt.match(only ? /^#(\d+):?\s+(.+)$/s : /^#?(\d+):?\s+(.+)$/s) ?? [];
  const named = asking.find(({ item }) => item === Number(id));
  if (named) return carryOut(hook, "answer", named.item, rest);
  if (only) return carryOut(hook, "answer", only.item, prompt);
  const ids = asking.map(({ item }) => `#${item}`).join(" or ");
  return `This message was not taken as the answer to a run's question. To answer, the user starts a message with ${ids}.`;
}

function carryOut({ board }: Hook, decision: Decision, id: number, text: string): string {
  // A hook runs outside the sandbox, so the agent's next `wait` starts the gates.
  const caller = { isPerson: true };
  try {
    if (decision === "approve") approveRun(board, { id }, caller);
    else if (decision === "retry") retryRun(board, { id }, caller);
    else if (decision === "reject") rejectRun(board, { id, why: text }, caller);
    else answerRun(board, { id, answer: text }, caller);
    return `The user's ${NOUNS[decision]} is recorded for item ${id}. The run goes on with: board run next ${id}`;
  } catch (error) {
    // A refusal can quote an agent, so it is not passed on.
    if (!hasCode(error, ErrorCode.runRefused)) logHookError(board, JSON.stringify(messageOf(error)));
    // Typed again, any other decision could land on code or a question that the person has not seen.
    const advice = decision === "retry" ? `retry ${id}\` shows why` : `next ${id}\` shows what the run waits for now`;
    return `The user's ${NOUNS[decision]} for item ${id} was refused. In their terminal, \`board run ${advice}.`;
  }
}
