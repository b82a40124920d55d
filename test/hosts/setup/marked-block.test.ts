import fc from "fast-check";
import { expect, test } from "vitest";
import { MARKDOWN, withBlock } from "../../../src/hosts/setup/marked-block";

test("any text comes back whole after the block is added and removed", () => {
  const line = fc.constantFrom("", "text", " ", "# Head", "<!-- note -->");
  const texts = fc.tuple(fc.array(line), fc.constantFrom("\n", "\r\n", "\r")).map(([lines, eol]) => lines.join(eol));
  const isRestored = (text) => withBlock(withBlock(text, MARKDOWN, "a\nb"), MARKDOWN, undefined) === text;
  expect(fc.check(fc.property(texts, isRestored), { seed: 6, numRuns: 500 }).counterexample).toBeNull();
});
