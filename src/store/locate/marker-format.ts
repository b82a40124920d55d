import * as z from "zod/mini";

/** What `board.json` holds, beside keys that nothing reads. */
export interface Marker {
  schemaVersion: number;
  tracked?: boolean | undefined;
}

export function markerSchema(): z.ZodMiniType<Marker> {
  return z.object({ schemaVersion: z.number(), tracked: z.optional(z.boolean()) });
}
