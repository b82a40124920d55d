import { LocalFile, listLocalFiles } from "../store/local/local-files";
import type { Board } from "../store/locate/board";

const LOGS_KEPT = 50;

/** The log of an agent's next turn. Only the newest are kept, and each is capped. */
export function nextTurnLog(board: Board, agent: string): LocalFile {
  const logOf = (number: number): LocalFile => new LocalFile(board, `work-${agent}.${number}.log`);
  const numbers = listLocalFiles(board).flatMap((name) => {
    const [owner, number] = name.split(".");
    return owner === `work-${agent}` && Number(number) > 0 ? [Number(number)] : [];
  });

  const next = Math.max(0, ...numbers) + 1;
  for (const old of numbers.filter((number) => number <= next - LOGS_KEPT)) logOf(old).remove();
  return logOf(next);
}
