import fs from "node:fs";
import path from "node:path";
import { formatBoardMessage } from "../../store/mail/message-format";

// The board on which the code caches are warmed. A cache holds only the code that ran, so this board must be like one in
// use: old enough for an index and for listings, and with work under way.

/** The highest number of an item and of a message. */
export const NEWEST = 500;
const FINISHED = 100;
const OPEN_STATES = ["in-progress", "ready-for-review", "changes-requested", "ready-for-review", "blocked", "todo"];

export function fillSampleBoard(board: string): void {
  const at = new Date().toISOString();
  const write = (file: string, text: string): void => {
    fs.mkdirSync(path.dirname(`${board}/${file}`), { recursive: true });
    fs.writeFileSync(`${board}/${file}`, text);
  };
  const add = (id: number, state: string, ask: boolean): void => {
    const history = [{ from: "todo", to: state, by: "worker", at, note: null }];
    const people = { assignee: "worker", reviewer: "reviewer" };
    // The item in `todo` waits for the first, so that `take` passes it over.
    const item = {
      id,
      title: "Cart",
      state,
      ...people,
      createdAt: at,
      updatedAt: at,
      history,
      ...(state === "todo" && { after: [1] }),
    };
    write(`items/${id}-cart.json`, JSON.stringify(item));
    const head = { from: "worker", to: "reviewer", item: id, subject: "Cart", at, ...(ask && { ask }) };
    write(`to-reviewer/${id}-cart.md`, formatBoardMessage(head));
  };

  OPEN_STATES.forEach((state, position) => void add(position + 1, state, true));
  for (let id = NEWEST; id > NEWEST - FINISHED; id--) add(id, "approved", false);
  for (const agent of ["worker", "reviewer"]) write(`cursors/${agent}`, `${NEWEST}\n`);
}
