// Nearly every command reads these two kinds of file, and a schema is slow to build.
// So the build runs this module, and bundles in its place the code that zod generates for each export.
import * as z from "zod/mini";
import { itemSchema } from "./item-format";
import { markerSchema } from "./marker-format";

export const isItem = validatorOf(itemSchema());
export const isMarker = validatorOf(markerSchema());

function validatorOf(schema: z.ZodMiniType): ((value: unknown) => boolean) & { schema: z.ZodMiniType } {
  const compiled = z.compile(schema);
  return Object.assign((value: unknown) => z.validate(compiled, value), { schema });
}
