import { afterAll, vi } from "vitest";

// Test files share a worker, so none may leave a fake behind for the next.
afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});
