import { boardOf, timeViews, timeWrites } from "./commands.mjs";

/** The commands of an agent's every turn, on a board of 100,000 items and as many messages. */
export default async function large(bench) {
  bench.rounds = Math.min(bench.rounds, 3);
  const board = boardOf(bench, 100_000);
  await timeViews(board);
  await timeWrites(board);
}
