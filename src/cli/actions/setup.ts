import { WarlockError } from "../../errors";
import { optional } from "../../fields/field";
import { agentName, line, listOf, yesOrNo } from "../../fields/values";
import { HOST_NAMES } from "../../hosts/hosts";
import { type SetupResult, setUp } from "../../hosts/setup/setup";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { paragraphs } from "../text/layout";

export const main = mainOf({
  name: "setup",
  summary: `${ACTIONS.setup}: ${HOST_NAMES.join(", ")}`,
  fields: {
    hosts: optional(listOf(line("host"))),
    as: optional(
      agentName("agent"),
      "the agent's name in this one host (default: as set up before, else WARLOCK_AGENT in its session, else the host's name)",
    ),
    dryRun: optional(yesOrNo(), "say what would change, and write nothing"),
    remove: optional(yesOrNo(), "take out what setup added; with no host named, all of it"),
  },
  words: ["hosts..."],
  examples: ["setup claude codex", "setup", "setup gemini --as reviewer", "setup --remove --dry-run"],
  run({ hosts = [], as, dryRun = false, remove = false }, call) {
    const outcome = setUp(call.whereabouts, { hosts, agent: as, dryRun, remove });
    const result = { ...outcome, ...(dryRun && { dryRun }) };
    const report = reportOf(outcome, dryRun, remove);
    const faults = outcome.files.flatMap(({ file, cause }) => (cause ? [`${file} ${cause}.`] : []));
    if (faults.length === 0) return { result, text: (style) => style.block(report) };
    const advice = "Put that right, and run this command again.";
    throw new WarlockError(null, paragraphs([...faults, advice].join("\n"), report), result);
  },
});

function reportOf({ project, files, notes }: SetupResult, dryRun: boolean, remove: boolean): string {
  const listed = files.filter(({ change }) => !remove || change !== "unchanged");
  if (listed.length === 0) return `Nothing to remove in ${project}.`;
  const heading = dryRun ? `Nothing was written. A real run would leave, in ${project}:` : `In ${project}:`;
  return paragraphs(
    [heading, ...listed.map(({ file, change }) => `  ${change.padEnd(10)}  ${file}`)].join("\n"),
    notes.map((note) => `- ${note}`).join("\n"),
  );
}
