import * as v from "valibot";

/** What `board.json` holds, beside keys that nothing reads. */
export interface BoardFile {
  schemaVersion: number;
  tracked?: boolean | undefined;
}

export function boardFileSchema(): v.GenericSchema<BoardFile> {
  return v.object({ schemaVersion: v.number(), tracked: v.optional(v.boolean()) });
}
