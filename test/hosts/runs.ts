import { expect } from "vitest";
import { itemThrough } from "../support/items";
import { awaitWorkersIn } from "../support/processes";
import { type Project, repositoryWithBoard } from "../support/project";

export const FLOWS = {
  checked: ["plan", "implement", "check", "ship"],
  reviewed: ["implement", "check", "review", "ship"],
  landed: ["implement", "check", "review", "land"],
  approved: ["plan", "approve", "implement", "check"],
};

export function projectWithFlows(settings = {}, project = repositoryWithBoard()) {
  const flows = Object.entries(FLOWS).map(([name, types]) => [name, types.map((type) => ({ id: type, type }))]);
  const checks = { default: [{ name: "test", run: "true" }] };
  project.write("board.config.json", JSON.stringify({ checks, flows: Object.fromEntries(flows), ...settings }));
  project.commitAll("Add the config");
  return project;
}

/** Starts a run of a new item of `implementer`, and gives its worktree. */
export function startRun(project: Project, flow: keyof typeof FLOWS, fields = {}) {
  const id = String(itemThrough(project, [], fields));
  expect(project.json(["run", "start", id, "--flow", flow, "--worktree"])).toMatchObject({ ok: true });
  return project.in(`.worktrees/${id}`);
}

export function startRunThatAwaitsApproval(project: Project, fields = {}) {
  handIn(startRun(project, "approved", fields), { plan: "Do it" });
}

/** Commits a change, and gives the hand-in for it. */
export function implement(worktree: Project, text = "work") {
  worktree.write("work.test.js", text);
  worktree.commitAll();
  return { summary: text, filesChanged: ["work.test.js"], testsAdded: ["work.test.js"] };
}

/** Returns once the gates that follow have run, so that no worker races the rest of the test. */
export function handIn(worktree: Project, output: object) {
  expect(worktree.json(["run", "done", "--output", JSON.stringify(output)])).toMatchObject({ accepted: true });
  awaitWorkersIn(worktree.file("../.."));
}

export function eventsOf(project: Project, kind: string, id = 1) {
  return project.json(["log", String(id)]).entries.filter(({ event }) => event === kind);
}

export const runOf = (project: Project, id = 1) => JSON.parse(project.read(`.warlock/board/runs/${id}/run.json`));
