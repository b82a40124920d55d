import fs from "node:fs";
import path from "node:path";
import { badArgument, errnoOf, messageOf } from "../../errors";
import { parseValue } from "../../fields/field";
import { oneOf } from "../../fields/values";
import { tryGit } from "../../git/git";
import { bestEffort } from "../../store/disk/disk";
import { decodeText } from "../../store/disk/text";
import type { Problem } from "../../store/doctor/problems";
import { isInside } from "../../store/locate/checkout";
import { BOARD_DIRECTORY } from "../../store/locate/layout";
import { type Location, locateBoard, type Whereabouts } from "../../store/locate/locate";
import { hostedAgent } from "../agent";
import type { Host } from "../definitions/host";
import { HOST_NAMES, HOSTS } from "../hosts";
import { resolveLinks } from "../paths";
import { addHooks, hasOutdatedHook, removeHooks } from "./hook-settings";
import { INSTRUCTIONS } from "./instructions";
import { JsonText } from "./json-text";
import { MARKDOWN, withBlock } from "./marked-block";
import { addServer, removeServer, serverEntry, withTomlServer } from "./server-settings";
import { editUserFile, type FileChange, LeftAlone } from "./user-file";

const AGENTS = "AGENTS.md";

export interface SetupInput {
  hosts: string[];
  agent?: string | undefined;
  dryRun: boolean;
  remove: boolean;
}

export interface SetupResult {
  project: string;
  files: { file: string; change: FileChange | "left alone"; cause?: string }[];
  /** What the person must still do. */
  notes: string[];
}

type Edit = [file: string, edit: (text: string) => string];

/** A host, with the `--as` of its hooks and its server. */
interface NamedHost {
  host: Host;
  agent: string | undefined;
}

/** With no host named, it updates or removes those that are set up already. */
export function setUp(whereabouts: Whereabouts, input: SetupInput): SetupResult {
  const { dryRun, remove } = input;
  const names = input.hosts.map((name) => parseValue(oneOf("host", HOST_NAMES), name));
  const agent = input.agent && hostedAgent(input.agent);
  if (agent && new Set(names).size !== 1)
    throw badArgument(`--as names the agent of one host, as in: board setup ${names[0] ?? "claude"} --as ${agent}`);

  const location = locateBoard(whereabouts);
  const project = settingsRoot(location);
  if (project === bestEffort(() => fs.realpathSync(process.getBuiltinModule("node:os").homedir())))
    throw badArgument(
      "This is your home folder, whose settings apply to every project. Run `board setup` in a project.",
    );

  const earlier = new Map(HOSTS.map((host) => [host, earlierSetup(project, host)]));
  const isChosen = (host: Host): boolean =>
    names.length > 0 ? names.includes(host.name) : remove || earlier.get(host) !== undefined;
  const chosen = HOSTS.filter(isChosen).map((host) => ({ host, agent: agent ?? earlier.get(host)?.agent }));

  const keepsInstructions = !remove || HOSTS.some((host) => !isChosen(host) && earlier.get(host));
  const edits: Edit[] = [
    [AGENTS, (text) => withBlock(text, MARKDOWN, keepsInstructions ? INSTRUCTIONS : undefined)],
    ...chosen.flatMap((named) => [...instructionEdits(project, named.host, remove), ...settingsEdits(named, remove)]),
  ];
  const files = [...new Set(edits.map(([file]) => file))].map((file) => applyEdits(project, file, edits, dryRun));

  const notes = remove ? [] : [...notesOnHosts(chosen, location), ...notesOnGit(project, files)];
  return { project, files, notes };
}

/** `doctor`'s finding for each host that still has the hooks of an earlier release. */
export function outdatedHooks(whereabouts: Whereabouts): Problem[] {
  const project = settingsRoot(locateBoard(whereabouts));
  const isOutdated = (host: Host): boolean => {
    const earlier = earlierSetup(project, host);
    try {
      return earlier !== undefined && hasOutdatedHook(new JsonText(earlier.text), host, earlier.agent);
    } catch (error) {
      if (error instanceof LeftAlone) return false;
      throw error;
    }
  };
  return HOSTS.filter(isOutdated).map(({ hooks }) => ({
    file: hooks.file,
    problem: "has the hooks of an earlier release",
    remedy: "Run `board setup` to bring them up to date, and start a new session.",
  }));
}

/** A file that cannot be changed safely is reported, and does not stop the others. */
function applyEdits(project: string, file: string, edits: Edit[], dryRun: boolean): SetupResult["files"][number] {
  const editAll = (text: string): string =>
    edits.reduce((edited, [name, edit]) => (name === file ? edit(edited) : edited), text);
  try {
    return { file, change: editUserFile(project, file, editAll, dryRun) };
  } catch (error) {
    if (error instanceof LeftAlone) return { file, change: "left alone", cause: error.message };
    if (errnoOf(error)) return { file, change: "left alone", cause: `cannot be changed (${messageOf(error)})` };
    throw error;
  }
}

/** The board's project, or in a linked worktree the same place in that checkout. */
function settingsRoot({ cwd, checkout, project, found }: Location): string {
  const isElsewhere = checkout && isInside(checkout.main, project) && !isInside(checkout.top, project);
  const here = isElsewhere ? path.join(checkout.top, path.relative(checkout.main, project)) : project;
  return found ? here : (checkout?.top ?? cwd);
}

/** `undefined` if the host's settings hold no hook of ours. */
function earlierSetup(project: string, host: Host): { text: string; agent: string | undefined } | undefined {
  const text = bestEffort(() => decodeText(fs.readFileSync(path.join(project, host.hooks.file))));
  // Found in the text and not in the parsed JSON, so that a file with a typo in it is still reported.
  const hook = text?.match(new RegExp(`"board hook ${host.name}(?: --as ([a-z0-9-]+))?`));
  return text && hook ? { text, agent: hook[1] } : undefined;
}

function instructionEdits(project: string, { imports, override }: Host, remove: boolean): Edit[] {
  const real = (file: string): string | undefined => bestEffort(() => resolveLinks(path.join(project, file)));
  const edits: Edit[] = [];
  if (override && fs.existsSync(path.join(project, override)))
    edits.push([override, (text) => withBlock(text, MARKDOWN, remove ? undefined : INSTRUCTIONS)]);
  if (imports) {
    const isImported = (text: string): boolean => /(^|\s)@(\.\/)?AGENTS\.md(\s|$)/.test(text);
    const edit = (text: string): string => {
      const own = withBlock(text, MARKDOWN, undefined);
      return remove || isImported(own) ? own : withBlock(text, MARKDOWN, imports.line);
    };
    edits.push([imports.file, edit]);
  }
  // CLAUDE.md is often a link to AGENTS.md, which has the block already.
  return edits.filter(([file]) => real(file) !== real(AGENTS));
}

function settingsEdits({ host, agent }: NamedHost, remove: boolean): Edit[] {
  const server = serverEntry(host, agent);
  const editServer = host.mcp.file.endsWith(".toml")
    ? (text: string): string => withTomlServer(text, remove ? undefined : server)
    : jsonEdit((settings) => (remove ? removeServer(settings) : addServer(settings, server)));
  return [
    [host.hooks.file, jsonEdit((settings) => (remove ? removeHooks(settings, host) : addHooks(settings, host, agent)))],
    [host.mcp.file, editServer],
  ];
}

function jsonEdit(change: (settings: JsonText) => void): (text: string) => string {
  return (text) => {
    const settings = new JsonText(text);
    const before = settings.text;
    change(settings);
    if (settings.text === before) return text;
    return settings.isEmpty() ? "" : settings.text;
  };
}

function notesOnHosts(chosen: NamedHost[], { project, found }: Location): string[] {
  const folder = JSON.stringify(path.join(project, BOARD_DIRECTORY));
  const notes = chosen.flatMap(({ host: { name, title, approval, openSandbox, secondSession }, agent }) => [
    `${title} is the agent "${agent ?? name}". In it, ${approval}.`,
    agent
      ? `With --as, all ${title} sessions here share that name and its mail. For two names, remove this host, set it up without --as, and start one session as: ${secondSession}`
      : `Two ${title} sessions here share that name and its mail. To give one its own name, start it as: ${secondSession}`,
    `To let a sandboxed ${title} in a worktree write to the board, ${openSandbox(folder)}.`,
  ]);
  if (chosen.length === 0)
    notes.push(`To add hooks and the MCP server, name your hosts: board setup ${HOST_NAMES.join(" ")}`);
  return found ? notes : ["There is no board yet: run `board init`.", ...notes];
}

function notesOnGit(project: string, files: SetupResult["files"]): string[] {
  const names = files.map(({ file }) => file);
  // One call each, since git refuses the whole list if one path leads through a link.
  const ignored = names.filter((file) => tryGit(project, ["check-ignore", "--quiet", "--", file]).ok);
  if (ignored.length === 0) return ["Commit these files: a worktree has only what is committed."];

  const others = names.filter((file) => !ignored.includes(file));
  return [
    `git ignores ${ignored.join(", ")}, so worktrees will lack ${ignored.length > 1 ? "them" : "it"}, and agents there will go without. To change that: git add --force ${ignored.join(" ")}`,
    ...(others.length > 0 ? [`Commit ${others.join(", ")}: a worktree has only what is committed.`] : []),
  ];
}
