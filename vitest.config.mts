import fs from "node:fs";
import { defineConfig } from "vitest/config";

/** The tests that crash a change at each of its file operations. Only they may use `vi.mock`. */
const CRASHES = ["test/**/crash-table.test.ts", "test/proof/model.test.ts"];
/** They simulate what a disk keeps, and on a real one would spend half their time deleting files. */
const IN_MEMORY = isWritable("/dev/shm") ? { TMPDIR: "/dev/shm" } : {};

const shared = {
  setupFiles: ["test/support/environment.ts", "test/support/clean-up.ts"],
  // Generous, since tests run real processes, and a busy machine must not fail them.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 20 } },
};

export default defineConfig({
  test: {
    // The default leaves a core free, but these tests mostly wait for other processes.
    maxWorkers: "100%",
    // Projects start in the order of their names, so the longest files do not come last.
    projects: [
      { test: { ...shared, name: "crashes", include: CRASHES, env: IN_MEMORY } },
      {
        test: {
          ...shared,
          name: "features",
          include: ["test/**/*.test.ts"],
          exclude: [...CRASHES, "test/real-hosts/**", "test/windows/**"],
          // A worker loads the source once, and not for each of a hundred files.
          isolate: false,
        },
      },
    ],
  },
});

function isWritable(folder: string) {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
