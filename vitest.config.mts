import fs from "node:fs";
import { defineConfig } from "vitest/config";

/** The tests that crash a change at each of its file operations. Only they may use `vi.mock`. */
const CRASHES = ["test/**/crash-table.test.ts", "test/proof/model.test.ts"];
/** These hold the store's promises and race on it, so they stay on a real disk. */
const ON_DISK = ["test/{store,proof}/**/*.test.ts", "test/core/races.test.ts", "test/binary.test.ts"];
/** The rest would spend a sixth of their time syncing and deleting files, so their folders go into memory where there is room. */
const IN_MEMORY = hasRoomForPrograms("/dev/shm") ? { TMPDIR: "/dev/shm" } : {};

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
      { test: { ...shared, name: "disk", include: ON_DISK, exclude: CRASHES, isolate: false } },
      {
        test: {
          ...shared,
          name: "features",
          env: IN_MEMORY,
          include: ["test/**/*.test.ts"],
          exclude: [...CRASHES, ...ON_DISK, "test/real-hosts/**", "test/windows/**"],
          // A worker loads the source once, and not for each of a hundred files.
          isolate: false,
        },
      },
    ],
  },
});

/** In a container the folder is often small, and mounted so that no program in it can run. */
function hasRoomForPrograms(folder: string) {
  try {
    const mount = fs
      .readFileSync("/proc/mounts", "utf8")
      .split("\n")
      .findLast((line) => line.includes(` ${folder} `));
    const { bavail, bsize } = fs.statfsSync(folder);
    fs.accessSync(folder, fs.constants.W_OK);
    return !mount?.includes("noexec") && bavail * bsize > 2 ** 31;
  } catch {
    return false;
  }
}
