import path from "node:path";
import { HUMAN } from "../../core/states";
import { HOSTS } from "../hosts";
import { type HookEvent, patchedFiles } from "./event";
import { simpleCommands } from "./shell";

/** What a tool call is about to do, of the things that a run cares about. `cwd` is where it does it. */
export type Intent = { cwd: string } & (
  | { kind: "edit" | "remove"; file: string }
  | { kind: "publish" | "merge"; what: string; refs: string[] }
  | { kind: "person"; what: string }
  | { kind: "client"; what: string }
);

/** Words that may stand before the program: wrappers, their flags and numbers, keywords, and variables. */
const PREFIX =
  /^(env|sudo|command|exec|time|timeout|nice|nohup|xargs|npx|p?npm|yarn|node|if|then|elif|else|while|until|do|[!{]|-.*|\d+\w?|\w+=.*)$/s;
const REMOVES = ["rm", "rmdir", "unlink", "mv"];
const WRITES = ["tee", "touch", "truncate"];
const COPIES = ["cp", "mv", "ln"];
const CLIENTS = HOSTS.flatMap(({ ambiguousClients = [] }) => ambiguousClients);
const ONLY_LOOKS = ["--help", "--version", "--dry-run"];
const PERSON_VERBS = ["approve", "reject", "retry", "reset", "answer"];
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
    const cwd = folders.at(-1) ?? start;
    folders[nesting] = cwd;
    if (depth < DEEPEST_SHELL) for (const inner of substitutions) yield* shellIntents(inner, cwd, depth + 1);
    const first = words.findIndex((word) => !PREFIX.test(word));
    const [executable = "", ...args] = first < 0 ? [] : words.slice(first);
    const program = path.basename(executable).replace(/\.(exe|cmd|js)$/, "");
    yield* changes("edit", [...redirects, ...filesWrittenBy(program, args)], cwd);
    if (REMOVES.includes(program)) yield* changes("remove", operands(args), cwd);
    if (words.includes(`WARLOCK_AGENT=${HUMAN}`)) yield { kind: "person", what: `Acting as ${HUMAN}`, cwd };
    if (args.some((arg) => ONLY_LOOKS.includes(arg))) continue;
    if (program === "cd" || program === "pushd") folders[nesting] = resolved(cwd, operands(args)[0] ?? "~") ?? path.sep;
    else if (CLIENTS.includes(program)) yield { kind: "client", what: program, cwd };
    else if (program === "git") yield* gitIntents(args, cwd);
    else if (program === "gh" || program === "glab") yield* forgeIntents(program, args, cwd);
    else if (program === "board" || program === "warlock-board") yield* boardIntents(args, cwd);
    else if (program === "apply_patch") yield* changes("edit", patchedFiles(line), cwd);
    else if (/^((ba|da|z)?sh|eval)$/.test(program) && depth < DEEPEST_SHELL)
      yield* shellIntents(program === "eval" ? args.join(" ") : (operands(args)[0] ?? ""), cwd, depth + 1);
  }
}

function* changes(kind: "edit" | "remove", names: string[], cwd: string): Generator<Intent> {
  for (const file of names.map((name) => resolved(cwd, name))) if (file) yield { kind, file, cwd };
}

/** Only the shell knows where a path leads that starts with another variable. */
function resolved(cwd: string, name: string): string | undefined {
  const known = name.replace(/^\$PWD\b/, ".").replace(/^(~|\$HOME)(?=\/|$)/, () => process.env.HOME ?? "~");
  return /^([$~]|$)/.test(known) ? undefined : path.resolve(cwd, known.replace(/\/\*$/, "/"));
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

function* gitIntents(args: string[], start: string): Generator<Intent> {
  const [verb, ...rest] = operands(args, ["-C", "-c", "--git-dir", "--work-tree", "-m", "-F", "-s", "-X"]);
  const folder = args.indexOf("-C");
  const cwd = folder < 0 || folder > args.indexOf(verb ?? "") ? start : path.resolve(start, args[folder + 1] ?? ".");
  if (verb === "push") yield { kind: "publish", what: "git push", refs: rest, cwd };
  if (verb === "merge" && rest.length > 0) yield { kind: "merge", what: "git merge", refs: rest, cwd };
  if (verb === "rm" || verb === "mv") yield* changes("remove", rest, cwd);
}

function* forgeIntents(program: string, args: string[], cwd: string): Generator<Intent> {
  const what = [program, ...operands(args, ["-R", "--repo"]).slice(0, 2)].join(" ");
  if (/ (pr|mr) (create|new|merge)$/.test(what)) yield { kind: "publish", what, refs: args, cwd };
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
