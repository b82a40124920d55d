import { expect, onTestFinished, test, vi } from "vitest";
import { Setbacks } from "../../src/work/setbacks";

const [a, b, c] = ["a", "b", "c"].map((key) => ({ key }));

/** Plays tries such as "a- b+": a fails, then b succeeds. It rests as long as it is told to. */
function after(tries: string) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  vi.advanceTimersByTime(1);
  const told: string[] = [];
  const rests: number[] = [];
  const setbacks = new Setbacks((failure) => told.push(failure));
  for (const [key, outcome] of tries.trim().split(" ")) {
    setbacks.record(key, outcome === "-" ? "failed" : undefined);
    rests.push(setbacks.restMs() / 1000);
    vi.advanceTimersByTime(setbacks.restMs() + 1);
  }
  return { setbacks, told, rests, aside: ["a", "b", "c"].filter((key) => setbacks.reasonToSetAside(key)) };
}

test("the rest doubles up to ten minutes, the person is told once, and a success ends both", () => {
  const { rests, told } = after(`${"a- ".repeat(12)}a+ b-`);
  expect(rests).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 600, 600, 0, 1]);
  expect(told).toEqual(["failed"]);
});

test.each([
  ["a- b- a- b- a- b-", [], "an outage"],
  ["a- a- a- b+ a+", [], "an outage that ends just before other work"],
  ["a- b+ a- c- a- c- a-", [], "a second outage"],
  ["a- b+ a- a-", ["a"], "work that fails alone"],
  ["a- b- c+ a- b- a- b-", ["a", "b"], "two such"],
  ["a+ a- a+", [], "two empty tries"],
  ["a+ a- a+ a+", ["a"], "three"],
])("%s sets aside %j: %s", (tries, aside) => {
  expect(after(tries).aside).toEqual(aside);
});

test("work that failed goes last, until other work has succeeded", () => {
  expect(after("a-").setbacks.choose([a, b])).toBe(b);
  expect(after("a- b-").setbacks.choose([a, b])).toBe(a);
  expect(after("a- b+").setbacks.choose([a, c])).toBe(a);
});

test("only after an hour of failures on its only work does a loop want other work to compare", () => {
  expect(after("a- ".repeat(10)).setbacks.needsOtherWork([a])).toBe(false);
  const { setbacks } = after("a- ".repeat(15));
  expect([setbacks.needsOtherWork([a]), setbacks.needsOtherWork([a, b])]).toEqual([true, false]);
});
