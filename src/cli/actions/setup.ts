import { WarlockError } from "../../errors";
import { HOST_NAMES } from "../../hosts/hosts";
import { type SetupResult, setUp } from "../../hosts/setup/setup";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { paragraphs } from "../text/layout";

export const main = mainOf({
  name: "setup",
  summary: `${ACTIONS.setup}: ${HOST_NAMES.join(", ")}`,
  arguments: "[hosts...]",
  flags: {
    "--as <agent>": "the agent's name in this one host (default: WARLOCK_AGENT in its session, else the host's name)",
    "--dry-run": "say what would change, and write nothing",
    "--remove": "take out what setup added; with no host named, all of it",
  },
  examples: ["setup claude codex", "setup gemini --as reviewer", "setup --remove --dry-run"],
  run(call) {
    const [dryRun, remove] = [call.has("dry-run"), call.has("remove")];
    const outcome = setUp(call.whereabouts, { hosts: call.words, agent: call.text("as"), dryRun, remove });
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
