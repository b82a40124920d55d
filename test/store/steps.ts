import { expect, onTestFinished, vi } from "vitest";
import * as library from "../../src";
import { BOARD, type Project } from "../support/project";

export const ITEM = `${BOARD}/items/0001-orders.json`;
export const isRename = ({ name }) => name === "rename";
export const add = (project: Project, title = "Orders") => library.addBoardItem({ title }, project.path);
export const send = (project: Project, subject = "Hello") =>
  library.sendBoardMessage({ to: "human", from: "agent", subject }, project.path);
export const block = (project: Project) => library.moveBoardItem(1, "blocked", {}, project.path);
export const subjects = (project: Project) =>
  library.listBoardMessages("human", {}, project.path).map(({ subject }) => subject);
export const titles = (project: Project) => library.readBoardStatus(project.path).items.map(({ title }) => title);
export const refusal = (code, text = "") => expect.objectContaining({ code, message: expect.stringContaining(text) });

/** Sleeping moves the clock on at once. */
export function skipSleeps() {
  vi.useFakeTimers({ toFake: ["Date"] });
  const waiting = vi.spyOn(Atomics, "wait").mockImplementation((_array, _index, _value, ms) => {
    vi.advanceTimersByTime(Math.ceil(ms));
    return "timed-out";
  });
  onTestFinished(() => {
    waiting.mockRestore();
    vi.useRealTimers();
  });
}
