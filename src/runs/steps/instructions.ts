import { shellWord } from "../../core/shell-word";
import type { BoardItem } from "../../store/items/item-format";
import type { Board } from "../../store/locate/board";
import { localRunFile } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { currentStep } from "../engine/position";
import type { RunAndItem } from "../engine/record";
import { outputOf } from "../gates/logs";
import { allowedFilesInWords } from "./edit-rules";
import type { HandIn } from "./hand-ins";

/** All that an agent needs for the open step, as Markdown. */
export function instructionsFor(board: Board, { run, item }: RunAndItem, { goal, example, shortcut }: HandIn): string {
  const step = currentStep(run);
  const { worktree, branch } = run.fix ?? run;
  const place = `Work in ${worktree} (branch ${branch}). This step may change ${allowedFilesInWords(run)}.`;
  // From the top of a worktree, only a board at the top of the repository is found.
  const root = board.project === run.repository ? "" : ` --root ${shellWord(board.project)}`;
  const earlier = Object.entries(run.outputs).map(
    ([id, output]) => `### ${id}\n${output.plan ?? JSON.stringify(output)}`,
  );
  const commands = [
    ...(shortcut ? [`    board ${shortcut(item.id)}${root}\nor`] : []),
    `    board run done ${item.id}${root} --output ${shellWord(JSON.stringify(example))}`,
    `To ask a person: \`board run ask ${item.id} "<question>"\`.`,
  ];

  return [
    taskSection(item),
    section(`Step: ${step.id}`, goal, place, root && `Add \`${root.trim()}\` to each \`board\` command there.`),
    section("How this project does it", run.settings.instructions[step.type]),
    section("Notes for this step", step.instructions),
    section("Why the run came back", run.back?.reason, indent(run.back?.detail), ...failureParagraphs(board, run)),
    section("Answers from a person", ...run.answers.map(({ question, answer }) => `Q: ${question}\nA: ${answer}`)),
    rulesSection(run),
    section("Earlier outputs", ...earlier),
    section("Hand in, with your own values", commands.join("\n")),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function failureParagraphs(board: Board, { item, base, failure }: Run): (string | undefined)[] {
  const paragraphs = (heading: string, log: string): (string | undefined)[] => [
    `${heading} (log: ${localRunFile(board, item, log).path}):`,
    indent(outputOf(board, item, log)),
  ];
  if (!failure) return [];
  return [
    ...paragraphs(`The output of \`${failure.command}\``, failure.log),
    ...(failure.baseLog ? paragraphs(`On ${base}`, failure.baseLog) : []),
  ];
}

function indent(text: string | undefined): string | undefined {
  return text?.replace(/^(?=.)/gm, "    ");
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
