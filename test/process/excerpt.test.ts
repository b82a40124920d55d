import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { excerptOf } from "../../src/process/excerpt";
import { emptyProject } from "../support/project";

const excerpt = (text, most?) => excerptOf({ read: () => text } as never, most);
const many = (line) => Array.from({ length: 200 }, (_, index) => line(index)).join("\n");

test.each(["tap", "spec"])("the first of 21 tests fails under node's %s reporter", (reporter) => {
  const project = emptyProject();
  project.write(
    "sum.test.js",
    `const { test } = require("node:test");
    test("adds", () => require("node:assert").equal(2, 3, "the sum is off"));
    for (let n = 0; n < 20; n++) test("handles error " + n, () => console.log("a\\nb\\nc\\nd"));`,
  );
  const { stdout } = spawnSync(process.execPath, ["--test", `--test-reporter=${reporter}`], { cwd: project.path });
  const text = excerpt(`$ node --test\n${stdout}`);
  expect(text).toMatch(/^\$ node --test\n.*adds.*the sum is off/s);
  expect(text.split("\n").length).toBeLessThan(90);
});

test.each([
  ["go", "    sum_test.go:9: THE CAUSE\n--- FAIL: TestSum (0.00s)", (n) => `--- PASS: TestError${n} (0.00s)`],
  ["cargo", "---- sums stdout ----\nTHE CAUSE", (n) => `test error::case_${n} ... ok`],
  ["pytest", "____ test_sum ____\nE  THE CAUSE", (n) => `test_a.py::test_ValueError_${n} PASSED [ 5%]`],
  ["jest", "\x1b[31m FAIL \x1b[0m sum.test.js\r\n  THE CAUSE", (n) => `PASS error-${n}.test.js`],
  ["tsc", "sum.ts(1,1): error TS2304: THE CAUSE", (n) => `building ${n}`],
  ["tests that log errors", "not ok 1 - sums\n  THE CAUSE", (n) => `Error: expected ${n}\nok ${n}`],
])("a failure amid passing output is shown: %s", (_name, failure, passing) => {
  const text = excerpt(`$ check\n${many(passing)}\n${failure}\n${many(passing)}\nthe end\n`);
  expect(text).toMatch(/^\$ check\n.*THE CAUSE.*\nthe end$/s);
  expect(text).not.toContain("\x1b");
});

test("a short log is whole, one with no sign of failure gives its end, and a long line is cut", () => {
  expect(excerpt("$ check\nnot ok 1\nok 2\n")).toBe("$ check\nnot ok 1\nok 2");
  expect(excerpt(`$ check\n${many(String)}`, 4)).toBe("$ check\n[… 197 more …]\n197\n198\n199");
  expect(excerpt("x".repeat(2 ** 20))).toHaveLength(401);
  expect(excerpt(undefined)).toBe("");
});
