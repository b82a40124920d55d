import { expect, test } from "vitest";
import { askInBoardRun } from "../../src";
import { shortCommit } from "../../src/git/git";
import { shop, started } from "./shop";

const flows = { signed: ["implement", "check", "review", "approve"].map((type) => ({ id: type, type })) };

test("the log of a run says each deed once, and its JSON keeps every entry", async () => {
  const task = await started("signed", shop({ flows }));
  askInBoardRun({ question: "Which rounding?" }, task.project.path);
  task.person("answer", { answer: "Half to even" });
  const commits = [];
  for (const verdict of ["changes-requested", "approved"]) {
    task.implement({ "cart.js": verdict });
    await task.untilReview();
    commits.push(shortCommit(task.run.commit));
    task.verdict(verdict, { body: `Findings ${commits.length}` });
  }
  task.person("reject", { why: "Too slow" });

  const log = (...flags: string[]) => task.project.run(["log", "1", ...flags]).stdout;
  expect(log().match(/\*\*(rev|human)\*\*.*/g)).toEqual([
    "**human** to imp/1 (answers human/1): Half to even",
    `**rev** to imp/2 (verdict changes-requested) at ${commits[0]}: Review`,
    `**rev** to imp/3 (verdict approved) at ${commits[1]}: Review`,
    "**human**: rejected approve",
  ]);
  for (const text of ["Which rounding?", "Findings 1", "Findings 2", "Too slow"])
    expect(log().split(text), text).toHaveLength(2);
  expect(log("--grep", "requested changes")).toContain("review: rev requested changes");
  const ofReviewer = JSON.parse(log("--json")).entries.filter(({ by, from }) => (by ?? from) === "rev");
  expect(ofReviewer.map(({ kind }) => kind)).toEqual(["move", "message", "run", "move", "message", "run"]);
});
