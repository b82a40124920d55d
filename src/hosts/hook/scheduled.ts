import { scheduledNote } from "../../store/local/hook-files";
import type { Hook } from "./event";

/** Hosts cut a long scheduled prompt short when they list it. */
const COMPARED_CHARACTERS = 200;

/** Remembers what the model has scheduled, since such a prompt later arrives just like one that was typed. */
export function noteScheduledPrompts({ board, agent, event }: Hook): void {
  const note = scheduledNote(board, agent, event.session);
  const earlier = note.read() ?? [];
  const prompts = event.scheduledPrompts.map((prompt) => prompt.trim().slice(0, COMPARED_CHARACTERS));
  const all = event.moment === "stop" ? prompts : [...earlier, ...prompts];
  if (all.join() !== earlier.join()) note.write(all);
}

/** By any of the agent's sessions, since a schedule can outlast the session that made it. */
export function wasScheduled({ board, agent, event }: Hook, prompt: string): boolean {
  return scheduledNote(board, agent, event.session).readAll().flat().includes(prompt.slice(0, COMPARED_CHARACTERS));
}
