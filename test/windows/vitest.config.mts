import path from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: path.resolve(import.meta.dirname, "../.."),
    include: ["test/windows/*.test.ts"],
    globalSetup: ["test/windows/install.ts"],
    setupFiles: ["test/support/environment.ts"],
    testTimeout: 300_000,
    expect: { requireAssertions: true },
  },
});
