import path from "node:path";
import { HUMAN } from "../../core/rules/states";
import { HOSTS } from "../hosts";
import { type HookEvent, patchedFiles } from "./event";
import { simpleCommands } from "./shell";
import { scriptOf, unwrapped } from "./wrappers";

/** What a tool call is about to do, of the things that a run cares about. `cwd` is where it does it. */
export type Intent = { cwd: string } & (
  | { kind: "edit" | "remove"; file: string }
  // A replay is a merge only if one of its refs is a run's branch.
  | { kind: "publish" | "merge" | "replay"; what: string; refs: string[] }
  | { kind: "person"; what: string }
  | { kind: "client"; what: string }
);

const REMOVES = ["rm", "rmdir", "unlink", "mv"];
const WRITES = ["tee", "touch", "truncate"];
const COPIES = ["cp", "mv", "ln"];
const CLIENTS = HOSTS.flatMap(({ ambiguousClients = [] }) => ambiguousClients);
const ONLY_LOOKS = ["--help", "--version", "--dry-run"];
const PERSON_VERBS = ["approve", "reject", "retry", "reset", "answer"];
const GIT_VALUE_FLAGS =
  "-C -c --git-dir --work-tree --namespace -m --message -F --file -s --strategy -X --strategy-option".split(" ");
const DEEPEST_SHELL = 5;

export function intentsOf({ cwd, files, command }: HookEvent): Intent[] {
  return [...files.map((file): Intent => ({ kind: "edit", file, cwd })), ...shellIntents(command ?? "", cwd, 0)];
}

/** The usual ways of doing each thing, for an agent that takes a short cut. One that hides its aim is not stopped. */
function* shellIntents(line: string, start: string, depth: number): Generator<Intent> {
  // One for each open subshell, since a `cd` ends with its own.
  const folders: string[] = [];
  for (const { words, redirects, substitutions, nesting } of simpleCommands(line)) {
    folders.splice(nesting + 1);
    const here = folders.at(-1) ?? start;
    folders[nesting] = here;
    const invocation = unwrapped(words);
    const { program, args, folder } = invocation;
    const cwd = folder ? (resolved(here, folder) ?? path.sep) : here;
    const script = scriptOf(invocation);
    if (depth < DEEPEST_SHELL) for (const inner of substitutions) yield* shellIntents(inner, here, depth + 1);
    yield* changes("edit", redirects, here);
    yield* changes("edit", filesWrittenBy(program, args), cwd);
    if (REMOVES.includes(program)) yield* changes("remove", operands(args), cwd);
    const assignments = program === "export" ? args : words.slice(0, words.length - args.length);
    if (assignments.includes(`WARLOCK_AGENT=${HUMAN}`)) yield { kind: "person", what: `Acting as ${HUMAN}`, cwd };
    if (args.some((arg) => ONLY_LOOKS.includes(arg))) continue;
    if (program === "cd" || program === "pushd") folders[nesting] = resolved(cwd, operands(args)[0] ?? "~") ?? path.sep;
    else if (CLIENTS.includes(program)) yield { kind: "client", what: program, cwd };
    else if (program === "git" || program === "hub") yield* gitIntents(program, args, cwd);
    else if (program === "gh" || program === "glab") yield* forgeIntents(program, args, cwd);
    else if (program === "board" || program === "warlock-board") yield* boardIntents(args, cwd);
    else if (program === "apply_patch") yield* changes("edit", patchedFiles(line), cwd);
    else if (script && depth < DEEPEST_SHELL) yield* shellIntents(script, cwd, depth + 1);
  }
}

function* changes(kind: "edit" | "remove", names: string[], cwd: string): Generator<Intent> {
  for (const file of names.map((name) => resolved(cwd, name))) if (file) yield { kind, file, cwd };
}

/** Only the shell knows where a path leads that starts with another variable, or with the `{}` of xargs. */
function resolved(cwd: string, name: string): string | undefined {
  const known = name.replace(/^\$PWD\b/, ".").replace(/^(~|\$HOME)(?=\/|$)/, () => process.env.HOME ?? "~");
  return /^([$~]|\{\}|$)/.test(known) ? undefined : path.resolve(cwd, known.replace(/\/\*$/, "/"));
}

function filesWrittenBy(program: string, args: string[]): string[] {
  if (WRITES.includes(program)) return operands(args, ["-d", "-r", "-s", "-t"]);
  if (COPIES.includes(program)) {
    const sources = operands(args, ["-t"]);
    const target = (args.includes("-t") ? `${args[args.indexOf("-t") + 1]}/` : sources.pop()) ?? "";
    return /(^|\/)\.{0,2}$/.test(target) ? sources.map((source) => `${target}/${path.basename(source)}`) : [target];
  }
  if (!/^(sed|perl)$/.test(program) || !args.some((arg) => /^(-[a-zE0]{0,3}i|--in-place)/.test(arg))) return [];
  // Without a flag for it, the first operand is the script.
  const files = operands(args, ["-e", "-f"]).filter(Boolean);
  return args.includes("-e") || args.includes("-f") ? files : files.slice(1);
}

function* gitIntents(program: string, args: string[], start: string): Generator<Intent> {
  const [verb = "", ...rest] = operands(args, GIT_VALUE_FLAGS);
  const folder = args.indexOf("-C");
  const cwd = folder < 0 || folder > args.indexOf(verb) ? start : path.resolve(start, args[folder + 1] ?? ".");
  const what = `${program} ${verb}`;
  const pushes =
    verb === "push"
      ? !args.some((arg) => /^-[fuqv]*[nh][fuqv]*$/.test(arg))
      : verb === "subtree" && rest.includes("push");
  if (pushes || verb === "pull-request") yield { kind: "publish", what, refs: rest, cwd };
  const merged = mergedRefs(verb, rest);
  if (merged.length > 0) yield { kind: "merge", what, refs: merged, cwd };
  // A second operand of rebase is the branch that changes.
  if (verb === "rebase") yield { kind: "replay", what, refs: rest.slice(0, 1), cwd };
  if (verb === "cherry-pick") yield { kind: "replay", what, refs: rest.map((ref) => ref.replace(/^.*\.\./, "")), cwd };
  if (verb === "rm" || verb === "mv") yield* changes("remove", rest, cwd);
}

/** What a remote holds is published already, so a pull or a fetch counts only from a folder, such as `.`. */
function mergedRefs(verb: string, words: string[]): string[] {
  if (verb === "merge") return words;
  const [source = "", ...refs] = words;
  if (!/^[./~]/.test(source)) return [];
  const taken = refs.filter((ref) => verb === "pull" || (verb === "fetch" && ref.includes(":")));
  return taken.map((ref) => ref.replace(/:.*/, ""));
}

function* forgeIntents(program: string, args: string[], cwd: string): Generator<Intent> {
  const command = operands(args, ["-R", "--repo"]).slice(0, 2).join(" ");
  const isApi = command.startsWith("api ");
  const publishes = isApi
    ? writesPullRequest(args)
    : /^(pr|mr) (create|new|merge|accept)$/.test(command) || (command === "repo create" && args.includes("--push"));
  const refs = args.map((arg) => arg.replace(/^[\w-]+=/, ""));
  if (publishes) yield { kind: "publish", what: `${program} ${isApi ? "api" : command}`, refs, cwd };
}

/** Without a method, a field makes the request a POST. */
function writesPullRequest(args: string[]): boolean {
  if (!args.some((arg) => /^\S+\/(merges|(pulls|merge_requests)(\/[^/]+\/merge)?)$/.test(arg))) return false;
  const method = args.join(" ").match(/ (?:-X ?|--method[ =])(\w+)/)?.[1];
  return method ? /^(POST|PUT)$/i.test(method) : args.some((arg) => /^(-[fF]|--(raw-)?field|--input)/.test(arg));
}

function* boardIntents(args: string[], cwd: string): Generator<Intent> {
  const [action, verb = ""] = operands(args, ["--root"]);
  if (action === "watch" && verb === HUMAN) yield { kind: "person", what: `Reading the mail of ${HUMAN}`, cwd };
  if (action === "run" && PERSON_VERBS.includes(verb)) yield { kind: "person", what: `board run ${verb}`, cwd };
  // Its prompt event speaks for the person.
  if (action === "hook") yield { kind: "person", what: "board hook", cwd };
  const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split("=") : arg));
  if (words.some((word, index) => /^--(from|by)$/.test(word) && words[index + 1] === HUMAN))
    yield { kind: "person", what: `Acting as ${HUMAN}`, cwd };
}

function operands(args: string[], flagsWithValues: string[] = []): string[] {
  return args.filter((arg, index) => !/^-./.test(arg) && !flagsWithValues.includes(args[index - 1] ?? ""));
}
