import * as z from "zod/mini";
import { git } from "../../git/git";
import type { BoardItem } from "../../store/items/item-format";
import { BOARD_VERDICTS } from "../../store/mail/message-format";
import type { RunSettings } from "../../store/runs/run-format";
import { parseObject, shapeErrors } from "../config/shape";
import type { GateOutcome } from "../engine/events";
import { currentStep } from "../engine/position";
import { rulesSection, section, taskSection } from "../steps/instructions";
import { bulleted, NO_TEST_CHANGED } from "../wording";
import type { Attempt } from "./attempt";

const MOST_FINDINGS_CHARACTERS = 64 * 1024;
const REPLY_FORMAT = `Review the diff below against the task. Change no file. Print one JSON object and nothing else, either
{"verdict":"approved","findings":[]} or
{"verdict":"changes-requested","findings":["src/cart.js:12: the sum is still rounded twice"]}`;

/** Has `review.command` review the change. Only a well-formed approval passes. */
export function runReview(attempt: Attempt, item: BoardItem): Promise<GateOutcome> {
  return attempt.inUndisturbedCheckout(() => askProgram(attempt, item));
}

async function askProgram(attempt: Attempt, item: BoardItem): Promise<GateOutcome> {
  const { command: run, timeoutSec } = attempt.run.settings.review as NonNullable<RunSettings["review"]>;
  const [input, output] = [attempt.file("request.md"), attempt.file("reply.json")];
  input.replace(requestOf(attempt, item));
  const failure = await attempt.execute({ name: "review", run, timeoutSec, input, output });
  if (failure) return { result: "stuck", reason: `review.command ${failure.how}.`, failure };

  // Models like to put their JSON in a fence.
  const text = (output.read() ?? "").trim().replace(/^```(?:json)?\r?\n([\s\S]*)\n```$/, "$1");
  const reply = text === "" ? "is empty" : parseObject(text);
  const schema = z.object({ verdict: z.enum(BOARD_VERDICTS), findings: z.array(z.string()) });
  // The errors are stored, so they are cut before they quote the reply.
  const errors = typeof reply === "string" ? [`It ${reply.replace(/ \(.*/s, "")}.`] : shapeErrors(schema, reply);
  if (errors.length > 0)
    return {
      result: "stuck",
      reason: `The reply of review.command (${output.path}) is no review. ${errors
        .slice(0, 5)
        .map((error) => error.replace(/, got .*/s, "."))
        .join(" ")}`,
    };
  const { verdict, findings } = schema.parse(reply);
  const detail = bulleted(findings).slice(0, MOST_FINDINGS_CHARACTERS) || undefined;
  return verdict === "approved"
    ? { result: "passed", reason: "review.command approved.", detail }
    : { result: verdict, reason: "review.command requested changes.", detail };
}

function requestOf({ run, branch }: Attempt, item: BoardItem): string {
  const diff = git(run.repository, [
    "diff-tree",
    "-r",
    "-p",
    "-M",
    run.fork as string,
    run.commit,
    "--",
    ...branch.paths,
  ]);
  const notes = [
    run.changesTests === false ? NO_TEST_CHANGED : undefined,
    run.settings.instructions.review,
    currentStep(run).instructions,
  ];
  const sections = [
    section("Review", REPLY_FORMAT, ...notes),
    taskSection(item),
    rulesSection(run),
    section("Diff", diff),
  ];
  return sections.filter(Boolean).join("\n\n");
}
