import type { Caller } from "../../core/caller";
import { HUMAN } from "../../core/rules/states";
import { ErrorCode, hasCode, messageOf } from "../../errors";
import type { Decision } from "../../runs/engine/decisions";
import { answerRun, approveRun, rejectRun, retryRun } from "../../runs/operations/person";
import type { RunView } from "../../runs/operations/view";
import { logHookError } from "../../store/local/hook-errors";
import { passedOverNote, scheduledNote } from "../../store/local/hook-files";
import { type Hook, OUR_PREFIX } from "./event";
import { awaitsPerson, awaitsReviewer, readRuns } from "./own-runs";
import { isPlainAnswer } from "./plain-answer";
import { wasScheduled } from "./scheduled";
import { callerOfPrompt, isDrivenElsewhere } from "./session";

/** A whole message: "approve", "retry 3", "reject: too big", "answer 3: the first", or "#3 the first". */
const DECISION_FORMS = [
  // Nothing may follow `approve`, or a condition after it would be dropped unheard.
  /^(?<word>approve|retry)(?:\s+#?(?<id>\d+))?$/i,
  /^(?<word>reject|answer)(?:\s+#?(?<id>\d+))?\s*:\s*(?<text>\S.*)$/is,
  /^#(?<id>\d+):?\s+(?<text>\S.*)$/s,
];
/** A slash command, or a tag: hosts put one around subagents' reports, other sessions' messages and hooks' replies. */
const NOT_TYPED_TO_THE_AGENT = /^(<[a-z]+[-_][a-z_-]+[\s>]|\/[\w:-]+(\s|$))/i;
const NOUNS = { approve: "approval", reject: "rejection", retry: "retry", answer: "answer" };

interface Typed {
  decision: Decision;
  id: number | undefined;
  text: string;
}

/** Acts on what the person typed, and says what came of it. */
export function actOnPrompt(hook: Hook): string | undefined {
  const prompt = hook.event.prompt.trim();
  if (!prompt || NOT_TYPED_TO_THE_AGENT.test(prompt) || prompt.includes(OUR_PREFIX)) return undefined;
  const caller = callerOfPrompt(hook);
  const runs = caller.isPerson ? readRuns(hook).own : [];
  if (runs.length === 0) return undefined;

  const typed = parseDecision(prompt);
  if (wasScheduled(hook, prompt))
    return (
      typed &&
      "This is the text of a scheduled prompt, so it decided nothing. The user can decide with `board run` in their own terminal."
    );

  const waitingFor = (decision: Decision): RunView[] => runs.filter((run) => run.decisions.includes(decision));
  const named = runs.filter(({ item }) => item === (typed?.id ?? item));
  const toReview = named.find((run) => awaitsReviewer(run) && (run.reviewer ?? HUMAN) === HUMAN);
  const isDecision = typed && named.some((run) => run.decisions.includes(typed.decision));
  if (toReview && !isDecision && /^(approve|reject)/i.test(prompt)) return whereToGiveVerdict(hook, toReview);

  const outcome = typed && decide(hook, caller, typed, waitingFor(typed.decision));
  if (outcome) return outcome;
  if (waitingFor("answer").length > 0) return takePlainAnswer(hook, caller, prompt, waitingFor("answer"));

  const waiting = runs.filter((run) => awaitsPerson(run) && !isDrivenElsewhere(hook, run));
  if (waiting.length === 0 || !/^(approve|reject|retry)\b/i.test(prompt)) return undefined;
  return 'The run still waits. It takes only a whole message of "approve", "reject: <why>" or "retry", where that applies.';
}

function whereToGiveVerdict({ agent }: Hook, { item, assignee }: RunView): string {
  const send = `board send ${assignee ?? agent} "<why>" --from ${HUMAN} --item ${item} --verdict approved`;
  return `Nothing was recorded: item ${item} waits for the user's review, which cannot be given in this chat. Tell them to give the verdict on the page (\`board serve\`), or in their own terminal: ${send} (or changes-requested)`;
}

function parseDecision(prompt: string): Typed | undefined {
  const groups = DECISION_FORMS.map((form) => prompt.match(form)?.groups).find(Boolean);
  if (!groups) return undefined;
  const { word = "answer", id, text = "" } = groups;
  return { decision: word.toLowerCase() as Decision, id: id === undefined ? undefined : Number(id), text };
}

/** `waiting` are the agent's runs that wait for this kind of decision. */
function decide(hook: Hook, caller: Caller, typed: Typed, waiting: RunView[]): string | undefined {
  const { decision, id, text } = typed;
  if (id !== undefined) {
    if (waiting.some(({ item }) => item === id)) return carryOut(hook, caller, decision, id, text);
    // With no question open, "#12 is broken" is about something else.
    const isMeant = decision !== "answer" || waiting.length > 0;
    return isMeant ? `Nothing was done: no run of yours on item ${id} waits for that.` : undefined;
  }

  // In a session that does not drive the run, a bare "approve" may be about anything. "answer:" is unmistakable.
  const here = waiting.filter((run) => !isDrivenElsewhere(hook, run));
  const [run, ...others] = here.length === 0 && decision === "answer" ? waiting : here;
  if (run && others.length === 0) return carryOut(hook, caller, decision, run.item, text);

  const example = (run ?? waiting[0])?.item;
  if (example === undefined) return undefined;
  const cause = run ? "several runs wait" : "the run that waits is in another session";
  return `Nothing was done, since ${cause}. The user can add the item's id, as in "${decision} ${example}${text && ": <text>"}".`;
}

/** A message without "answer:" counts only if it is the first one after the question, and plainly answers it. */
function takePlainAnswer(hook: Hook, caller: Caller, prompt: string, asking: RunView[]): string {
  const { board, agent, event } = hook;
  const askedHere = asking.filter((run) => !isDrivenElsewhere(hook, run));
  const [run, ...others] = askedHere;
  const isFirstMessage = run && passedOverNote(board, run.item).read() !== run.ask?.at;
  // A host may reword a scheduled prompt when it sends it.
  const mayBeScheduled = scheduledNote(board, agent, event.session).read()?.length;
  if (isFirstMessage && others.length === 0 && !mayBeScheduled && isPlainAnswer(prompt, run.pause?.reason ?? ""))
    return carryOut(hook, caller, "answer", run.item, prompt);

  // The talk now moves on, so a later "yes" may be about something else.
  for (const { item, ask } of askedHere) passedOverNote(board, item).write(ask?.at ?? "");
  const forms = asking.map(({ item }) => `"answer #${item}: <text>"`).join(" or ");
  const how = asking.length === 1 ? `"answer: <text>" or ${forms}` : forms;
  return `This message was not taken as the answer to a run's question, which stays open. To answer it, the user types ${how}.`;
}

function carryOut({ board, host, agent }: Hook, caller: Caller, decision: Decision, id: number, text: string): string {
  try {
    if (decision === "approve") approveRun(board, { id }, caller);
    else if (decision === "retry") retryRun(board, { id }, caller);
    else if (decision === "reject") rejectRun(board, { id, why: text }, caller);
    else answerRun(board, { id, answer: text }, caller);
    return `The user's ${NOUNS[decision]} is recorded for item ${id}. The run goes on with: board run next ${id}`;
  } catch (error) {
    if (!hasCode(error, ErrorCode.runRefused)) logHookError(board, host.name, agent, messageOf(error));
    // The refusal can quote another agent, so it is not passed on. And the person must look before typing again:
    // a second "approve" would be for code that they have not seen.
    const advice = decision === "retry" ? `retry ${id}\` shows why` : `next ${id}\` shows what the run waits for now`;
    return `The user's ${NOUNS[decision]} for item ${id} was refused. In their terminal, \`board run ${advice}.`;
  }
}
