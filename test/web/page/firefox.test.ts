import puppeteer from "puppeteer-core";
import { expect, it, onTestFinished } from "vitest";
import { findOnPath } from "../../../bench/support/chromium.mjs";
import { listBoardMessages, sendBoardMessage } from "../../../src";
import { withWork } from "../support/scenes";
import { eventually, PATIENCE_MS, serve } from "../support/server";

// Slow to start, so it runs only when asked for: BOARD_TEST_FIREFOX=1 npx vitest run firefox
it.runIf(process.env.BOARD_TEST_FIREFOX)("does the main jobs in Firefox", async () => {
  const executablePath = findOnPath(["firefox", "firefox-esr"]);
  expect(executablePath, "Firefox on PATH").toBeDefined();
  // With Puppeteer, since Playwright drives only its own patched Firefox.
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  onTestFinished(() => browser.close());
  const { project, submit, becomes } = withWork({ "cart.js": "const total = 1;\n" });
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));

  const click = (selector: string) => page.locator(selector).click();
  const shows = (selector: string, text: string) =>
    eventually(async () => expect(await page.$eval(selector, ({ textContent }) => textContent)).toContain(text));
  const fillAndSend = async (text: string) => {
    await page.waitForSelector("dialog.form :is(input, textarea):focus");
    await page.keyboard.type(text);
    await click('dialog.form [type="submit"]');
  };
  await page.setViewport({ width: 1400, height: 900 });
  await page.goto((await serve(project)).url);

  await click('[aria-label="New item"]');
  await fillAndSend("From Firefox");
  await shows('[aria-label="To do"] a:focus', "From Firefox");
  await page.keyboard.press("m");
  await click('.choices [data-state="in-progress"]');
  await shows('[aria-label="In progress"]', "From Firefox");

  sendBoardMessage({ from: "claude", to: "human", subject: "Which?", ask: true }, project.path);
  await click('[aria-label="Needs you"] button');
  await fillAndSend("That one");
  await page.waitForSelector('[aria-label="Needs you"] button', { hidden: true });

  const commit = submit({ "cart.js": "const total = 2;\n" });
  await click('[aria-label="Needs you"] [href$="/change"]');
  await shows(".hljs-keyword", "const");
  await click('[aria-label="Comment on added line 1"]');
  await page.waitForSelector("textarea:focus");
  await page.keyboard.type("Why 2?");
  await click(".review-bar button:last-child");
  await fillAndSend("Close");
  await becomes({ state: "changes-requested" });
  await page.waitForSelector("dialog.form", { hidden: true });
  await click('[aria-label="Close"]');

  await page.locator("#search").fill('"why 2"');
  await shows("main", "Showing 1 of 2 items");
  expect(listBoardMessages("claude", {}, project.path)).toMatchObject([
    { subject: "That one", re: [1] },
    { commit, body: "Close\n\ncart.js:1\n>     const total = 2;\n\nWhy 2?" },
  ]);
  expect([page.url().includes("#"), errors]).toEqual([false, []]);
});
