import type { BoardView, Need } from "../../views/board";
import { Signal } from "./signal";

const STORED_CHOICE = "board-notify";

export const canNotify = "Notification" in window;
export const isNotifying = new Signal(
  canNotify && Notification.permission === "granted" && localStorage.getItem(STORED_CHOICE) === "true",
);

let known: Set<string> | undefined;

/** The browser's permission is asked for only here, when the person presses the bell. False if it is refused. */
export async function switchNotifying(): Promise<boolean> {
  if (!isNotifying.value && (await Notification.requestPermission()) !== "granted") return false;
  isNotifying.set(!isNotifying.value);
  localStorage.setItem(STORED_CHOICE, String(isNotifying.value));
  return true;
}

/** Tells of what has newly come to need the person, unless they are looking at the page. */
export function notifyOfNew({ project, needs }: BoardView, open: (address: string) => void): void {
  const notices = needs.shown.map(noticeOf);
  const fresh = notices.filter(({ tag }) => known && !known.has(tag));
  known = new Set(notices.map(({ tag }) => tag));
  if (!isNotifying.value || document.hasFocus()) return;

  for (const { tag, body, address } of fresh) {
    // With the same tag, the notifications of several tabs become one.
    new Notification(`${project} needs you`, { tag, body }).onclick = () => {
      focus();
      open(address);
    };
  }
}

function noticeOf(need: Need): { tag: string; body: string; address: string } {
  if (need.kind === "ask") {
    const { from, to, number, subject } = need.ask;
    return { tag: `ask ${number}`, body: `${from} asks: ${subject}`, address: `/threads/${to}/${number}` };
  }
  const { id, title, since, commit, run } = need.card;
  return { tag: `item ${id} ${since} ${commit} ${run?.step}`, body: `#${id} ${title}`, address: `/items/${id}` };
}
