import { shellWord } from "../../core/shell-word";
import type { BoardItem } from "../../store/items/item-format";
import type { Run } from "../../store/runs/run-format";
import { currentStep } from "../engine/position";
import type { Standing } from "../engine/record";
import { allowedFilesInWords } from "./edit-rules";
import type { StepKind } from "./steps";

/** All that an agent needs for the open step, as Markdown. */
export function instructionsFor({ run, item }: Standing, { goal, example }: StepKind, project: string): string {
  const step = currentStep(run);
  const { worktree, branch } = run.fix ?? run;
  const place = `Work in ${worktree}, on the branch ${branch} (base: ${run.base}). This step may change ${allowedFilesInWords(run)}.`;
  // From the top of a worktree, only a board at the top of the repository is found.
  const root = project === run.repository ? "" : ` --root ${shellWord(project)}`;
  const earlier = Object.entries(run.outputs).map(
    ([id, output]) => `### ${id}\n${output.plan ?? JSON.stringify(output)}`,
  );
  return [
    taskSection(item),
    section(`Step: ${step.id}`, goal, place, root && `Add \`${root.trim()}\` to each \`board\` command there.`),
    section("How this project does it", run.settings.instructions[step.type]),
    section("Notes for this step", step.instructions),
    section("Why the run came back", run.back?.reason, run.back?.detail?.replace(/^/gm, "    ")),
    section("Answers from a person", ...run.answers.map(({ question, answer }) => `Q: ${question}\nA: ${answer}`)),
    rulesSection(run),
    section("Earlier outputs", ...earlier),
    section(
      "Hand in",
      "With your own values:",
      `    board run done ${item.id}${root} --output ${shellWord(JSON.stringify(example))}`,
      `\`--output -\` reads stdin, and \`--output @file\` a file outside the worktree. If only a person can tell you how to go on: \`board run ask ${item.id} "<question>"\`.`,
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function taskSection({ id, title, body }: BoardItem): string {
  return section(`Task: item ${id}`, title, body);
}

export function rulesSection({ settings }: Run): string {
  return section("Project rules", ...settings.rules.map(({ file, text }) => `### ${file}\n${text}`));
}

/** Empty when it has nothing to say. */
export function section(heading: string, ...paragraphs: (string | undefined)[]): string {
  const text = paragraphs.filter(Boolean).join("\n\n");
  return text && `## ${heading}\n${text}`;
}
