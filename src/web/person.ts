import type { Advice, Notice } from "../advice";
import type { Caller } from "../core/caller";
import { HUMAN } from "../core/rules/states";
import { agentSignIn } from "../hosts/agent-shell";

// The page's user: who they are to an operation, and how advice is put to them.

/** An agent that starts the server has its key, so the page is then no sign of a person. */
export function pageCaller(): Caller {
  const agentSign = agentSignIn(process.env);
  return { name: HUMAN, isPerson: agentSign === undefined, agentSign };
}

/** Flags and commands are of no use on the page. Where `force` would help, the page asks whether to override. */
export function forPage(advice: Advice): string | undefined {
  return advice.kind === "ask-user" ? "Start `board serve` in your own terminal, and decide there." : undefined;
}

/** The page shows the person's unread mail anyway. */
export function isWorthShowing({ advice }: Notice): boolean {
  return advice?.kind !== "read-mail";
}
