import fs from "node:fs";
import { expect, test } from "vitest";
import * as library from "../../src";
import { BOARD, projectWithBoard } from "../support/project";
import { requireTool } from "../support/sandbox";

const KIB = 1024;
const MIB = 1024 * KIB;
/** 1 GiB of memory, half of which Node 26 sets aside to start, and 20 s of processor time, which a busy machine does not use up. */
const CAPPED = ["prlimit", `--data=${1024 * MIB}`, "--cpu=20"];
const recipients = (count) => Array.from({ length: count }, (_, index) => `agent-${index}`).join(",");

function cappedProject(context) {
  requireTool(context, CAPPED);
  const project = projectWithBoard();
  library.addBoardItem({ title: "Orders" }, project.path);
  return { project, json: (...args) => project.json(args, { as: "agent", through: CAPPED }) };
}

test.for([
  ["a title", 1000, "1,000 characters", (size) => ["add", "😀".repeat(size)]],
  ["a subject", 1000, "1,000 characters", (size) => ["send", "human", "x".repeat(size)]],
  ["an agent name", 64, "64 characters", (size) => ["send", "x".repeat(size), "Hello"]],
  ["a list of recipients", 100, "100 recipients", (size) => ["send", recipients(size), "Hello"]],
  ["a note", 64 * KIB, "64 KiB", (size) => ["status", "1", "blocked", "--note", "x".repeat(size)]],
  ["a comment", 64 * KIB, "64 KiB", (size) => ["comment", "1", "x".repeat(size)]],
  ["a body", 16 * MIB, "16 MiB", () => ["send", "human", "Hello", "--body", "@../text"]],
  ["an item's body", 16 * MIB, "16 MiB", () => ["add", "Bills", "--body", "@../text"]],
] as const)("%s is refused by name just past its limit, and accepted at it", ([, limit, name, argsOf], context) => {
  const { project, json } = cappedProject(context);
  const before = project.tree();
  project.write("../text", "x".repeat(limit + 1));
  expect(json(...argsOf(limit + 1))).toMatchObject({ exit: 1, code: null, message: expect.stringContaining(name) });
  expect(project.tree()).toEqual(before);
  fs.truncateSync(project.file("../text"), limit);
  expect(json(...argsOf(limit)).exit).toBe(0);
});

test("an endless file or stdin is refused at the limit", (context) => {
  const { project, json } = cappedProject(context);
  const refusal = (limit) => ({ exit: 1, code: null, message: expect.stringContaining(`limit of ${limit}`) });
  expect(json("send", "human", "Hello", "--body", "@/dev/zero")).toMatchObject(refusal("16 MiB"));
  expect(json("edit", "1", "--body", "@/dev/zero")).toMatchObject(refusal("16 MiB"));
  expect(json("status", "1", "blocked", "--note", "@/dev/zero")).toMatchObject(refusal("64 KiB"));
  const through = [...CAPPED, "sh", "-c", 'yes | "$@"', "sh"];
  expect(project.json(["add", "Bills", "--body", "-"], { through })).toMatchObject(refusal("16 MiB"));
});

test("the library has the same limits, counted in bytes", () => {
  const { path } = projectWithBoard();
  const body = "é".repeat(8 * MIB + 1);
  expect(() => library.addBoardItem({ title: "Orders", body }, path)).toThrow("16 MiB");
  expect(() => library.sendBoardMessage({ to: "a", from: "b", subject: "Hello", body }, path)).toThrow("16 MiB");
});

test("a backlog of the largest bodies comes in several watches, each saying that there is more", async () => {
  const project = projectWithBoard();
  project.write("large", "x".repeat(16 * MIB));
  project.in(`${BOARD}/to-human`);
  for (let number = 1; number <= 5; number++) {
    fs.linkSync(project.file("large"), project.file(`${BOARD}/to-human/${number}-large.md`));
  }
  const watch = async () => {
    const { messages, cursor, warnings } = await library.watchBoard({ agent: "human", timeoutMs: 0 }, project.path);
    return [messages.length, cursor, warnings];
  };
  expect(await watch()).toEqual([4, 4, [expect.stringContaining("More mail is waiting")]]);
  expect(await watch()).toEqual([1, 5, undefined]);
});

// At this size, anything quadratic would take hours.
test.for([" ", "\r", "\n", "\r\n", "\n--- ", "\x1b", "VERDICT: APPROVED\n"])(
  "a body of 2 MB of %j is sent and shown under the cap",
  (unit, context) => {
    const { project, json } = cappedProject(context);
    project.write("../text", `a${unit.repeat((2 * MIB) / unit.length)}z`);
    expect(json("send", "human", "Hello", "--body", "@../text").exit).toBe(0);
    for (const args of [["watch", "human"], ["log"]]) {
      const { exit, stdout } = project.run(args, { through: CAPPED });
      expect([exit, stdout.includes("z\n")]).toEqual([0, true]);
    }
  },
);
