import { expect, it } from "vitest";
import { editBoardItem, listBoardMessages, moveBoardItem, sendBoardMessage } from "../../../src";
import { describeInBrowser, openPage, shows } from "../support/browser";
import { withItem } from "../support/scenes";
import { eventually, serve } from "../support/server";

/** Holds back the server's answer to the next such action, until the returned function is called. */
async function delayAnswer(page, action: string) {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const hold = async (route) => {
    const response = await route.fetch();
    await released;
    await route.fulfill({ response });
  };
  await page.route(`**/api/${action}`, hold, { times: 1 });
  return release;
}

describeInBrowser("a form that is left open", () => {
  it("keeps an agent's new body and the typed one, shows both, and then saves the one that is chosen", async () => {
    const { project, item, becomes } = withItem();
    const { page, dialog, press, region } = await openPage(project, "/items/1");
    await press("Edit");
    await page.getByLabel("Body", { exact: true }).fill("Mine");
    editBoardItem(1, { body: "The agent's" }, project.path);
    await press("Save");
    await shows(region("The new body"), "The agent's");
    expect([item().body, await dialog().locator("textarea").inputValue()]).toEqual(["The agent's", "Mine"]);
    await press("Save");
    await becomes({ body: "Mine" });
  });

  it("lets no old draft revert the body when only the assignee is changed", async () => {
    const { project, item, becomes } = withItem();
    const { page, dialog, press, region } = await openPage(project, "/items/1");
    await press("Edit");
    await page.getByLabel("Body", { exact: true }).fill("An old thought");
    await press("Close");
    editBoardItem(1, { body: "The agent's" }, project.path);
    await page.reload();
    await shows(dialog(), "The agent's");
    await press("Edit");
    await page.getByLabel("Assignee").fill("codex");
    await press("Save");
    await shows(region("The new body"), "The agent's");
    expect(item().assignee).toBe("claude");
    await press("Drop mine");
    await press("Save");
    await becomes({ assignee: "codex", body: "The agent's" });
  });

  it("does not reopen an item that was approved meanwhile", async () => {
    const { project, item } = withItem(["in-progress", "ready-for-review"]);
    const { dialog, press } = await openPage(project, "/items/1");
    await press("Move");
    moveBoardItem(1, "approved", { by: "reviewer" }, project.path);
    await press("In progress");
    await shows(dialog(), "is now approved (moved there by reviewer)");
    expect(item().state).toBe("approved");
  });

  it("does not say Sent for an ask that was withdrawn", async () => {
    const { project } = withItem();
    const send = (more) => sendBoardMessage({ from: "claude", to: "human", ...more }, project.path);
    send({ subject: "Keep it?", ask: true });
    const { page, dialog, press } = await openPage(project);
    await page.getByRole("button", { name: "Answer" }).click();
    await page.getByLabel("Your answer").fill("Yes");
    send({ subject: "Never mind", withdraw: [1] });
    await press("Send");
    await shows(dialog().getByRole("alert"), 'claude withdrew the ask "Keep it?", with "Never mind"');
    expect(await page.getByLabel("Your answer").inputValue()).toBe("Yes");
    expect(listBoardMessages("claude", {}, project.path)).toEqual([]);
  });
});

describeInBrowser("one send", () => {
  it("is one message when the server dies after writing it, and the person sends again", async () => {
    const { project } = withItem();
    const { page, dialog, press, server } = await openPage(project, "/items/1");
    await page.route("**/api/send", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press("Message");
    await page.getByLabel("Subject").fill("Only once");
    await press("Send");
    await shows(dialog(), "may or may not be done");
    server.child.kill("SIGKILL");
    await server.done;

    const restarted = await serve(project, { port: server.port });
    await page.goto(restarted.url);
    await page.getByRole("link", { name: "Paginate" }).click();
    await press("Message");
    await press("Send");
    await page.getByLabel("Subject").waitFor({ state: "detached" });
    expect(listBoardMessages("claude", {}, project.path)).toMatchObject([{ subject: "Only once" }]);
  });

  it("gives up on a server that hangs after writing, and a second Add makes no second item", async () => {
    const { project } = withItem();
    const { page, dialog, press, region } = await openPage(project);
    await page.clock.install();
    await delayAnswer(page, "add");
    await page.getByRole("button", { name: "New item" }).click();
    await page.getByLabel("Title").fill("Only once");
    await press("Add item");
    await shows(region("To do"), "Only once");
    await page.clock.fastForward(36_000);
    await shows(dialog(), "may or may not be done");
    await press("Add item");
    await dialog().waitFor({ state: "detached" });
    expect(project.json(["status"]).items).toHaveLength(2);
  });

  it("shows a refusal that comes after Esc, and keeps a newer draft when a late answer comes", async () => {
    const { project } = withItem();
    const { page, dialog, press } = await openPage(project);
    const addAndLeave = async (assignee: string) => {
      const release = await delayAnswer(page, "add");
      await page.getByRole("button", { name: "New item" }).click();
      await page.getByLabel("Title").fill("Second");
      await page.getByLabel("Assignee").fill(assignee);
      await press("Add item");
      await page.keyboard.press("Escape");
      await dialog().waitFor({ state: "detached" });
      return release;
    };
    (await addAndLeave("Not A Name"))();
    await shows(dialog(), "Invalid assignee");
    await press("OK");

    const release = await addAndLeave("codex");
    await page.getByRole("button", { name: "New item" }).click();
    await page.getByLabel("Title").fill("Third");
    // The notice goes away by itself, so the page's clock stands still until it has been seen.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(1000_000);
    release();
    await shows(page.locator(".toast"), "Item added");
    await page.clock.resume();
    await page.reload();
    await page.getByRole("button", { name: "New item" }).click();
    await press("Add item");
    const titles = () => project.json(["status"]).items.map(({ title }) => title);
    await eventually(() => expect(titles()).toEqual(["Paginate", "Second", "Third"]));
  });
});
