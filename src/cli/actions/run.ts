import { isOneEditApart } from "../../core/mail/names";
import { badArgument, quoted } from "../../errors";
import type { Action } from "../action";
import { ACTIONS, indexOfFirstWord } from "../launch/catalog";
import type { Main } from "../launch/dispatch";
import { mainOf } from "../main";
import { mentionsJson, printHelp, reportFailure } from "../output/report";
import { AGENT_ACTIONS, WORKER } from "../run/agent";
import { PERSON_ACTIONS } from "../run/person";
import { indented, table } from "../text/layout";

export const main: Main = async (argv) => {
  const first = indexOfFirstWord(argv);
  const word = argv[first];
  const perform = (action: Action): ReturnType<Main> => mainOf(action)(argv.toSpliced(first, 1));
  const action = [...AGENT_ACTIONS, ...PERSON_ACTIONS, WORKER].find(({ name }) => name === `run ${word}`);
  if (action) return perform(action);

  // Loaded late, since its libraries would slow the start of every other run command.
  const { RUN_INIT } = await import("../run/init");
  if (word === "init") return perform(RUN_INIT);

  const listed = [RUN_INIT, ...AGENT_ACTIONS, ...PERSON_ACTIONS];
  if (word === "help" || argv.includes("--help") || argv.includes("-h")) return printHelp(overview(listed));
  const names = listed.map(({ name }) => name.slice("run ".length));
  const meant =
    word && (/^#?\d+$/.test(word) ? `next ${word.replace("#", "")}` : names.find((name) => isOneEditApart(word, name)));
  const fault = word === undefined ? "Say what to do with a run." : `Unknown command ${quoted(`run ${word}`)}.`;
  const advice = meant ? `Try \`board run ${meant}\`.` : `The commands: ${names.join(", ")}. See \`board run --help\`.`;
  return reportFailure(badArgument(`${fault} ${advice}`), mentionsJson(argv));
};

function overview(listed: Action[]): string {
  const rows = indented(table(listed.map(({ name, summary }) => [name, summary]))).split("\n");
  return [
    `Usage: board run <command> [--json]    ${ACTIONS.run}.`,
    "",
    ...rows.slice(0, -PERSON_ACTIONS.length),
    "",
    "For a person, at a terminal:",
    ...rows.slice(-PERSON_ACTIONS.length),
    "",
    "The id may be left out inside the run's worktree, or when one run is live.",
    "Flags: board run <command> --help",
    "",
    "Examples:",
    "  board run start 1 --worktree",
    "",
  ].join("\n");
}
