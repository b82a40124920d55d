import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/real-hosts/**", "test/windows/**"],
    setupFiles: ["test/support/environment.ts"],
    // The default leaves a core free, but these tests mostly wait for other processes.
    maxWorkers: "100%",
    // Generous, since tests run real processes, and a busy machine must not fail them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true },
  },
});
