import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { onTestFinished } from "vitest";
import type { Project } from "./project";

/** Runs each racer's library calls in its own process, all released together. Gives each racer's outcomes. */
export async function race(project: Project, name: string, racers: unknown[][][]) {
  const script = path.join(import.meta.dirname, "scripts/racer.cjs");
  const children = racers.map(() => fork(script, [name, project.path], { execArgv: [] }));
  onTestFinished(() => {
    for (const child of children) child.kill("SIGKILL");
  });
  await Promise.all(children.map((child) => once(child, "message")));
  const outcomes = children.map((child) => once(child, "message"));
  for (const [index, child] of children.entries()) child.send(racers[index]);
  return (await Promise.all(outcomes)).map(([outcome]) => outcome);
}

export function upTo(count: number) {
  return Array.from({ length: count }, (_, index) => index + 1);
}
