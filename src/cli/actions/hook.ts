import arg from "arg";
import { messageOf, quoted } from "../../errors";
import { chosenName } from "../../hosts/agent-shell";
import { type HookCall, runHook } from "../../hosts/hook/hook";
import { findHost, HOST_NAMES } from "../../hosts/hosts";
import { decodeText, readUpTo } from "../../store/disk/text";
import type { Main } from "../launch/dispatch";
import { isTerminal, STDERR, STDOUT, writeAll } from "../output/output";

const STDIN = 0;
const LARGEST_EVENT_MIB = 64;
/** What Claude Code takes, from a background hook, as the signal to start a turn. */
const WAKE_EXIT_CODE = 2;

const HELP = `Usage: board hook <${HOST_NAMES.join("|")}> [options]

Reads an agent host's event on stdin, and answers in that host's format. \`board setup <host>\` installs it.
It exits 0 whatever goes wrong, and logs its errors to .warlock/board/.local/hook-errors.log.

Options:
  --as <agent>      the agent in this host (default: WARLOCK_AGENT, else the host's name)
  --root <project>  the project that holds the board (default: WARLOCK_BOARD_ROOT)
  --wake            wait in the background, and wake the idle agent when work comes
  --session <id>    with --wake: the session to wake, instead of an event on stdin

Examples:
  board hook claude --as reviewer < event.json
`;

/** Even bad usage exits 0, since a host takes another exit code as an order to deny the tool or to hold the agent. */
export const main: Main = async (argv, load) => {
  try {
    if (argv.includes("--help") || argv.includes("-h")) {
      writeAll(STDOUT, HELP);
      return 0;
    }

    const answer = await runHook(parse(argv), {
      policy: (use) => load("hook-policy", use),
      turn: (use) => load("hook-turn", use),
      mail: () => load("hook-mail", "notice"),
      guard: (use) => load("hook-guard", use),
    });
    if (!answer) return 0;

    if ("reply" in answer) writeAll(STDOUT, `${JSON.stringify(answer.reply)}\n`);
    else writeAll(STDERR, `${"wakeUp" in answer ? answer.wakeUp : `board hook: ${answer.unlogged}`}\n`);
    return "wakeUp" in answer ? WAKE_EXIT_CODE : 0;
  } catch (error) {
    writeAll(STDERR, `board hook: ${messageOf(error)} See \`board hook --help\`.\n`);
    return 0;
  }
};

/** Commander would be most of what this command costs, and even Node's `parseArgs` a fifth. */
function parse(argv: string[]): HookCall {
  const given = arg({ "--as": String, "--root": String, "--session": String, "--wake": Boolean }, { argv });
  const { _: positionals, "--session": session } = given;

  const host = findHost(positionals.join(" "));
  if (!host) throw new Error(`Unknown host ${quoted(positionals.join(" "))}. Use one of: ${HOST_NAMES.join(", ")}.`);
  if (session === undefined && isTerminal(STDIN)) throw new Error("It reads a host's event on stdin.");
  return {
    host,
    agent: chosenName(given["--as"]?.trim(), process.env.WARLOCK_AGENT?.trim()) ?? host.name,
    root: given["--root"],
    wake: given["--wake"] === true,
    readEvent: session ? () => JSON.stringify({ hook_event_name: host.events.stop, session_id: session }) : readStdin,
  };
}

function readStdin(): string {
  const limit = LARGEST_EVENT_MIB * 2 ** 20;
  const bytes = readUpTo(STDIN, limit);
  if (bytes.length > limit) throw new Error(`The event is over the limit of ${LARGEST_EVENT_MIB} MiB.`);
  return decodeText(bytes) ?? "";
}
