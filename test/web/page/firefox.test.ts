import { firefox } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import { findOnPath } from "../../../bench/support/chromium.mjs";
import { listBoardMessages, sendBoardMessage } from "../../../src";
import { shows } from "../support/browser";
import { withWork } from "../support/scenes";
import { PATIENCE_MS, serve } from "../support/server";

// Slow to start, so it runs only when asked for: BOARD_TEST_FIREFOX=1 npx vitest run firefox
it.runIf(process.env.BOARD_TEST_FIREFOX)("does the main jobs in Firefox", async () => {
  const executablePath = findOnPath(["firefox", "firefox-esr"]);
  expect(executablePath, "Firefox on PATH").toBeDefined();
  // This channel drives a stock Firefox over WebDriver BiDi, where the default needs Playwright's patched build.
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
  onTestFinished(() => browser.close());
  const { project, submit, becomes } = withWork({ "cart.js": "const total = 1;\n" });
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const press = (name: string) =>
    page.locator("dialog[open]").last().getByRole("button", { name, exact: true }).click();
  await page.goto((await serve(project)).url);

  await page.getByRole("button", { name: "New item" }).click();
  await page.getByLabel("Title").fill("From Firefox");
  await press("Add item");
  await shows(region("To do"), "From Firefox");
  await page.keyboard.press("m");
  await press("In progress");
  await shows(region("In progress"), "From Firefox");

  sendBoardMessage({ from: "claude", to: "human", subject: "Which?", ask: true }, project.path);
  await region("Needs you").getByRole("button", { name: "Answer" }).click();
  await page.getByLabel("Your answer").fill("That one");
  await press("Send");
  await shows(region("Needs you"), "Nothing needs you");

  const commit = submit({ "cart.js": "const total = 2;\n" });
  await region("Needs you").getByRole("link", { name: "Review" }).click();
  await shows(page.locator(".hljs-keyword").first(), "const");
  await press("Comment on added line 1");
  await page.keyboard.type("Why 2?");
  await press("Request changes");
  await press("Request changes");
  await becomes({ state: "changes-requested" });
  await shows(page.locator(".review-bar"), "Changes requested");
  await press("Close");

  await page.getByLabel("Search items").fill('"why 2"');
  await shows(page.getByRole("main"), "Showing 1 of 2 items");
  expect(listBoardMessages("claude", {}, project.path)).toMatchObject([
    { subject: "That one", re: [1] },
    { commit, body: "cart.js:1\n>     const total = 2;\n\nWhy 2?" },
  ]);
  expect([page.url().includes("#"), errors]).toEqual([false, []]);
});
