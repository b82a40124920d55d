import { expect, it } from "vitest";
import { listBoardMessages } from "../../../src";
import { describeInBrowser, openPage, shows, violationsOn } from "../support/browser";
import { numberedLines, withRun, withWork } from "../support/scenes";

async function comment(page, line: string, text: string) {
  await page
    .getByRole("button", { name: `Comment on ${line}`, exact: true })
    .first()
    .click();
  await page.locator("textarea:focus").fill(text);
}

describeInBrowser("a review on the page", () => {
  it("sends line comments with the verdict, and in the next round shows what changed since", async () => {
    const { project, submit, becomes } = withWork({ "pkg/__init__.py": "def total(a):\n    return round(a)\n" });
    const commit = submit({ "pkg/__init__.py": "def total(a):\n    return a\n", "z.txt": "z\n" });
    const { page, region, dialog, press } = await openPage(project, "/inboxes");
    await page.getByRole("link", { name: "Review", exact: true }).click();
    await shows(region("pkg/__init__.py").locator(".hljs-keyword").first(), "def");
    await comment(page, "added line 2", "Round it");
    await comment(page, "removed line 2", "This was right");
    for (const key of ["Escape", "ArrowUp", "Enter"]) await page.keyboard.press(key);
    await page.locator("textarea:focus").fill("On second thought, no");
    await page.reload();
    await press("Remove the comment on pkg/__init__.py:1");
    await press("Request changes");
    await shows(dialog(), "pkg/__init__.py:2 Round it");
    await press("Request changes");
    await becomes({ state: "changes-requested" });
    const body = [
      "pkg/__init__.py:2\n>     return a\n\nRound it",
      "pkg/__init__.py:2 (removed line)\n>     return round(a)\n\nThis was right",
    ].join("\n\n");
    expect(listBoardMessages("claude", {}, project.path)).toMatchObject([
      { verdict: "changes-requested", commit, body },
    ]);

    const second = submit({ "pkg/__init__.py": "def total(a):\n    return round(a, 2)\n" });
    await press("Show the latest");
    await region("z.txt").waitFor();
    await press("Since the last verdict");
    await shows(page.getByRole("navigation", { name: "Files" }), "1 file");
    await shows(page.locator('[data-kind="removed"]'), "return a");
    expect(await page.locator("textarea").count()).toBe(0);
    await press("Approve");
    await press("Approve");
    await becomes({ state: "approved" });
    expect(listBoardMessages("claude", {}, project.path)[1]).toMatchObject({ verdict: "approved", commit: second });
  });

  it("stays at the commit being read, and lets no note or comment on it slip into the next verdict", async () => {
    const { project, submit, item, becomes } = withWork();
    submit({ "a.js": "first\n" });
    const { page, region, dialog, press } = await openPage(project, "/items/1/change");
    await comment(page, "added line 1", "Why?");
    await press("Approve");
    await page.getByLabel("Note to claude").fill("Fine");
    const newer = submit({ "a.js": "second\n" });
    await press("Approve");
    await shows(dialog().getByRole("alert"), newer.slice(0, 7));
    await press("Close");
    await shows(dialog(), "no longer the latest commit");
    await shows(region("a.js"), "first");
    expect(item().state).toBe("ready-for-review");

    await press("Show the latest");
    await shows(region("a.js"), "second");
    await press("Approve");
    expect(await page.getByLabel("Note to claude").inputValue()).toBe("");
    expect(await dialog().innerText()).not.toContain("Why?");
    await press("Close");
    await press("Keep them for this commit");
    await press("Approve");
    await press("Approve");
    await becomes({ state: "approved" });
    expect(listBoardMessages("claude", {}, project.path)[0].body).toMatch(
      /^a\.js:1 \(on commit \w{7}\)\n> {5}first\n\nWhy\?$/,
    );
  });

  it("keeps code as text, marks hidden characters, says what it holds back, and fits a phone", async () => {
    const { project, submit } = withWork({ "notes.txt": numberedLines(30) });
    submit({
      "a.html": '<img src=x onerror="window.ran=1">\u202e\r\nplain\n',
      "b.png": Buffer.from([0x89, 0, 1]),
      "notes.txt": numberedLines(31),
      "z.txt": numberedLines(3010, "x".repeat(90)),
    });
    const options = { colorScheme: "dark", viewport: { width: 390, height: 800 } };
    const { page, region, dialog, press } = await openPage(project, "/items/1/change", options);
    await shows(region("a.html"), '<img src=x onerror="window.ran=1">U+202ECR');
    await region("a.html").locator(".hljs-string").first().waitFor();
    expect(await violationsOn(page)).toEqual([]);
    expect(await dialog().locator("img").count()).toBe(0);
    expect(await page.locator(".review").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    await press("Try it as text");
    await shows(region("b.png"), "It is not UTF-8 text");
    await shows(region("notes.txt"), "27 unchanged lines");
    await press("Whole file");
    await shows(region("notes.txt"), "line 1\n");
    await dialog().getByText("Show its lines").click();
    await dialog().getByText("10 more", { exact: true }).click();
    await page.locator('[data-after="3010"]').waitFor({ state: "attached" });
  });

  it("sends line comments with the rejection of a run's approve step", async () => {
    const { project, run, implement, reaches } = withRun(["implement", "approve", "check"]);
    implement();
    const { page, press } = await openPage(project, "/items/1/change");
    await comment(page, "added line 1", "Assert something");
    await press("Reject");
    await press("Send");
    await reaches({ step: "implement" });
    expect(run("next").instructions).toMatch(/cart\.test\.js:1\n.*> +test\n[\s\S]*Assert something/);
  });
});
