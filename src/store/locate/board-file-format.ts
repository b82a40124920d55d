import * as v from "valibot";
import { finiteNumber } from "../disk/json-file";

/** What `board.json` holds, beside keys that nothing reads. */
export interface BoardFile {
  schemaVersion: number;
  tracked?: boolean | undefined;
}

export function boardFileSchema(): v.GenericSchema<BoardFile> {
  return v.object({ schemaVersion: finiteNumber(), tracked: v.optional(v.boolean()) });
}
