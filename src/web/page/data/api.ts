import type { Actions } from "../../actions";

const STORED_KEY = "board-key";

/** A refusal from the server, or with status 0, no answer at all. */
export class Failure extends Error {
  readonly status: number;
  readonly overridable: boolean;

  constructor(status: number, { message, overridable = false }: { message: string; overridable?: boolean }) {
    super(message);
    this.status = status;
    this.overridable = overridable;
  }
}

/** Moves the key from the address bar to this origin's storage, so that links and screenshots never hold it. */
export async function takeKeyFromUrl(): Promise<void> {
  const [, kind, secret] = location.hash.match(/^#(key|ticket)=([\w-]+)$/) ?? [];
  if (!secret) return;
  history.replaceState(null, "", location.pathname + location.search);
  const headers = { Authorization: `Bearer ${secret}` };
  // Asked of the server, so that an old link cannot replace a key that works.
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

export async function act<Name extends keyof Actions>(
  name: Name,
  input: Parameters<Actions[Name]>[1],
): Promise<ReturnType<Actions[Name]> & { warnings?: string[] }> {
  return (await request(name, { method: "POST", body: JSON.stringify(input) })).json();
}
