import { resolveHostPath } from "../paths";
import { EVERY_BRANCH, type Intent, operands } from "./command";

const GIT_VALUE_FLAGS =
  "-C -c --git-dir --work-tree --namespace -m --message -F --file -s --strategy -X --strategy-option".split(" ");

export function* gitIntents(program: string, args: string[], start: string): Generator<Intent> {
  const [verb = "", ...rest] = operands(args, GIT_VALUE_FLAGS);
  const folder = args.indexOf("-C");
  const cwd = folder < 0 || folder > args.indexOf(verb) ? start : resolveHostPath(start, args[folder + 1] ?? ".");
  const what = `${program} ${verb}`;

  const pushes =
    verb === "push"
      ? !args.some((arg) => /^-[fuqv]*[nh][fuqv]*$/.test(arg))
      : verb === "subtree" && rest.includes("push");
  if (pushes || verb === "pull-request") yield { kind: "publish", what, refs: pushedRefs(verb, rest, args), cwd };

  const merged = mergedRefs(verb, rest);
  if (merged.length > 0) yield { kind: "merge", what, refs: merged, cwd };
  // A second operand of rebase is the branch that changes.
  if (verb === "rebase") yield { kind: "replay", what, refs: rest.slice(0, 1), cwd };
  if (verb === "cherry-pick") yield { kind: "replay", what, refs: rest.map((ref) => ref.replace(/^.*\.\./, "")), cwd };
  if (verb === "reset" || verb === "update-ref") yield { kind: "replay", what, refs: rest.slice(-1), cwd };

  if (verb === "rm" || verb === "mv")
    for (const file of rest) yield { kind: "remove", file: resolveHostPath(cwd, file), cwd };
}

/** The refs after the remote's name. With none, git pushes the branch that is checked out. */
function pushedRefs(verb: string, words: string[], args: string[]): string[] {
  if (args.some((arg) => /^--(all|branches|mirror)$/.test(arg))) return [EVERY_BRANCH];
  return verb === "push" ? words.slice(1) : words;
}

/** What a remote holds is published already, so a pull or a fetch counts only from a folder, such as `.`. */
function mergedRefs(verb: string, words: string[]): string[] {
  if (verb === "merge") return words;
  const [source = "", ...refs] = words;
  if (!/^[./~]/.test(source)) return [];
  const taken = refs.filter((ref) => verb === "pull" || (verb === "fetch" && ref.includes(":")));
  return taken.map((ref) => ref.replace(/:.*/, ""));
}

export function* forgeIntents(program: string, args: string[], cwd: string): Generator<Intent> {
  const command = operands(args, ["-R", "--repo"]).slice(0, 2).join(" ");
  const isApi = command.startsWith("api ");
  const publishes = isApi
    ? writesPullRequest(args)
    : /^(pr|mr) (create|new|merge|accept)$/.test(command) || (command === "repo create" && args.includes("--push"));
  // The branch may be the value of --head, a field such as `head=topic`, or the operand of `pr merge`.
  const refs = args.flatMap((arg, index) => {
    const isHead =
      /^(-H|--head|--source-branch)$/.test(args[index - 1] ?? "") || /^(merge|accept)$/.test(args[index - 1] ?? "");
    return arg.match(/^(?:--)?(?:head|source[-_]branch)=(.+)/)?.[1] ?? (isHead && !arg.startsWith("-") ? arg : []);
  });
  if (publishes) yield { kind: "publish", what: `${program} ${isApi ? "api" : command}`, refs, cwd };
}

/** Without a method, a field makes the request a POST. */
function writesPullRequest(args: string[]): boolean {
  if (!args.some((arg) => /^\S+\/(merges|(pulls|merge_requests)(\/[^/]+\/merge)?)$/.test(arg))) return false;
  const method = args.join(" ").match(/ (?:-X ?|--method[ =])(\w+)/)?.[1];
  return method ? /^(POST|PUT)$/i.test(method) : args.some((arg) => /^(-[fF]|--(raw-)?field|--input)/.test(arg));
}
