import path from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: path.resolve(import.meta.dirname, "../.."),
    include: ["test/real-hosts/*.test.ts"],
    globalSetup: ["test/real-hosts/install.ts"],
    setupFiles: ["test/support/environment.ts"],
    testTimeout: 300_000,
    expect: { requireAssertions: true },
  },
});
