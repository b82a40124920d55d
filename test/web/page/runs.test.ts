import { expect, it } from "vitest";
import { readBoardItem } from "../../../src";
import { eventOf, pathOfGitAlone, session } from "../../hosts/events";
import { PR, REVIEWED, shop, started } from "../../runs/shop";
import { awaitWorkersIn } from "../../support/processes";
import { BOARD, Project } from "../../support/project";
import { describeInBrowser, openPage, shows, violationsOn } from "../support/browser";
import { withRun } from "../support/scenes";
import { eventually } from "../support/server";

describeInBrowser("runs on the page", () => {
  it("lets the person answer a run's question, reject its plan and approve the next", async () => {
    const { project, run, handIn, reaches } = withRun(["plan", "approve", "implement", "check"]);
    run("ask", "Which rounding?");
    const { page, region, press } = await openPage(project);
    await region("Needs you").getByRole("button", { name: "Answer" }).click();
    expect(await region("Needs you").getByRole("listitem").count()).toBe(1);
    await page.getByLabel("Your answer").fill("Half to even");
    await press("Send");
    await reaches({ step: "plan", status: "agent" });

    handIn({ plan: "Round each line" });
    await region("Needs you").getByRole("link", { name: "Decide" }).click();
    await shows(region("Run"), "Round each line");
    expect(await violationsOn(page)).toEqual([]);
    await press("Reject");
    await page.getByLabel("Why").fill("Round only the sum");
    await press("Send");
    await reaches({ step: "plan", status: "agent" });
    expect(run("next").instructions).toContain("Round only the sum");

    handIn({ plan: "Round the sum" });
    await shows(region("Run"), "Round the sum");
    await press("Approve");
    await reaches({ step: "implement", status: "agent" });
  });

  it("passes one approval with a double click, however slow, and keeps the focus in the run", async () => {
    const { project, handIn, reaches } = withRun(["plan", "approve", "approve:again", "implement", "check"]);
    handIn({ plan: "Round each line" });
    const { page, region, press } = await openPage(project, "/items/1");
    await region("Run").getByRole("button", { name: "Approve" }).hover();
    const posts = [];
    page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await shows(region("Run"), "again · waits for you");
      await region("Run").getByRole("button", { name: "Approve", disabled: false }).hover();
    }
    await reaches({ step: "again" });
    await press("Approve");
    await shows(page.locator("section:focus"), "with the agent");
    expect(posts).toHaveLength(2);
  });

  it("wakes the hook of an agent that waits for the decision", async () => {
    const { project, handIn } = withRun(["plan", "approve", "implement", "check"]);
    handIn({ plan: "Round each line" });
    const { press } = await openPage(project, "/items/1");
    session(project, "claude")("stop");
    const waiter = project.start(["hook", "claude", "--as", "claude", "--wake"], { env: { PATH: pathOfGitAlone() } });
    waiter.child.stdin.end(eventOf(project, "claude", "stop"));
    await eventually(() => expect(project.exists(`${BOARD}/.local/waiter-claude`)).toBe(true));
    expect(waiter.child.exitCode).toBeNull();
    await press("Approve");
    expect(await waiter.done).toMatchObject({ exit: 2, stderr: expect.stringContaining("new work for claude") });
  });

  it("does not end a newer run from a Reset dialog that was left open", async () => {
    const { project, run, reaches } = withRun(["plan", "implement", "check"]);
    const { dialog, press, server } = await openPage(project, "/items/1");
    await press("Reset");
    await server.act("run/reset", { id: 1 });
    expect(run("start", "1", "--flow", "test").ok).toBe(true);
    await press("Reset");
    await shows(dialog(), "The run has moved on");
    await reaches({ step: "plan" });
  });

  it("takes no decision when an agent's shell started the server, and says so", async () => {
    const { project, handIn } = withRun(["plan", "approve", "implement", "check"]);
    handIn({ plan: "Round each line" });
    const { region, server } = await openPage(project, "/items/1", {}, { CODEX_THREAD_ID: "1" });
    await shows(region("Run"), "CODEX_THREAD_ID is set");
    expect(await region("Run").getByRole("button").count()).toBe(0);
    const before = project.tree();
    for (const name of ["approve", "reject", "answer", "retry", "reset"]) {
      const answer = await server.act(`run/${name}`, {
        id: 1,
        ...{ reject: { why: "No" }, answer: { answer: "Yes" } }[name],
      });
      expect(answer).toMatchObject({ http: 403, ok: false, code: "WL7408" });
    }
    expect(project.tree()).toEqual(before);
  });

  it("never gives an answer to a later question than the one on screen, and resets a run at any step", async () => {
    const { project, run, reaches } = withRun(["plan", "implement", "check"]);
    run("ask", "Keep the table?");
    const { page, dialog, press, region } = await openPage(project, "/items/1");
    await region("Run").getByRole("button", { name: "Answer" }).click();
    await page.getByLabel("Your answer").fill("Yes");
    await shows(dialog(), "Keep the table?");
    project.run(["send", "human", "Never mind", "--from", "claude", "--withdraw", "1"]);
    expect(run("ask", "Drop the table?").ok).toBe(true);
    await press("Send");
    await shows(dialog().getByRole("alert"), "Drop the table?");
    await reaches({ status: "waiting" });
    expect(await page.getByLabel("Your answer").inputValue()).toBe("Yes");
    await press("Close");
    await shows(region("Run"), "Drop the table?");
    await region("Run").getByRole("button", { name: "Answer" }).click();
    expect(await page.getByLabel("Your answer").inputValue()).toBe("");
    await press("Discard");
    project.run(["send", "claude", "No", "--from", "human", "--re", "3"]);
    expect(run("next").status).toBe("agent");
    await shows(region("Run"), "with the agent");
    await press("Reset");
    await shows(dialog(), "Reset this run?");
    await press("Reset");
    await shows(region("Run"), "reset");
    expect(readBoardItem(1, project.path).state).toBe("todo");
  });

  it("shows a gate's log as it grows, then its proof, and takes the person's verdict", async () => {
    const awaits = (file: string) => `until [ -e .git/${file} ]; do sleep 0.05; done`;
    const check = `echo $((40+1)); ${awaits("more")}; echo $((40+2)); ${awaits("end")}`;
    const { project, implement, reaches } = withRun(["implement", "check", "review", "ship"], check);
    const commit = implement();
    const { page, region, press, server } = await openPage(project, "/items/1");
    await shows(page.getByRole("log"), "\n41");
    expect((await server.view("items/1")).card.next).toEqual([]);
    project.write(".git/more", "");
    await shows(page.getByRole("log"), "\n41\n42");
    project.write(".git/end", "");
    await shows(region("Run").getByRole("list"), commit.slice(0, 7));
    await shows(region("Run"), "review · waits for you");
    await shows(region("Change"), "check passed");
    await press("Approve");
    await shows(page.getByRole("dialog", { name: "Approve" }), "Note to claude");
    await press("Approve");
    await reaches({ step: "ship", status: "agent" });
  });

  it("shows a fix and says to merge it, and goes on once it is merged", async () => {
    const task = await started("chore", shop({}, { bug: "" }));
    const fixing = new Project((await task.pass()).context.worktree);
    task.commit({ bug: null }, fixing);
    task.done({ result: "fixed", reason: "Removed the bug" });
    const { branch } = task.run.fix;
    const { region, dialog, press } = await openPage(task.project, "/items/1");
    await shows(region("Run"), `git merge ${branch}`);
    await shows(region("Change").getByRole("list"), "bug");
    expect(await region("Run").locator(".primary").allInnerTexts()).toEqual(["I have merged it"]);
    await press("I have merged it");
    await shows(dialog(), "not merged yet");
    await press("OK");
    task.project.git("merge", branch);
    await press("I have merged it");
    await shows(region("Run"), "not started");
    expect(await dialog().innerText()).not.toContain("refused");
  });

  it("tells approved work from landed work", async () => {
    const task = await started("reviewed", shop(REVIEWED));
    task.implement();
    await task.untilReview();
    task.verdict("approved");
    task.next();
    task.done(PR);
    const { page, region } = await openPage(task.project);
    await shows(region("Approved"), "approved, not on main");
    task.project.git("merge", task.run.branch);
    await page.reload();
    await shows(region("Approved").locator(".passed"), "on main");
  });

  it("retries a blocked run, and runs none of the project's commands itself", async () => {
    const { project, run, implement, reaches } = withRun(
      ["implement", "check"],
      "test ! -e cart.test.js || { echo not ok $((6*7)); seq 1001 1500; exit 1; }",
    );
    implement();
    expect(run("wait").status).toBe("blocked");
    awaitWorkersIn(project.path);
    const workerLog = ".warlock/board/runs/1/.local/worker.log";
    project.remove(workerLog);
    const { region, press } = await openPage(project);
    await region("Needs you").getByRole("link", { name: "Resolve" }).click();
    await shows(region("Run"), "unit exited with 1");
    await shows(region("Run"), "test ! -e cart.test.js");
    await shows(region("Run").getByRole("log"), "not ok 42");
    expect(await region("Run").getByRole("log").innerText()).not.toContain("1250");
    await press("Show the whole log");
    await shows(region("Run").getByRole("log"), "1250");
    await press("Retry");
    await reaches({ step: "check", status: "running_gate" });
    await shows(region("Run"), "The gate starts when its agent runs");
    await shows(region("In progress"), "check · not started");
    expect(project.exists(workerLog)).toBe(false);
  });
});
