import path from "node:path";
import { vi } from "vitest";
import { listMessages } from "../../src/core/operations/cursor";
import { openBoard } from "../../src/store/locate/board";

export const FAST_CLOCK = { NODE_OPTIONS: `--require "${path.join(import.meta.dirname, "fast-clock.cjs")}"` };

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

export const mailTo = (agent, project) => listMessages(openBoard({ cwd: project.path }), { agent });

export const linesOf = (stdout) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
