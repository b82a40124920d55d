import * as z from "zod/mini";

/** What `board.json` holds, beside keys that nothing reads. */
export interface BoardFile {
  schemaVersion: number;
  tracked?: boolean | undefined;
}

export function boardFileSchema(): z.ZodMiniType<BoardFile> {
  return z.object({ schemaVersion: z.number(), tracked: z.optional(z.boolean()) });
}
