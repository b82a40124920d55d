// The npm package's entry point. Its bundles and their code caches are files beside it.

import fs from "node:fs";
import { cacheName, dispatch } from "./dispatch";

// A code cache is executable, so it lives beside the bundle, where only someone who could replace
// the code itself can write. Without it everything works, a little slower.
const CACHE_FOLDER = `${__dirname}/cache`;
const cacheFiles = new Map<string, string>();
// Shared between reads, since touching new memory takes longer than reading a bundle. Only the part in use is touched.
const scratch = Buffer.allocUnsafeSlow(1024 * 1024);

dispatch({
  folder: `${__dirname}/actions`,
  source: (file) => read(`${__dirname}/${file}`).toString(),
  cache(file, kind) {
    // V8 compares only the length of the source, so the time of the bundle tells a rebuilt one apart.
    const version = `${process.version}-${process.arch}-${fs.lstatSync(`${__dirname}/${file}`).mtimeMs}`;
    const cacheFile = `${CACHE_FOLDER}/${cacheName(file, kind)}@${version}`;
    cacheFiles.set(file + kind, cacheFile);
    return attempt(() => read(cacheFile));
  },
  // Set by warm-cache.ts alone.
  extendsCaches: process.env.WARLOCK_WARMING_CACHE === "1",
  keepCache(file, kind, script) {
    attempt(() => {
      const cacheFile = cacheFiles.get(file + kind) as string;
      const partial = `${cacheFile}.${Math.random()}`;
      fs.mkdirSync(CACHE_FOLDER, { recursive: true, mode: 0o755 });
      fs.writeFileSync(partial, script.createCachedData(), { flag: "wx", mode: 0o644, flush: true });
      fs.renameSync(partial, cacheFile);
    });
  },
});

/** The bytes are valid until the next read. */
function read(file: string): Buffer {
  const descriptor = fs.openSync(file, "r");
  let length = 0;
  for (let count = -1; count !== 0 && length < scratch.length; length += count) {
    count = fs.readSync(descriptor, scratch, length, scratch.length - length, length);
  }
  fs.closeSync(descriptor);
  return length < scratch.length ? scratch.subarray(0, length) : fs.readFileSync(file);
}

function attempt<T>(optional: () => T): T | undefined {
  try {
    return optional();
  } catch {
    return undefined;
  }
}
