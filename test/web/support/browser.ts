import axe from "axe-core";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { executablePath, findOnPath, launchChromium } from "../../../bench/support/chromium.mjs";
import type { Project } from "../../support/project";
import { eventually, PATIENCE_MS, serve } from "./server";

/** The headless shell is the same engine without the browser's own windows, which cost more than our page does. */
const program = findOnPath(["chromium-headless-shell"]) ?? executablePath;
let browser: Browser;

/** A suite that needs Chromium. Without one it is skipped, except in CI. */
export function describeInBrowser(name: string, tests: () => void) {
  const notice = `There is no chromium on PATH, so the tests of "${name}" cannot run.`;
  if (!program && process.env.CI) throw new Error(notice);
  if (!program) process.stderr.write(`${notice} They are skipped.\n`);
  describe.skipIf(!program)(name, () => {
    beforeAll(async () => {
      browser = await launchChromium(program);
    });
    afterAll(() => browser.close());
    tests();
  });
}

/** A tab in a new profile. An uncaught error in it fails the test. */
export async function newTab(options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const errors: Error[] = [];
  context.on("weberror", (error) => errors.push(error.error()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  return context.newPage();
}

/** Serves a project and opens its page, as a person does from the printed URL. */
export async function openPage(project: Project, address = "/", options?: BrowserContextOptions, env = {}) {
  const [server, page] = await Promise.all([serve(project, { env }), newTab(options)]);
  await page.goto(server.url.replace("/#", `${address}#`));
  await page.locator("header").waitFor();
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const dialog = () => page.locator("dialog[open]").last();
  const press = (name: string) => dialog().getByRole("button", { name, exact: true }).click();
  return { server, page, region, dialog, press };
}

export function shows(locator: { innerText(): Promise<string> }, text: string) {
  return eventually(async () => expect(await locator.innerText()).toContain(text));
}

/** It is inside the window, and nothing covers it. */
export function isInSight(locator: Locator) {
  const isOnTop = (element: Element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [0.1, 0.9].every((part) => element.contains(document.elementFromPoint(x + width * part, y + height * part)));
  };
  return eventually(async () => expect(await locator.evaluate(isOnTop)).toBe(true));
}

export function untilStill(page: Page) {
  return page.evaluate("Promise.allSettled(document.getAnimations().map((animation) => animation.finished))");
}

export async function violationsOn(page: Page) {
  // Half-way through a fade, any text has too little contrast.
  await untilStill(page);
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
