import { counted } from "../core/counted";
import { verdictCommand } from "../core/rules/next-move";
import { HUMAN } from "../core/rules/states";
import type { GateKeeper } from "../process/work-turn";
import { asAgentName } from "../store/mail/inbox-files";
import type { Job, Take } from "./jobs";

// Prompts hold numbers, agents' names and our own words. What others wrote, the agent reads from the board,
// where it is a command's output and not its user's voice.

/** What an agent's command gets on stdin. The first command in it is the one to start with. */
export function promptFor(agent: string, job: Job, gates: GateKeeper): string {
  const hasMail = "hasMail" in job && job.hasMail;
  return [
    `You are ${agent}, an agent on this project's board. Nobody is at the keyboard, so a question in your reply reaches no one.`,
    "",
    ...(hasMail ? [`First read your new mail: \`board watch ${agent} --timeout 0\``] : []),
    ...taskOf(agent, job, gates),
    "",
    "Do only this, then end your turn. Take no other item and wait for nobody: you will be started again when a move is yours.",
    "",
  ].join("\n");
}

/** For the line that `work` prints, and for the person. */
export function describeJob(job: Job | Take): string {
  if (job.kind === "take") return `the start of item ${job.item.id}`;
  if (job.kind === "mail") return `the reading of ${counted(job.messages.length, "message")}`;
  if (job.kind === "ask") return `the answer to message ${job.ask.number}`;
  if (job.kind === "review") return `the review of item ${job.item.id}`;
  if (job.kind === "work") return `the work on item ${job.item.id}`;
  return `the ${job.item.run?.step} step of item ${job.item.id}`;
}

function taskOf(agent: string, job: Job, gates: GateKeeper): string[] {
  if (job.kind === "mail") {
    return [
      `You have ${counted(job.messages.length, "unread message")}. Read your mail with \`board watch ${agent} --timeout 0\`, and act on it.`,
      "Reply only where a reply is needed, since each message starts its recipient.",
    ];
  }
  if (job.kind === "ask") {
    const { number, from } = job.ask;
    return [
      `Message ${number} awaits your answer. Read it with \`board log --thread ${agent}/${number}\`.`,
      `Answer with \`board send ${asAgentName(from) ?? HUMAN} "<answer>" --re ${number} --from ${agent}\`.`,
    ];
  }

  const { id, state, run } = job.item;
  const submit = `board submit ${id} "<what you did>" --by ${agent}`;
  const askPerson = (command: string): string => `If only a person can help, ask with \`${command}\`.`;
  switch (job.kind) {
    case "review":
      return [
        `Review item ${id}. \`board log ${id}\` shows the task and the request, with the command for the diff.`,
        "Judge whether the change does the whole task, and does it correctly. Edit and commit nothing: the work is its author's.",
        `Give your verdict with \`${verdictCommand(job.item)} --body "<findings>"\`.`,
        askPerson(`board send human "<question>" --item ${id} --ask --from ${agent}`),
      ];
    case "work":
      return [
        state === "changes-requested"
          ? `Changes were requested on your item ${id}. \`board log ${id}\` shows the task and the findings.`
          : `Item ${id} is yours. \`board log ${id}\` shows the task, and what has happened so far.`,
        "An earlier turn may have left unfinished work in this folder, so look before you start.",
        `Do the work, test it, commit it, and hand it on with \`${submit}\`.`,
        askPerson(`board send human "<question>" --item ${id} --ask --from ${agent}`),
      ];
    case "step":
      return [
        `Item ${id} is yours, and this folder is its checkout. \`board run next ${id}\` gives the task, the step to do now, and why the work came back if it did.`,
        `An earlier turn may have left unfinished work here, so look at \`git status\` before you start. \`board log ${id}\` has the mail about the item.`,
        run?.step === "implement"
          ? `Do the work, test it, commit it, and hand it in with \`${submit}\`.`
          : "Do that step, and hand it in as it says.",
        ...(gates === "agent" ? [`Then run \`board run wait ${id}\` until the checks have ended.`] : []),
        askPerson(`board run ask ${id} "<question>"`),
      ];
    case "gate":
      return [
        `The run of item ${id} is at a gate, which runs only while you wait for it. Run \`board run wait ${id}\`, and let it finish. If it times out, run it again.`,
      ];
  }
}
