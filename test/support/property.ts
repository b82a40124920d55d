/** Settings for fast-check: always the same cases, unless BOARD_SEED or BOARD_RUNS asks for a wider search. */
export function propertyRuns(numRuns: number) {
  return { seed: Number(process.env.BOARD_SEED ?? 1), numRuns: Number(process.env.BOARD_RUNS ?? numRuns) };
}
