import { addBoardItem, moveBoardItem, sendBoardMessage } from "../../src";
import type { Project } from "./project";

export const PEOPLE = { assignee: "implementer", reviewer: "reviewer" };

/** Adds an item of `implementer` and `reviewer`, and takes it through `states`. Gives its id. */
export function itemThrough(project: Project, states = [], fields = {}) {
  const { id } = addBoardItem({ title: "Orders", ...PEOPLE, ...fields }, project.path);
  for (const state of states) moveBoardItem(id, state, {}, project.path);
  return id;
}

export function itemUnderReview(project: Project, fields = {}) {
  return itemThrough(project, ["in-progress", "ready-for-review"], fields);
}

/** Sends from `implementer` to `reviewer`, unless told otherwise. */
export function send(project: Project, fields = {}) {
  return sendBoardMessage({ from: "implementer", to: "reviewer", subject: "Hello", ...fields }, project.path);
}

/** Sends from `reviewer` to `implementer`, unless told otherwise. */
export function reply(project: Project, fields = {}) {
  return send(project, { from: "reviewer", to: "implementer", ...fields });
}

/** What a call throws. */
export function refusalOf(call: () => unknown) {
  try {
    call();
  } catch (error) {
    return { code: error.code, message: error.message };
  }
  throw new Error("The call was not refused");
}
