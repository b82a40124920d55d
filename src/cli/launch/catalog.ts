/**
 * Every action, in the order of `board --help`. Each is `actions/<name>.ts` and is bundled on its own,
 * so that none pays to load another.
 */
export const ACTIONS = {
  init: "Make the board, in .warlock/board/",
  add: "Add an item",
  status: "Show the board or an item, or move an item",
  send: "Send a message or a verdict",
  watch: "Wait for mail, and print it",
  take: "Claim an item and start on it",
  submit: "Hand an item to its reviewer",
  inbox: "Show what an agent has to read, answer and do",
  log: "Show all that happened to an item or on the board",
  edit: "Change an item's text, people, priority or dependencies",
  comment: "Add a remark to an item",
  close: "Drop an item that nobody should work on",
  run: "Take an item through steps that the board proves",
  work: "Start an agent's command whenever the next move is its own",
  serve: "Open a live page of the board",
  doctor: "Find and repair damage",
  setup: "Teach your agents' hosts about the board",
  mcp: "Serve the board to an agent over MCP",
  hook: "Answer an agent host's event (installed by setup)",
} as const;

type ActionName = keyof typeof ACTIONS;

/** The flags that take no value, so that the action can be found among flags before anything is loaded. */
export const SWITCHES = [
  "--json",
  "-j",
  "--help",
  "-h",
  "--version",
  "-V",
  "--all",
  "--ask",
  "--brief",
  "--fix",
  "--force",
  "--track",
  "--worktree",
  "--dry-run",
  "--remove",
  "--follow",
  "--open",
  "--wake",
  "--gates",
  "--no-try",
] as const;

export function isActionName(word: string | undefined): word is ActionName {
  return word !== undefined && Object.hasOwn(ACTIONS, word);
}

/** Where the first word stands that is neither a flag nor a flag's value; -1 if there is none. */
export function indexOfFirstWord(argv: string[]): number {
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index] as string;
    if (!word.startsWith("-")) return index;
    if (word !== "--" && !word.includes("=") && !SWITCHES.some((flag) => flag === word)) index++;
  }
  return -1;
}

/** Where the action stands. An unknown flag may have hidden it, and the action then refuses that flag by name. */
export function indexOfAction(argv: string[]): number {
  const first = indexOfFirstWord(argv);
  if (isActionName(argv[first])) return first;
  return argv.slice(0, first < 0 ? undefined : first).findIndex(isActionName);
}
