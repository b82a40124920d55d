import { Failure, request, takeKeyFromUrl } from "./api";
import { Signal } from "./signal";

export type Connection = "live" | "lost" | "locked";

const RETRY_MS = 1000;
/** Over two of the server's heartbeats. */
const LONGEST_SILENCE_MS = 40_000;
const CLOCK_MS = 30_000;

export const connection = new Signal<Connection>("live");
/** Goes up whenever the views may be out of date. */
export const revision = new Signal(0);

/** A browser allows six connections to a server, so one tab holds the event stream and tells the others. */
export function connect(): void {
  const otherTabs = new BroadcastChannel("board");
  otherTabs.onmessage = ({ data }) => hear(data);
  void navigator.locks.request("board-events", async () => {
    const tell = (news: Connection): void => {
      hear(news);
      otherTabs.postMessage(news);
    };
    for (;;) {
      const failure = await listen(() => tell("live")).catch((error: unknown) => error);
      tell(failure instanceof Failure && failure.status === 401 ? "locked" : "lost");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  });
  addEventListener("hashchange", () => void takeKeyFromUrl());
  // Ages and staleness change with no event.
  setInterval(() => hear(connection.value), CLOCK_MS);
}

function hear(news: Connection): void {
  // An outage loads the views once more, so that an open item, which may cover the page, says so too.
  const isStale = news === "live" || news !== connection.value;
  connection.set(news);
  if (isStale) revision.set(revision.value + 1);
}

/** With `fetch`, since an EventSource cannot send the key in a header. */
async function listen(onEvent: () => void): Promise<void> {
  const stop = new AbortController();
  const { body } = await request("events", { signal: stop.signal });
  const reader = (body as NonNullable<typeof body>).pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const silence = setTimeout(() => stop.abort(), LONGEST_SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    if (/[^:\n]/.test(value)) onEvent();
  }
}
