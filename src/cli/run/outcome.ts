import { shortCommit } from "../../git/git";
import type { NextStep } from "../../runs/operations/next";
import type { Outcome } from "../action";
import { paragraphs } from "../text/layout";
import type { Colour, Style } from "../text/style";
import { age } from "../text/time";

const STATUS_COLOURS: Record<NextStep["status"], Colour> = {
  agent: "blue",
  running_gate: "magenta",
  waiting: "yellow",
  blocked: "red",
  shipped: "green",
  done: "green",
  reset: "dim",
};

export function outcomeOf(next: NextStep): Outcome {
  return { result: next, text: (style) => nextText(style, next) };
}

export function nextText(style: Style, { item, flow, status, step, message, instructions, context }: NextStep): string {
  const { steps, proofs, running, failure, remarks } = context;
  const isOver = status === "shipped" || status === "done";
  const trail = steps.map((id) =>
    id === step.id && !isOver ? style.paint("bold", `[${style.line(id)}]`) : style.line(id),
  );
  const heading = [
    `#${item} ${style.line(flow)} · ${style.paint(STATUS_COLOURS[status], status)} · ${trail.join(" → ")}`,
    proofs.length > 0 &&
      !isOver &&
      style.line(`Proven: ${proofs.map((proof) => `${proof.step} at ${shortCommit(proof.commit)}`).join(", ")}`),
    running &&
      style.line(`Running ${running.name} for ${age(running.startedAt)}: ${running.command} (log: ${running.log})`),
    failure && !instructions && style.line(`Failed: ${failure.command} (log: ${failure.log})`),
  ];
  // Instructions end with what to type, which is all that the message would add.
  return paragraphs(
    heading.filter(Boolean).join("\n"),
    remarks ? style.block(`The reviewer approved, and said: ${remarks}`) : false,
    style.block(instructions ?? message),
  );
}
