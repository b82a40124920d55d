import type { News, Seen } from "../../../core/rules/seen";
import type { ActionRequest, Actions } from "../../actions";

const STORED_KEY = "board-key";
const LONGEST_WAIT_MS = 35_000;

interface FailureDetails {
  message: string;
  /** The same action with `force` would pass. */
  overridable?: boolean;
  /** What has changed since the person looked. */
  news?: News[];
  /** An earlier try with this request id went through. */
  isIdUsed?: boolean;
}

/** A refusal from the server, or with status 0, no answer at all. */
export class Failure extends Error {
  readonly status: number;
  readonly details: FailureDetails;

  constructor(status: number, details: FailureDetails) {
    super(details.message);
    this.status = status;
    this.details = details;
  }
}

/** Moves the key from the address bar to this origin's storage, so that links and screenshots never hold it. */
export async function takeKeyFromUrl(): Promise<void> {
  const [, kind, secret] = location.hash.match(/^#(key|ticket)=([\w-]+)$/) ?? [];
  if (!secret) return;
  history.replaceState(null, "", location.pathname + location.search);

  // Asked of the server, so that an old link cannot replace a key that works.
  const headers = { Authorization: `Bearer ${secret}` };
  const answer = await fetch("/api/key", { method: kind === "ticket" ? "POST" : "GET", headers }).catch(() => {});
  if (answer?.ok) localStorage.setItem(STORED_KEY, (await answer.json()).key);
}

export async function request(address: string, init: RequestInit = {}): Promise<Response> {
  const headers = { Authorization: `Bearer ${localStorage.getItem(STORED_KEY)}` };
  const response = await fetch(`/api/${address}`, { ...init, headers }).catch(() => {
    throw new Failure(0, { message: "The server does not answer. Is `board serve` still running?" });
  });
  if (!response.ok) throw new Failure(response.status, await response.json());
  return response;
}

/** `repeated` says that an earlier try had done it, so there is no other result. */
type Result<Name extends keyof Actions> = Partial<ReturnType<Actions[Name]>> & { warnings?: string[]; repeated?: true };

export type Act = <Name extends keyof Actions>(
  name: Name,
  input: Parameters<Actions[Name]>[1],
) => Promise<Result<Name>>;

/** The one way to change the board: every action says what the person saw. A form also gives the id of its draft. */
export function actingOn(seen: Seen, requestId?: string): Act {
  return async (name, input) => {
    const body: ActionRequest = { ...input, seen, requestId };
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), LONGEST_WAIT_MS);
    try {
      return await (await request(name, { method: "POST", body: JSON.stringify(body), signal: stop.signal })).json();
    } catch (error) {
      if (error instanceof Failure && error.status !== 0) throw error;
      const message = "The server does not answer, so this may or may not be done. Try again: it is never done twice.";
      throw new Failure(0, { message });
    } finally {
      clearTimeout(timer);
    }
  };
}

/** The marks of some parts of an item, such as its state and its commit. */
export function partsOf({ id, seen }: { id: number; seen: Seen }, ...parts: string[]): Seen {
  return Object.fromEntries(parts.map((part) => [`item/${id}/${part}`, seen[`item/${id}/${part}`] ?? ""]));
}
