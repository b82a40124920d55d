// The npm package's entry point. Its bundles and their code caches are files beside it.
import fs from "node:fs";
import { cacheName, dispatch } from "./dispatch";

export type { Load, Main } from "./dispatch";

// A code cache is executable, so it lives beside the bundle, where only someone who could replace
// the code itself can write. Without it everything works, a little slower.
const CACHE_FOLDER = `${__dirname}/cache`;
const cacheFiles = new Map<string, string>();

dispatch({
  folder: `${__dirname}/actions`,
  source: (file) => fs.readFileSync(`${__dirname}/${file}`).toString(),
  cache(file, kind) {
    // V8 compares only the length of the source, so the time of the bundle tells a rebuilt one apart.
    const version = `${process.version}-${process.arch}-${fs.statSync(`${__dirname}/${file}`).mtimeMs}`;
    const cacheFile = `${CACHE_FOLDER}/${cacheName(file, kind)}@${version}`;
    cacheFiles.set(file + kind, cacheFile);
    return attempt(() => fs.readFileSync(cacheFile));
  },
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

function attempt<T>(optional: () => T): T | undefined {
  try {
    return optional();
  } catch {
    return undefined;
  }
}
