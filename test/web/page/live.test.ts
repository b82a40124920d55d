import { expect, it } from "vitest";
import { addBoardItem, readBoardItem, sendBoardMessage } from "../../../src";
import { BOARD, projectWithBoard, ROOT } from "../../support/project";
import { describeInBrowser, isInSight, newTab, openPage, shows, violationsOn } from "../support/browser";
import { eventually, otherSite, serve } from "../support/server";

describeInBrowser("the live page", () => {
  it("shows a command's change by itself, and a damaged file as a warning beside the rest", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "First" }, project.path);
    const { page, region } = await openPage(project);
    project.run(["add", "Second", "--after", "1", "--assignee", "codex"]);
    await shows(region("To do"), "after #1");
    project.run(["status", "2", "blocked"]);
    await shows(region("Blocked"), "Second");
    project.write(`${BOARD}/items/0001-first.json`, "{");
    await shows(page.getByRole("alert"), "0001-first.json");
    await shows(region("Blocked"), "codex");
  });

  it("keeps a draft, its caret and its focus through an update, and the draft through a reload", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "First" }, project.path);
    const { page, dialog } = await openPage(project, "/items/1");
    const field = page.getByLabel("Comment");
    await field.fill("Half thought");
    for (const _ of "thought") await page.keyboard.press("ArrowLeft");
    project.run(["status", "1", "blocked", "--note", "From outside"]);
    await shows(dialog(), "From outside");
    await page.keyboard.type("a ");
    expect(await field.inputValue()).toBe("Half a thought");
    await page.reload();
    await field.press("Control+Enter");
    await shows(dialog().getByRole("list"), "Half a thought");
    expect(readBoardItem(1, project.path).history.at(-1)).toMatchObject({ by: "human", note: "Half a thought" });
    await eventually(async () => expect(await field.inputValue()).toBe(""));
  });

  it("catches up after a lost connection, and after a restart once the new URL is opened", async () => {
    const project = projectWithBoard();
    const { page, region, server } = await openPage(project);
    await page.route("**/api/events", (route) => route.abort());
    await page.reload();
    await shows(page.getByRole("alert"), "connection is lost");
    addBoardItem({ title: "While offline" }, project.path);
    await page.unroute("**/api/events");
    await shows(region("To do"), "While offline");

    server.child.kill("SIGKILL");
    await server.done;
    addBoardItem({ title: "While stopped" }, project.path);
    const restarted = await serve(project, { port: server.port });
    await shows(page.getByRole("alert"), "has a new key");
    await (await page.context().newPage()).goto(restarted.url);
    await shows(region("To do"), "While stopped");
    await page.getByRole("alert").waitFor({ state: "detached" });
  });

  it("carries no open item or draft over to another project that takes its port", async () => {
    const [first, second] = [projectWithBoard(), projectWithBoard()];
    addBoardItem({ title: "Ours" }, first.path);
    addBoardItem({ title: "Theirs" }, second.path);
    const { page, server } = await openPage(first, "/items/1");
    await page.getByLabel("Comment").fill("Drop the table");
    server.child.kill("SIGKILL");
    await server.done;
    const { url, origin } = await serve(second, { port: server.port });
    await (await page.context().newPage()).goto(url);
    // Not `waitForURL`, which fails if a second render starts the navigation anew.
    await eventually(() => expect(page.url()).toBe(`${origin}/`));
    await page.getByRole("link", { name: "Theirs" }).click();
    expect(await page.getByLabel("Comment").inputValue()).toBe("");
  });

  it("says in an open item that the server is gone", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "First" }, project.path);
    const { dialog, server } = await openPage(project, "/items/1");
    await shows(dialog(), "Log");
    server.child.kill("SIGKILL");
    await shows(dialog(), "The connection is lost");
  });

  it("stays live in more tabs than a browser has connections, when the first one closes too", async () => {
    const project = projectWithBoard();
    const { page, server } = await openPage(project);
    let last = page;
    for (let tabs = 1; tabs < 7; tabs++) {
      last = await page.context().newPage();
      await last.goto(server.origin);
    }
    await shows(last.getByRole("main"), "Nothing on the board yet");
    await page.close();
    project.run(["add", "Seen everywhere"]);
    await shows(last.getByRole("main"), "Seen everywhere");
  });

  it("shows nothing without the key, and takes the key out of the address bar", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "First" }, project.path);
    const [server, page] = await Promise.all([serve(project), newTab()]);
    await page.goto(server.origin);
    await shows(page.getByRole("main"), "This page needs its key");
    expect(await violationsOn(page)).toEqual([]);
    await page.goto(server.url);
    await shows(page.getByRole("main"), "First");
    expect(page.url()).toBe(`${server.origin}/`);
    await page.goto(`${server.origin}/?agent=#key=${server.key}`);
    await page.getByRole("link", { name: "First" }).click();
    await page.getByRole("button", { name: "Close", exact: true }).click();
    expect(page.url()).not.toContain("#");
    await page.getByLabel("Search items").fill("first");
    expect(page.url()).not.toContain("#");
    await page.goto(`${server.origin}/items/1#key=from-an-old-link`);
    await shows(page.getByRole("dialog"), "First");
  });

  it("answers a mistyped address with a page, and the way back", async () => {
    const { page, server } = await openPage(projectWithBoard(), "/items/abc");
    await shows(page.getByRole("main"), "There is nothing at this address");
    await page.goto(`${server.origin}/inboxes/`);
    await shows(page.getByRole("main"), "Your inbox");
  });

  it("follows commands and hand edits in a folder that gives no file events", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "First" }, project.path);
    const preload = JSON.stringify(`${ROOT}/test/support/scripts/no-file-events.cjs`);
    const { region, server } = await openPage(project, "/", {}, { NODE_OPTIONS: `--require ${preload}` });
    await shows(region("To do"), "First");
    project.run(["take", "1", "--by", "claude"]);
    await shows(region("In progress"), "First");
    project.run(["send", "human", "Which port?", "--from", "claude", "--ask"]);
    await shows(region("Needs you"), "Which port?");
    const file = `${BOARD}/items/0001-first.json`;
    project.write(file, project.read(file).replace("First", "By hand"));
    await shows(region("In progress"), "By hand");
    expect(server.output.stderr).toContain("subscribed");
  });

  it("notifies of what needs the person, but only once they have asked for that", async () => {
    const project = projectWithBoard();
    const { page, region } = await openPage(project);
    await page.evaluate(`
      document.hasFocus = () => false;
      window.shown = [];
      window.Notification = class { static requestPermission = async () => "granted"; constructor(_, { body }) { shown.push(body); } };
    `);
    const ask = async (subject: string) => {
      sendBoardMessage({ from: "claude", to: "human", subject, ask: true }, project.path);
      await shows(region("Needs you"), subject);
    };
    await ask("Before?");
    await eventually(async () => expect(await page.title()).toContain("(1)"));
    await page.getByRole("button", { name: "Notify me" }).click();
    await page.getByRole("button", { name: "Notify me", pressed: true }).waitFor();
    await ask("After?");
    await eventually(async () => expect(await page.evaluate("shown")).toEqual(["claude asks: After?"]));
  });

  it("keeps hostile Markdown inert, and loads nothing from anywhere else", async () => {
    const project = projectWithBoard();
    const other = await otherSite();
    const tag = `<img src="${other.origin}/tag" onerror="window.ran=1">`;
    const body = [
      `<script>window.ran=1</script>${tag}<iframe src="${other.origin}"></iframe><style>*{display:none}</style>`,
      "[a](javascript:window.ran=1) [b](JaVa&#x53;cript:window.ran=1) <javascript:window.ran=1>",
      `[c](data:text/html,x) [d](/api/key) [e](//127.0.0.1:${other.port}) ![picture](${other.origin}/picture)`,
      "[hidden]: words-for-agents-only",
      "<!-- a comment --> **Bold** still works",
    ].join("\n\n");
    addBoardItem({ title: tag, body }, project.path);
    sendBoardMessage({ from: "claude", to: "human", subject: tag, body, item: 1, ask: true }, project.path);
    const { page, dialog } = await openPage(project, "/items/1");
    const message = dialog().getByRole("article").locator(".markdown");
    for (const text of ["<script>window.ran=1</script>", "words-for-agents-only", "a comment"])
      await shows(message, text);
    const elements = await message.locator("*").evaluateAll((all) => all.map(({ localName }) => localName));
    expect(new Set(elements)).toEqual(new Set(["p", "a", "strong"]));
    const links = await message.locator("a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
    expect(links.filter((href) => !href.startsWith(other.origin))).toEqual([]);
    expect(await page.locator("img, iframe, style").count()).toBe(1);
    expect(await page.evaluate("window.ran")).toBeUndefined();
    // The policy is the second line of defence.
    await expect(page.evaluate(`fetch("${other.origin}", { mode: "no-cors" })`)).rejects.toThrow("Failed to fetch");
    await expect(page.evaluate("document.body.innerHTML = '<b>'")).rejects.toThrow("TrustedHTML");
    expect(other.requests).toEqual([]);
  });

  it.each([
    ["light", 1400],
    ["dark", 360],
  ])("has no axe violations and no sideways scrolling in %s at %i pixels", async (colorScheme, width) => {
    const project = projectWithBoard();
    const { page, dialog, press, server } = await openPage(project, "/", {
      colorScheme,
      viewport: { width, height: 900 },
    });
    const check = async (locator, text: string) => {
      await shows(locator, text);
      expect(await violationsOn(page)).toEqual([]);
      const widths =
        "[document.documentElement, ...document.querySelectorAll('dialog')].map((box) => box.scrollWidth - box.clientWidth)";
      expect(Math.max(...(await page.evaluate(widths)))).toBe(0);
    };
    const main = page.getByRole("main");
    await check(main, "Nothing on the board yet");
    const body = `# Plan\n\n- [ ] one\n\n|${" Heading |".repeat(12)}\n|${"-|".repeat(12)}\n| 1 | 2 |\n\n\`\`\`\n${"wide".repeat(99)}\n\`\`\`\n\n[docs](${server.origin})`;
    addBoardItem({ title: "long".repeat(60), assignee: "claude", reviewer: "r".repeat(64), body }, project.path);
    addBoardItem({ title: "Second", after: [1] }, project.path);
    sendBoardMessage({ from: "claude", to: "human", subject: "Which?", body, item: 1, ask: true }, project.path);
    sendBoardMessage({ from: "claude", to: "codex", subject: "Yours?", ask: true }, project.path);
    await check(main, "Yours?");
    await page.getByRole("link", { name: "Inboxes" }).click();
    await check(main, "Your inbox");
    await page.getByRole("link", { name: "#1", exact: true }).click();
    await check(dialog(), "Log");
    expect((await dialog().locator("th").first().boundingBox()).height).toBeLessThan(40);
    await press("Edit");
    await check(dialog(), "Starts after");
    await press("Close");
    await press("Close");
    await page.getByRole("link", { name: "r".repeat(64) }).click();
    await check(main, "Inbox of");

    await page.setViewportSize({ width, height: 480 });
    await page.getByRole("button", { name: "Write" }).click();
    await page.getByLabel("Subject").fill("Hello");
    server.child.kill("SIGKILL");
    await press("Send");
    await isInSight(dialog().getByText("never done twice").locator(".."));
    await isInSight(dialog().getByText("The connection is lost").locator(".."));
    await isInSight(dialog().getByRole("button", { name: "Send" }));
  });
});
