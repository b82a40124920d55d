import path from "node:path";
import { expect, test } from "vitest";
import { resolveHostPath } from "../../src/hosts/paths";

test("on Windows, Cursor's and Git Bash's paths lead to their drive", () => {
  const resolved = ["/c:/repo", "/c/repo", "C:\\repo", "/C:", "src/a"].map((name) =>
    resolveHostPath("D:\\work", name, path.win32),
  );
  expect(resolved).toEqual(["c:\\repo", "c:\\repo", "C:\\repo", "C:\\", "D:\\work\\src\\a"]);
  expect(resolveHostPath("/work", "/c/repo", path.posix)).toBe("/c/repo");
});
