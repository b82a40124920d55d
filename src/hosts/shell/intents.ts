import path from "node:path";
import { HUMAN } from "../../core/rules/states";
import { patchedFiles } from "../definitions/codex";
import { HOSTS } from "../hosts";
import { resolveHostPath } from "../paths";
import { type Dialect, type Intent, operands, type Subshell } from "./command";
import { forgeIntents, gitIntents } from "./git-intents";
import { posixCommands } from "./posix";
import { powerShellCommands } from "./powershell";
import { scriptOf, unwrapped } from "./wrappers";

const REMOVES = ["rm", "rmdir", "unlink", "mv"];
const WRITES = ["tee", "touch", "truncate"];
const COPIES = ["cp", "mv", "ln"];
const PROMPT_COMMANDS = HOSTS.flatMap(({ promptCommands = [] }) => promptCommands);
const ONLY_LOOKS = ["--help", "--version", "--dry-run"];
const PERSON_VERBS = ["approve", "reject", "retry", "reset", "answer"];
/** How many shells inside shells are read, as in `bash -c "sh -c '…'"`. */
const DEEPEST_SHELL = 5;

/** Knows the usual ways of doing each thing. That stops an agent that takes a short cut, not one that hides its aim. */
export function* shellIntents(line: string, dialect: Dialect, start: string, depth = 0): Generator<Intent> {
  const folders = new Map<Subshell, string>();
  const folderOf = (shell: Subshell | undefined): string =>
    shell ? (folders.get(shell) ?? folderOf(shell.parent)) : start;

  for (const { words, redirects, input, shell } of dialect === "posix"
    ? posixCommands(line)
    : powerShellCommands(line)) {
    const here = folderOf(shell);
    const invocation = unwrapped(words);
    const { program, args, folder } = invocation;
    const cwd = folder ? (resolved(here, folder) ?? path.sep) : here;

    yield* changes("edit", redirects, here);
    yield* changes("edit", filesWrittenBy(program, args), cwd);
    if (REMOVES.includes(program)) yield* changes("remove", operands(args), cwd);
    const assignments = program === "export" ? args : words.slice(0, words.length - args.length);
    if (assignments.includes(`WARLOCK_AGENT=${HUMAN}`)) yield { kind: "person", what: `Acting as ${HUMAN}`, cwd };
    if (args.some((arg) => ONLY_LOOKS.includes(arg))) continue;

    const script = scriptOf(invocation, input);
    const prompter = PROMPT_COMMANDS.find((command) => command === program || command === `${program} ${args[0]}`);
    if (program === "cd" || program === "pushd")
      folders.set(shell, resolved(cwd, operands(args)[0] ?? "~") ?? path.sep);
    else if (prompter) yield { kind: "prompt", what: prompter, cwd };
    else if (program === "git" || program === "hub") yield* gitIntents(program, args, cwd);
    else if (program === "gh" || program === "glab") yield* forgeIntents(program, args, cwd);
    else if (program === "board" || program === "warlock-board") yield* boardIntents(args, cwd);
    else if (program === "apply_patch") yield* changes("edit", patchedFiles(input ?? line), cwd);
    else if (script && depth < DEEPEST_SHELL) yield* shellIntents(...script, cwd, depth + 1);
  }
}

function* changes(kind: "edit" | "remove", names: string[], cwd: string): Generator<Intent> {
  for (const file of names.map((name) => resolved(cwd, name))) if (file) yield { kind, file, cwd };
}

/** `undefined` for a path that starts with a variable other than $PWD and $HOME, or with the `{}` of xargs. */
function resolved(cwd: string, name: string): string | undefined {
  const known = name.replace(/^\$PWD\b/, ".").replace(/^(~|\$HOME)(?=\/|$)/, () => process.env.HOME ?? "~");
  return /^([$~]|\{\}|$)/.test(known) ? undefined : resolveHostPath(cwd, known.replace(/\/\*$/, "/"));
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

function* boardIntents(args: string[], cwd: string): Generator<Intent> {
  const [action, verb = ""] = operands(args, ["--root", "--by", "--duplicate-of"]);
  if (action === "watch" && verb === HUMAN) yield { kind: "person", what: `Reading the mail of ${HUMAN}`, cwd };
  if (action === "run" && PERSON_VERBS.includes(verb)) yield { kind: "person", what: `board run ${verb}`, cwd };
  if (action === "close") yield { kind: "close", item: Number(verb.replace("#", "")), cwd };
  // With a made-up prompt event on stdin, it would approve in the person's name.
  if (action === "hook") yield { kind: "person", what: "board hook", cwd };

  const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split("=") : arg));
  if (words.some((word, index) => /^--(from|by)$/.test(word) && words[index + 1] === HUMAN))
    yield { kind: "person", what: `Acting as ${HUMAN}`, cwd };
}
