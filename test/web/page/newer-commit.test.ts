import { expect, it } from "vitest";
import { editBoardItem, listBoardMessages } from "../../../src";
import { describeInBrowser, openPage, shows } from "../support/browser";
import { withItem, withRun, withWork } from "../support/scenes";
import { serve } from "../support/server";

describeInBrowser("a commit that comes during a review", () => {
  it("is named in the refusal, and comments on the old one are neither dropped nor misplaced", async () => {
    const { project, submit, item, becomes } = withWork();
    const first = submit({ "a.js": "mine\n" });
    const { page, dialog, press } = await openPage(project, "/items/1/change");
    await page.getByRole("button", { name: "Comment on added line 1" }).click();
    await page.locator("textarea:focus").fill("Must fix");
    await press("Approve");
    const second = submit({ "a.js": "above\nmine\n" });
    await press("Approve");
    await shows(dialog(), "Close this form");
    expect(await dialog().getByRole("alert").innerText()).toMatch(new RegExp(`is now ${second.slice(0, 7)}\\.$`));
    expect(await dialog().innerText()).not.toMatch(/Send again|asked you/);
    await press("Close");
    await shows(dialog(), "no longer the latest commit");
    expect(await dialog().innerText()).not.toContain("names no commit");

    await press("Show the latest");
    await press("Request changes");
    await page.getByLabel("What must change").fill("See my comments");
    await press("Request changes");
    await shows(dialog(), "leaves out 1 comment");
    await press("Cancel");
    expect(item().state).toBe("ready-for-review");

    await press("Close");
    await press("Keep them for this commit");
    await press("Request changes");
    await press("Request changes");
    await becomes({ state: "changes-requested" });
    const [verdict] = listBoardMessages("claude", {}, project.path);
    expect(verdict.commit).toBe(second);
    expect(verdict.body).toContain(`a.js:1 (on commit ${first.slice(0, 7)})\n>     mine\n\nMust fix`);
  });

  it("does not invite a second try at a verdict whose worker has changed", async () => {
    const { project, submit } = withWork();
    submit({ "a.js": "mine\n" });
    const { dialog, press } = await openPage(project, "/items/1/change");
    await press("Approve");
    editBoardItem(1, { assignee: "codex" }, project.path);
    await press("Approve");
    await shows(dialog(), "Close this form");
    expect(await dialog().innerText()).not.toContain("Send again");
  });
});

it.each(["approve", "review"])("says that the branch has moved when it refuses a run's %s step", async (step) => {
  const { project, implement, reaches } = withRun(["implement", "check", step, "ship"]);
  const commit = implement();
  await reaches({ step });
  const server = await serve(project);
  const [run, { card }] = await Promise.all([server.view("runs/1"), server.view("items/1")]);
  project.write("unseen.js", "new");
  const newer = project.commitAll();

  const verdict = { to: "claude", subject: "Good", item: 1, verdict: "approved", commit, seen: card.seen };
  const { message } = await (step === "review"
    ? server.act("send", verdict)
    : server.act("run/approve", { id: 1, seen: run.seen }));
  expect(message).toContain(`work has moved to commit ${newer.slice(0, 7)}. The run has moved on, and is at check.`);
});

it("offers a closed item no move but to To do", async () => {
  const { project } = withItem(["in-progress"]);
  project.run(["close", "1"]);
  const server = await serve(project);
  expect((await server.view("items/1")).card.next).toEqual(["todo"]);
});
