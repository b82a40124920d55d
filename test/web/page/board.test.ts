import { expect, it } from "vitest";
import { addBoardItem, listBoardMessages, moveBoardItem, readBoardItem, sendBoardMessage } from "../../../src";
import { BOARD, projectWithBoard, repositoryWithBoard } from "../../support/project";
import { describeInBrowser, isInSight, openPage, shows, untilStill } from "../support/browser";
import { withItem } from "../support/scenes";
import { eventually } from "../support/server";

describeInBrowser("acting on the page", () => {
  it("says how to begin on an empty board, adds an item, and shows why a bad one is refused", async () => {
    const project = projectWithBoard();
    const { page, region, dialog, press } = await openPage(project);
    await shows(page.getByRole("main"), "board setup");
    await page.getByRole("button", { name: "Add the first item" }).click();
    await page.getByLabel("Title").fill("Fix the login");
    await page.getByLabel("Assignee").fill("Not A Name");
    await press("Add item");
    await shows(dialog().getByRole("alert"), "Invalid assignee");
    await page.getByLabel("Assignee").fill("claude");
    await press("Add item");
    await shows(region("To do"), "Fix the login");
    expect(readBoardItem(1, project.path)).toMatchObject({ assignee: "claude", history: [{ by: "human" }] });
  });

  it("moves the file on a drag, and only into a legal column", async () => {
    const { project, item, becomes } = withItem();
    const { page, region } = await openPage(project);
    await page.locator(".card").hover();
    await page.mouse.down();
    for (const name of ["Changes requested", "Approved"]) await region(name).hover();
    await shows(region("Approved"), "No move from To do");
    await page.mouse.up();
    await page.locator(".card").dragTo(region("In progress"));
    await becomes({ state: "in-progress" });
    expect(item().history).toMatchObject([{ to: "todo" }, { to: "in-progress", by: "human" }]);
    expect(await page.getByRole("dialog").count()).toBe(0);
  });

  it("gives up a drag when an agent moves the card in the meantime", async () => {
    const { project, item } = withItem();
    const { page, region } = await openPage(project);
    await page.locator(".card").hover();
    await page.mouse.down();
    for (const name of ["Approved", "Blocked", "Blocked"]) await region(name).hover();
    await shows(region("Approved"), "No move from To do");
    project.run(["take", "1", "--by", "claude"]);
    await shows(region("In progress"), "Paginate");
    await eventually(async () => expect(await page.getByText("No move from").count()).toBe(0));
    await page.mouse.up();
    expect(item().state).toBe("in-progress");
  });

  it("moves a card by keyboard alone, keeps the focus on it, and asks before overriding a role", async () => {
    const { project, item, becomes } = withItem();
    addBoardItem({ title: "Another" }, project.path);
    const { page, region, dialog } = await openPage(project);
    const keys = async (...names: string[]) => {
      for (const name of names) await page.keyboard.press(name);
    };
    const moveOn = async () => {
      await keys("m");
      await shows(dialog(), "Move #1");
      await keys("Enter");
    };
    await page.getByRole("link", { name: "Another" }).focus();
    await keys("ArrowUp");
    await moveOn();
    await region("In progress").locator("a:focus").waitFor();
    await moveOn();
    await shows(dialog(), "Only claude, the assignee");
    await keys("Escape");
    await region("In progress").locator("a:focus").waitFor();
    expect(item().state).toBe("in-progress");
    await moveOn();
    await shows(dialog(), "Override this rule?");
    expect(await dialog().innerText()).not.toContain("--force");
    await keys("Tab", "Enter");
    await becomes({ state: "ready-for-review" });
    expect(item().history.at(-1)).toMatchObject({ by: "human", forced: true });
  });

  it("shows the reason when an agent has moved the item first", async () => {
    const { project } = withItem();
    const { page, dialog, press } = await openPage(project);
    await page.getByRole("button", { name: "Move #1" }).click();
    project.run(["take", "1", "--by", "claude"]);
    await press("In progress");
    await shows(dialog(), "is now in-progress (moved there by claude)");
  });

  it("wakes a waiting watch with an answer, and links the answer to its ask", async () => {
    const { project } = withItem();
    const ask = { from: "claude", to: "human", item: 1, ask: true };
    sendBoardMessage({ ...ask, subject: "Cursor or offset?", body: "The table is **large**." }, project.path);
    const watch = project.jsonLater(["watch", "claude"]);
    const { page, region, dialog, press } = await openPage(project);
    await eventually(async () => expect(await page.title()).toBe("(1) project · board"));
    await region("Needs you").getByRole("button", { name: "Answer" }).click();
    await shows(dialog(), "The table is large.");
    await page.getByLabel("Your answer").fill("A cursor");
    await press("Send");
    expect((await watch).messages).toMatchObject([{ from: "human", subject: "A cursor", re: [1], item: 1 }]);
    await shows(region("Needs you"), "Nothing needs you");
    await page.getByRole("link", { name: "Paginate" }).click();
    await page.getByRole("link", { name: "Answers: Cursor or offset?" }).click();
    await shows(page.locator(":focus"), "The table is large.");
  });

  it("sends a verdict for the commit on screen, and never for one that came later", async () => {
    const { project, item, becomes } = withItem(["in-progress"], repositoryWithBoard());
    moveBoardItem(1, "ready-for-review", { commit: "HEAD" }, project.path);
    const { page, region, dialog, press } = await openPage(project);
    await page.locator(".card").dragTo(region("Approved"));
    await shows(dialog(), "Note to claude");
    const commit = project.commitAll();
    sendBoardMessage({ from: "claude", to: "reviewer", subject: "One more", item: 1, commit }, project.path);
    await press("Approve");
    await shows(dialog().getByRole("alert"), `under review is now ${commit.slice(0, 7)}`);
    await press("Discard");
    await page.getByRole("link", { name: "Paginate", exact: true }).click();
    await shows(dialog().locator("dl"), commit.slice(0, 7));
    await press("Request changes");
    await page.getByLabel("What must change").fill("Cap the limit\nand test it");
    await press("Request changes");
    await press("Override");
    await becomes({ state: "changes-requested" });
    expect(item().history.at(-1)).toMatchObject({ commit, forced: true });
    expect(listBoardMessages("claude", {}, project.path)).toMatchObject([
      { verdict: "changes-requested", body: "Cap the limit\nand test it" },
    ]);
  });

  it("sends the verdict on an item with no assignee to whoever started it", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "Paginate" }, project.path);
    for (const state of ["in-progress", "ready-for-review"]) moveBoardItem(1, state, { by: "codex" }, project.path);
    const { page, region, press } = await openPage(project);
    await shows(region("Ready for review"), "codex");
    await page.locator(".card").dragTo(region("Approved"));
    await press("Approve");
    await shows(region("Approved"), "Paginate");
    expect(listBoardMessages("codex", {}, project.path)).toMatchObject([{ from: "human", verdict: "approved" }]);
  });

  it("closes an item on a click beside it, and not on its scrollbar", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "Paginate", body: "A line\n\n".repeat(99) }, project.path);
    const { page, dialog } = await openPage(project, "/items/1");
    await shows(dialog(), "A line");
    await untilStill(page);
    const { x, width } = await dialog().boundingBox();
    await page.mouse.click(x + width - 5, 700);
    expect(new URL(page.url()).pathname).toBe("/items/1");
    await eventually(async () => expect(await dialog().evaluate((box) => box.scrollTop)).toBeGreaterThan(0));
    await page.mouse.click(x - 5, 700);
    await dialog().waitFor({ state: "detached" });
  });

  it("opens an item at its own URL, and edits it without undoing an agent's edit", async () => {
    const { project, becomes } = withItem();
    const { page, press, dialog } = await openPage(project, "/items/1");
    await press("Edit");
    await page.getByLabel("Title").fill("Paginate orders");
    project.run(["edit", "1", "--reviewer", "codex"]);
    await press("Save");
    await becomes({ title: "Paginate orders", reviewer: "codex" });
    await press("Message");
    await page.getByLabel("Subject").fill("Is it hard?");
    await page.getByLabel("Expect a reply").check();
    await press("Send");
    await shows(dialog().getByRole("article"), "open ask");
    expect(listBoardMessages("claude", {}, project.path)).toMatchObject([{ from: "human", item: 1, ask: true }]);
    await press("Close");
    await page.goBack();
    await shows(dialog(), "Paginate orders");
  });

  it("sets priority and flow, blocks with a reason, closes a duplicate and opens it again", async () => {
    const { project, item, becomes } = withItem();
    addBoardItem({ title: "Original" }, project.path);
    const { page, press, dialog } = await openPage(project, "/items/1");
    await press("Edit");
    await page.getByLabel("Priority").selectOption("urgent");
    await page.getByLabel("Flow").fill("none");
    await press("Save");
    await becomes({ priority: "urgent", flow: "none" });
    await press("Move");
    await press("Blocked");
    await page.getByLabel("What holds it up").fill("No key for the API");
    await press("Block");
    await shows(dialog().locator("dl"), "Blocked");
    expect(item().history.at(-1)).toMatchObject({ to: "blocked", note: "No key for the API" });
    await press("Close item");
    await page.getByLabel("Duplicate of").fill("#2");
    await press("Close item");
    await shows(dialog().locator("dl"), "Closed");
    expect(item().closed).toMatchObject({ by: "human", duplicateOf: 2 });
    await press("Move");
    await press("To do");
    await becomes({ state: "todo" });
  });

  it("follows up the person's own ask, and withdraws it", async () => {
    const { project } = withItem();
    sendBoardMessage({ from: "human", to: "claude", subject: "How far?", item: 1, ask: true }, project.path);
    const awaiting = () => project.json(["inbox", "claude"]).awaiting;
    const { page, press, dialog } = await openPage(project, "/items/1");
    await press("Follow up");
    await page.getByLabel("What to add").fill("By noon, please");
    await press("Send");
    await shows(dialog(), "closed ask");
    expect(awaiting()).toMatchObject([{ number: 2, subject: "How far?" }]);
    expect(listBoardMessages("claude", {}, project.path)[1].body).toBe("By noon, please\n\n> How far?");
    await press("Withdraw");
    await press("Withdraw");
    await eventually(() => expect(awaiting()).toEqual([]));
  });

  it("leads from a search hit to its message, and keeps a new item and its column's heading in sight", async () => {
    const { project } = withItem();
    for (let count = 0; count < 30; count++) addBoardItem({ title: "Chore" }, project.path);
    for (const body of ["Filler\n\n".repeat(60), "See pkg/__init__.py and src/*/x/*.js, **now**"])
      sendBoardMessage({ from: "claude", to: "reviewer", subject: "Note", body, item: 1 }, project.path);
    const { page, press, region } = await openPage(project);
    await page.keyboard.press("n");
    await page.getByLabel("Title").fill("The newest");
    await press("Add item");
    await shows(page.locator("a:focus"), "The newest");
    for (const part of [page.locator("a:focus"), region("To do").getByRole("heading")]) await isInSight(part);

    await page.getByLabel("Search items").fill("__init__");
    await shows(region("To do"), "See pkg/__init__.py");
    await page.getByRole("link", { name: "Paginate" }).click();
    await shows(page.locator("li:focus"), "See pkg/__init__.py and src/*/x/*.js, now");
    await isInSight(page.locator("li:focus .subject"));
  });

  it("asks before it sends to a name that looks mistyped", async () => {
    const { project } = withItem();
    const { page, press, dialog } = await openPage(project);
    await page.getByRole("button", { name: "New message" }).click();
    await page.getByLabel("To", { exact: true }).fill("reviwer");
    await page.getByLabel("Subject").fill("Hello");
    await press("Send");
    await shows(dialog(), "Did you mean reviewer?");
    expect(project.exists(`${BOARD}/to-reviwer`)).toBe(false);
    // The notice goes away by itself, so the page's clock stands still.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await press("Override");
    await shows(page.getByRole("status"), "is new to this board");
    expect(listBoardMessages("reviwer", {}, project.path)).toMatchObject([{ subject: "Hello" }]);
  });

  it("shows inboxes and conversations and marks nothing read, until the person marks their own", async () => {
    const project = projectWithBoard();
    for (const to of ["codex", "human"]) sendBoardMessage({ from: "claude", to, subject: `Hi ${to}` }, project.path);
    const before = project.tree();
    const { page } = await openPage(project, "/inboxes/codex");
    const main = page.getByRole("main");
    await shows(main, "Hi codex");
    await page.getByRole("link", { name: "Conversations" }).click();
    await shows(main, "Hi human");
    await page.getByRole("link", { name: "Inboxes" }).click();
    await shows(main, "Your inbox");
    expect(project.tree()).toEqual(before);
    await page.getByRole("button", { name: "Mark all read" }).click();
    await eventually(() => expect(project.read(`${BOARD}/cursors/human`)).toBe("1\n"));
    expect(project.exists(`${BOARD}/cursors/codex`)).toBe(false);
  });

  it("shows what the person answered, by a reply or a verdict, as read, and no earlier mail", async () => {
    const { project, becomes } = withItem(["in-progress", "ready-for-review"], repositoryWithBoard(), "human");
    const send = (message) => sendBoardMessage({ from: "claude", to: "human", ...message }, project.path);
    send({ subject: "Never seen" });
    send({ subject: "Please review", body: "Mind the last page", item: 1, ask: true, commit: "HEAD" });
    send({ subject: "Which port?", ask: true });
    const { page, region, dialog, press } = await openPage(project);
    await region("Needs you").getByRole("button", { name: "Answer" }).click();
    await page.getByLabel("Your answer").fill("8080");
    await press("Send");
    await shows(region("Needs you"), "2 unread messages");
    await page.locator(".card").dragTo(region("Approved"));
    await shows(dialog(), "Mind the last page");
    await press("Approve");
    await becomes({ state: "approved" });
    await page.getByRole("link", { name: "1 unread message" }).click();
    await shows(page.getByRole("article").filter({ hasText: "unread" }), "Never seen");
    await page.getByRole("button", { name: "Mark all read" }).click();
    await eventually(() => expect(project.read(`${BOARD}/cursors/human`)).toBe("3\n"));
  });

  it("searches and filters, keeps both and the theme over a reload, and shows more of a long column", async () => {
    const { project } = withItem();
    for (let count = 0; count < 28; count++) addBoardItem({ title: "Chore", assignee: "codex" }, project.path);
    const { page } = await openPage(project);
    const main = page.getByRole("main");
    await shows(main, "#29");
    await page.getByRole("button", { name: "1 more" }).click();
    await shows(main, "#26");
    await page.keyboard.press("/");
    await page.keyboard.type("pagin");
    await shows(main, "Showing 1 of 29 items");
    await page.getByLabel("Filter by agent").selectOption("codex");
    await page.getByRole("button", { name: "Switch between light and dark" }).click();
    await page.reload();
    await shows(main, "Showing 0 of 29 items");
    expect(await page.evaluate("getComputedStyle(document.body).colorScheme")).toBe("dark");
  });
});
