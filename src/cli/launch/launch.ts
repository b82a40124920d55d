import fs from "node:fs";
import vm from "node:vm";
import { indexOfAction, indexOfFirstWord, isActionName } from "./catalog";

/** What each bundle exports. It is given the arguments without the action, and resolves to the exit code. */
export type Main = (argv: string[], load: Load) => Promise<number>;

/** Gives the exports of a bundle of `actions/`. Each `kind` of use gets a code cache of its own. */
export type Load = <Exports>(name: string, kind: string) => Exports;

// V8's code cache saves compiling a bundle. It is executable, so it lives beside the bundle, where only
// someone who could replace the code itself can write. Without it everything works, a little slower.
const cacheFolder = `${__dirname}/cache`;
const uncached = new Map<string, vm.Script>();

const [name, argv] = route(process.argv.slice(2));
void load<{ main: Main }>(name, kindOfCall(argv))
  .main(argv, load)
  .then((exitCode) => {
    if (exitCode === 0) for (const [file, script] of uncached) attempt(() => saveCache(file, script));
    process.exit(exitCode);
  });

function load<Exports>(name: string, kind: string): Exports {
  const bundle = `${__dirname}/actions/${name}.js`;
  const source = fs.readFileSync(bundle).toString();
  const cacheFile = `${cacheFolder}/${name}-${kind}-${process.version}-${process.arch}-${fs.statSync(bundle).mtimeMs}`;
  const script = new vm.Script(`(function(module,exports,require,__filename,__dirname){${source}\n})`, {
    filename: bundle,
    cachedData: attempt(() => fs.readFileSync(cacheFile)),
  });
  if (script.cachedDataRejected !== false) uncached.set(cacheFile, script);
  const loaded = { exports: {} as Exports };
  script.runInThisContext()(loaded, loaded.exports, require, bundle, `${__dirname}/actions`);
  return loaded.exports;
}

function route(words: string[]): [bundle: string, argv: string[]] {
  const action = indexOfAction(words);
  if (action >= 0) return [words[action] as string, words.toSpliced(action, 1)];
  const first = indexOfFirstWord(words);
  const topic = words[first + 1];
  return words[first] === "help" && isActionName(topic)
    ? [topic, [...words.slice(first + 2), "--help"]]
    : ["help", words];
}

/** A cache holds the functions that one run compiled, so calls that take other paths each get their own. */
function kindOfCall(words: string[]): string {
  const first = indexOfFirstWord(words);
  const count = first < 0 ? 0 : indexOfFirstWord(words.slice(first + 1)) < 0 ? 1 : 2;
  return `${count}${words.includes("--json") || words.includes("-j") ? "json" : "text"}`;
}

function saveCache(cacheFile: string, script: vm.Script): void {
  fs.mkdirSync(cacheFolder, { recursive: true, mode: 0o755 });
  const partial = `${cacheFile}.${Math.random()}`;
  fs.writeFileSync(partial, script.createCachedData(), { flag: "wx", mode: 0o644, flush: true });
  fs.renameSync(partial, cacheFile);
}

function attempt<T>(optional: () => T): T | undefined {
  try {
    return optional();
  } catch {
    return undefined;
  }
}
