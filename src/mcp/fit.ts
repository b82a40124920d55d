/** Hosts cut the middle out of a longer result, and every character of it costs the agent context. */
export const RESULT_CHARACTERS = 8_000;
/** Room for `omitted` and `rest`. */
const FOOTER_CHARACTERS = 300;

/** How a tool's result is cut down. */
export interface Paging {
  /** The list that `skip` pages through. */
  list?: string;
  /** Its newest entries are last, and matter most. */
  fromEnd?: boolean;
  /** A list that must not be cut, since the tool has fitted it already. */
  whole?: string;
  /** How else to get what was left out. */
  hint?: string;
}

/** The envelope with its lists cut to fit. Each keeps at least one entry, so a single large message or item comes whole. */
export function fitted(envelope: object, { list: paged, fromEnd, whole, hint }: Paging = {}, skip = 0): object {
  const result: Record<string, unknown> = { ...envelope };
  const lists = Object.entries(result).filter(
    (entry): entry is [string, unknown[]] => Array.isArray(entry[1]) && entry[0] !== whole && entry[0] !== "next",
  );
  for (const [key] of lists) result[key] = [];
  let room = RESULT_CHARACTERS - FOOTER_CHARACTERS - JSON.stringify(result).length;

  const omitted = { ...(result.omitted as Record<string, number> | undefined) };
  let nextSkip: number | undefined;
  // Shortest first, so that the room which a short list does not need goes to the longer ones.
  for (const [index, [key, all]] of lists.sort((a, b) => a[1].length - b[1].length).entries()) {
    const isReversed = key === paged && fromEnd;
    const wanted = (isReversed ? all.toReversed() : all).slice(key === paged ? skip : 0);
    const kept = firstThatFit(wanted, room / (lists.length - index));
    room -= JSON.stringify(kept).length;
    result[key] = isReversed ? kept.reverse() : kept;
    if (kept.length === wanted.length) continue;
    omitted[key] = (omitted[key] ?? 0) + wanted.length - kept.length;
    if (key === paged) nextSkip = skip + kept.length;
  }

  if (Object.keys(omitted).length === 0) return result;
  const paging = nextSkip && `For the ${fromEnd ? "earlier" : "next"} ${paged}, call again with skip: ${nextSkip}.`;
  const rest = [paging, hint].filter(Boolean).join(" ") || "The same `board` command in your shell prints everything.";
  return { ...result, omitted, rest };
}

export function firstThatFit<Entry>(entries: Entry[], characters: number): Entry[] {
  let used = 0;
  const overflowing = entries.findIndex((entry) => {
    used += JSON.stringify(entry).length + 1;
    return used > characters;
  });
  return overflowing < 0 ? entries : entries.slice(0, Math.max(overflowing, 1));
}
