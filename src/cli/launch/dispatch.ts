import vm from "node:vm";
import { indexOfAction, indexOfFirstWord, isActionName } from "./catalog";

/** What each bundle exports. It is given the arguments without the action, and resolves to the exit code. */
export type Main = (argv: string[], load: Load) => Promise<number>;

/** Gives the exports of a bundle of `actions/`. Each `kind` of use gets a code cache of its own. */
export type Load = <Exports>(name: string, kind: string) => Exports;

/** Where the bundles come from: the package's files, or the executable's assets. */
export interface Bundles {
  /** What a bundle sees as its `__dirname`. */
  folder: string;
  /** `file` is a path under `dist`, such as "actions/add.js". Its text is one function expression. */
  source(file: string): string;
  /** V8's code cache for one kind of use of a bundle, if there is one. It saves compiling the bundle. */
  cache(file: string, kind: string): ArrayBufferView | undefined;
  /** Unless the command was refused, hears of each bundle that it had to compile. */
  keepCache?(file: string, kind: string, script: vm.Script): void;
  /** Keep even a cache that was there, now with the functions that this call has compiled as well. */
  extendsCaches?: boolean;
}

/** A refused command has run too little of its code to leave a useful cache. */
const REFUSED = 1;

/** Runs the action that the process's arguments name, and exits with its code. */
export function dispatch(bundles: Bundles): void {
  const compiled: [file: string, kind: string, script: vm.Script][] = [];
  const libraries: Record<string, unknown> = {};

  function evaluate<Exports>(file: string, kind: string): Exports {
    // A cache records this name, and the executable's caches must not hold a path of the machine that built it.
    const filename = `warlock-board/dist/${file}`;
    const script = new vm.Script(bundles.source(file), {
      filename,
      cachedData: bundles.cache(file, kind) as Buffer | undefined,
    });
    if (script.cachedDataRejected !== false || bundles.extendsCaches) compiled.push([file, kind, script]);
    const loaded = { exports: {} as Exports };
    script.runInThisContext()(loaded, loaded.exports, requireFromBundle, filename, bundles.folder);
    return loaded.exports;
  }

  /** A bundle requires only Node's own modules, and the libraries that bundles share, such as "./shared/zod.js". */
  function requireFromBundle(id: string): unknown {
    if (!id.startsWith("./")) return process.getBuiltinModule(id);
    libraries[id] ??= evaluate(id.slice("./".length), "shared");
    return libraries[id];
  }

  const load: Load = (name, kind) => evaluate(`actions/${name}.js`, kind);
  const [action, argv] = route(process.argv.slice(2));
  void load<{ main: Main }>(action, kindOfCall(action, argv))
    .main(argv, load)
    .then((exitCode) => {
      if (exitCode !== REFUSED) for (const bundle of compiled) bundles.keepCache?.(...bundle);
      process.exit(exitCode);
    });
}

/** The name of a bundle's cache, such as "status-1json". */
export function cacheName(file: string, kind: string): string {
  return `${file.slice(file.lastIndexOf("/") + 1, -".js".length)}-${kind}`;
}

function route(words: string[]): [action: string, argv: string[]] {
  const action = indexOfAction(words);
  if (action >= 0) return [words[action] as string, words.toSpliced(action, 1)];

  const first = indexOfFirstWord(words);
  const topic = words[first + 1];
  return words[first] === "help" && isActionName(topic)
    ? [topic, [...words.slice(first + 2), "--help"]]
    : ["help", words];
}

/**
 * A cache holds the functions that one run compiled, so calls that take other paths each get their own:
 * `status`, `status 1` and `status 1 approved` differ by their count of words, and `run next` by its first.
 */
function kindOfCall(action: string, words: string[]): string {
  const format = words.includes("--json") || words.includes("-j") ? "json" : "text";
  const first = indexOfFirstWord(words);
  if (first < 0) return `0${format}`;
  // The kind becomes part of a file's name.
  if (action === "run" && /^[a-z]+$/.test(words[first] as string)) return `${words[first]}.${format}`;
  return `${indexOfFirstWord(words.slice(first + 1)) < 0 ? 1 : 2}${format}`;
}
