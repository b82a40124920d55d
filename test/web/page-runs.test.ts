import { expect, it } from "vitest";
import { addBoardItem, readBoardItem } from "../../src";
import { awaitWorkersIn } from "../support/processes";
import { repositoryWithBoard } from "../support/project";
import { describeInBrowser, openPage, shows, violationsOn } from "./support/browser";
import { eventually } from "./support/server";

function withRun(types: string[], check = "true") {
  const project = repositoryWithBoard();
  const flows = { test: types.map((type) => ({ id: type, type })) };
  const checks = { default: [{ name: "unit", run: check }] };
  project.write("board.config.json", JSON.stringify({ checks, flows, limits: { failedChecks: 1 } }));
  project.commitAll();
  project.git("switch", "-c", "work");
  addBoardItem({ title: "Round once", assignee: "claude", reviewer: "human" }, project.path);
  const run = (...args: string[]) => project.json(["run", ...args]);
  expect(run("start", "1", "--flow", "test").ok).toBe(true);
  const handIn = (output: object) => expect(run("done", "--output", JSON.stringify(output)).ok).toBe(true);
  const implement = () => {
    project.write("cart.test.js", "test");
    const commit = project.commitAll();
    handIn({ summary: "Done", filesChanged: ["cart.test.js"], testsAdded: ["cart.test.js"] });
    return commit;
  };
  const reaches = (expected: object) =>
    eventually(() => expect(readBoardItem(1, project.path).run).toMatchObject(expected));
  return { project, run, handIn, implement, reaches };
}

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

  it("takes no decision when an agent's shell started the server, and says so", async () => {
    const { project, handIn } = withRun(["plan", "approve", "implement", "check"]);
    handIn({ plan: "Round each line" });
    const { region, server } = await openPage(project, "/items/1", {}, { CODEX_THREAD_ID: "1" });
    await shows(region("Run"), "started with CODEX_THREAD_ID set");
    expect(await region("Run").getByRole("button").count()).toBe(0);
    const before = project.tree();
    for (const name of ["approve", "reject", "answer", "retry", "reset"]) {
      const answer = await server.act(`run/${name}`, { id: 1, why: "No", answer: "Yes" });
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
    await shows(dialog(), "has moved on since you looked");
    await reaches({ status: "waiting" });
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
    await press("Approve");
    await shows(page.getByRole("dialog", { name: "Approve" }), "Note to claude");
    await press("Approve");
    await reaches({ step: "ship", status: "agent" });
  });

  it("retries a blocked run, and runs none of the project's commands itself", async () => {
    const { project, run, implement, reaches } = withRun(["implement", "check"], "test ! -e cart.test.js");
    implement();
    expect(run("wait").status).toBe("blocked");
    awaitWorkersIn(project.path);
    const workerLog = ".warlock/board/runs/1/.local/worker.log";
    project.remove(workerLog);
    const { region, press } = await openPage(project);
    await region("Needs you").getByRole("link", { name: "Resolve" }).click();
    await press("Retry");
    await reaches({ step: "check", status: "running_gate" });
    await shows(region("Run"), "The gate starts when its agent runs");
    expect(project.exists(workerLog)).toBe(false);
  });
});
