// The standalone executable's entry point. scripts/binary.mjs packs the bundles and their code caches into one asset,
// since Node visits every asset at each start, which for a hundred of them takes about a millisecond.
import { cacheName, dispatch } from "./dispatch";

const { getRawAsset } = process.getBuiltinModule("node:sea");
const pack = getRawAsset("pack") as ArrayBuffer;
const index: Record<string, [offset: number, length: number]> = JSON.parse(
  Buffer.from(getRawAsset("pack-index") as ArrayBuffer).toString(),
);

/** A view of the executable's own memory, with no copy made. */
function packed(name: string): Buffer | undefined {
  const place = index[name];
  return place && Buffer.from(pack, ...place);
}

dispatch({
  // By this, process/self.ts knows that it runs inside the executable.
  folder: process.execPath,
  source: (file) => (packed(file) as Buffer).toString(),
  // No cache can be added later, so a call of a rare kind takes that of another kind, which shares most of its code.
  cache: (file, kind) => packed(cacheName(file, kind)) ?? packed(cacheName(file, "any")),
});
