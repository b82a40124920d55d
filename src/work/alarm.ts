import { openAsks } from "../core/mail/asks";
import { lookUpAmong } from "../core/rules/dependencies";
import { HUMAN } from "../core/rules/states";
import { readOpenContents } from "../core/views/contents";
import { readBoard } from "../store/journal/snapshot";
import type { Board } from "../store/locate/board";
import { tellPerson } from "./turn";

/**
 * Tells the person of a trouble that lasts, as an ask. So it stays in `board inbox human` once the mail is read, and a
 * loop that is started again finds it there.
 */
export class Alarm {
  private readonly board: Board;
  private readonly agent: string;
  private readonly subject: string;
  /** Unknown at first. */
  private isRaised: boolean | undefined;

  constructor(board: Board, agent: string, subject: string) {
    this.board = board;
    this.agent = agent;
    this.subject = subject;
  }

  raise(body: string): void {
    if (this.isRaised) return;
    this.isRaised = true;
    if (this.openAsks().length === 0) tellPerson(this.board, this.agent, this.subject, body, { ask: true });
  }

  clear(): void {
    if (this.isRaised === false) return;
    this.isRaised = false;
    const withdraw = this.openAsks();
    if (withdraw.length > 0) tellPerson(this.board, this.agent, `No longer so: ${this.subject}`, "", { withdraw });
  }

  private openAsks(): number[] {
    const snapshot = readBoard(this.board);
    const { messages = [], items = [] } = snapshot.tolerating(() => readOpenContents(snapshot)) ?? {};
    return openAsks(messages, lookUpAmong(items))
      .filter(({ from, to, subject }) => from === this.agent && to === HUMAN && subject === this.subject)
      .map(({ number }) => number);
  }
}
