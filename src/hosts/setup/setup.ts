import fs from "node:fs";
import path from "node:path";
import { badArgument, errnoOf, messageOf } from "../../errors";
import { parseValue } from "../../fields/field";
import { oneOf } from "../../fields/values";
import { bestEffort } from "../../store/disk/disk";
import { isInside } from "../../store/locate/checkout";
import { BOARD_DIRECTORY, type Location, locateBoard, type Whereabouts } from "../../store/locate/locate";
import { hostedAgent } from "../agent";
import { HOST_NAMES, HOSTS, type Host } from "../hosts";
import { resolveLinks } from "../links";
import { addHooks, removeHooks } from "./hook-settings";
import { JsonText } from "./json-text";
import { MARKDOWN, withBlock } from "./marked-block";
import { PROTOCOL } from "./protocol";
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

/** Each file stands alone: one that cannot be changed safely is named, and the others are still done. */
export function setUp(whereabouts: Whereabouts, input: SetupInput): SetupResult {
  const names = input.hosts.map((name) => parseValue(oneOf("host", HOST_NAMES), name));
  const agent = input.agent && hostedAgent(input.agent);
  const { dryRun, remove } = input;
  const hosts = HOSTS.filter(({ name }) => names.includes(name) || (remove && names.length === 0));
  if (agent && hosts.length !== 1)
    throw badArgument(`--as names the agent of one host, as in: board setup ${names[0] ?? "claude"} --as ${agent}`);
  const location = locateBoard(whereabouts);
  const project = settingsRoot(location);
  const keepsProtocol = !remove || HOSTS.some((host) => !hosts.includes(host) && isSetUp(project, host));
  const edits: Edit[] = [
    [AGENTS, (text) => withBlock(text, MARKDOWN, keepsProtocol ? PROTOCOL : undefined)],
    ...hosts.flatMap((host) => [...instructionEdits(project, host, remove), ...settingsEdits(host, agent, remove)]),
  ];
  const files = [...new Set(edits.map(([file]) => file))].map((file): SetupResult["files"][number] => {
    const editAll = (text: string): string =>
      edits.reduce((edited, [name, edit]) => (name === file ? edit(edited) : edited), text);
    try {
      return { file, change: editUserFile(project, file, editAll, dryRun) };
    } catch (error) {
      if (error instanceof LeftAlone) return { file, change: "left alone", cause: error.message };
      if (errnoOf(error)) return { file, change: "left alone", cause: `cannot be changed (${messageOf(error)})` };
      throw error;
    }
  });
  return { project, files, notes: remove ? [] : notesFor(hosts, agent, location) };
}

/** The board's project, or in a linked worktree the same place in that checkout. */
function settingsRoot({ cwd, checkout, project, found }: Location): string {
  const isElsewhere = checkout && isInside(checkout.main, project) && !isInside(checkout.top, project);
  const here = isElsewhere ? path.join(checkout.top, path.relative(checkout.main, project)) : project;
  const root = found ? here : (checkout?.top ?? cwd);
  if (root === bestEffort(() => fs.realpathSync(process.getBuiltinModule("node:os").homedir())))
    throw badArgument(
      "This is your home folder, whose settings apply to every project. Run `board setup` in a project.",
    );
  return root;
}

function isSetUp(project: string, { name, hooks }: Host): boolean {
  return bestEffort(() => fs.readFileSync(path.join(project, hooks.file)).includes(`"board hook ${name}`)) === true;
}

function instructionEdits(project: string, { imports, override }: Host, remove: boolean): Edit[] {
  const real = (file: string): string | undefined => bestEffort(() => resolveLinks(path.join(project, file)));
  const edits: Edit[] = [];
  if (override && fs.existsSync(path.join(project, override)))
    edits.push([override, (text) => withBlock(text, MARKDOWN, remove ? undefined : PROTOCOL)]);
  if (imports) {
    const isImported = (text: string): boolean => /(^|\s)@(\.\/)?AGENTS\.md(\s|$)/.test(text);
    const edit = (text: string): string => {
      const own = withBlock(text, MARKDOWN, undefined);
      return remove || isImported(own) ? own : withBlock(text, MARKDOWN, imports.line);
    };
    edits.push([imports.file, edit]);
  }
  return edits.filter(([file]) => real(file) !== real(AGENTS));
}

function settingsEdits(host: Host, agent: string | undefined, remove: boolean): Edit[] {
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
    return settings.isSpent() ? "" : settings.text;
  };
}

function notesFor(hosts: Host[], agent: string | undefined, { project, found }: Location): string[] {
  const folder = JSON.stringify(path.join(project, BOARD_DIRECTORY));
  return [
    ...(found ? [] : ["There is no board yet: run `board init`."]),
    ...(hosts.length > 0
      ? []
      : [`To add hooks and the MCP server, name your hosts: board setup ${HOST_NAMES.join(" ")}`]),
    ...hosts.flatMap(({ name, title, approval, openSandbox }) => [
      `${title} is the agent "${agent ?? name}". In it, ${approval}.`,
      `To let a sandboxed ${title} in a worktree write to the board, ${openSandbox(folder)}.`,
    ]),
    "Commit these files: a worktree has only what is committed.",
  ];
}
