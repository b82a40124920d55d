export const PIECE_CHARACTERS = 32 * 1024;

/**
 * A long list for a key of the envelope, which turns each entry into bytes as it comes.
 * Entries that die young cost the garbage collector nothing.
 */
export class JsonList<Entry> {
  private readonly shown: (entry: Entry) => unknown;
  private readonly full: Buffer[] = [];
  private open = "[";
  private separator = "";

  constructor(shown = (entry: Entry): unknown => entry) {
    this.shown = shown;
  }

  push(entry: Entry): void {
    // Inside two lists, it gets the indent that it has in the envelope.
    this.open +=
      this.separator + JSON.stringify([[this.shown(entry)]], null, 2).slice("[\n  [".length, -"\n  ]\n]".length);
    this.separator = ",";
    if (this.open.length < PIECE_CHARACTERS) return;
    this.full.push(Buffer.from(this.open));
    this.open = "";
  }

  pieces(end: string): (string | Buffer)[] {
    return [...this.full, `${this.open}${this.separator && "\n  "}]${end}`];
  }
}
