import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import * as library from "../src";
import { followGuide } from "./support/guide";
import { emptyProject, ROOT } from "./support/project";

const read = (page) => fs.readFileSync(path.join(ROOT, page), "utf8");
const PAGES = fs
  .readdirSync(`${ROOT}/docs`)
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

test("the README's commands take an item to approval", () => {
  const project = emptyProject();
  followGuide(project, "README.md");
  expect(library.listBoardItems(project.path)).toMatchObject([{ state: "approved" }]);
});

test("the guide to teams works as written", () => {
  const project = emptyProject();
  project.git("init", "-b", "main");
  project.commitAll();
  followGuide(project, "docs/teams.md");
  expect(library.listBoardItems(project.path).map(({ state, assignee }) => [state, assignee])).toEqual([
    ["approved", "worker-2"],
    ["in-progress", "worker-2"],
    ["todo", null],
    ["blocked", null],
  ]);
  expect(library.readBoardInbox({}, project.path).awaiting).toEqual([]);
});

test("the library's example runs", () => {
  const project = emptyProject();
  fs.symlinkSync(ROOT, project.in("node_modules").file("warlock-board"));
  project.write("example.mjs", read("docs/library.md").match(/```js\n(.*?)```/s)[1]);
  expect(execFileSync(process.execPath, ["example.mjs"], { cwd: project.path, encoding: "utf8" })).toBe(
    "Review item 1: Add orders\n",
  );
});

test("the docs name everything that the library exports", () => {
  const text = PAGES.map(read).join("\n");
  expect(Object.keys(library).filter((name) => !text.includes(name))).toEqual([]);
});

test("the README lists every page, and every link leads to a file and a heading", () => {
  expect(PAGES.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
  const anchorsOf = (page) =>
    read(page)
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  const broken = ["README.md", "CHANGELOG.md", ...PAGES].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page;
      const exists = fs.existsSync(path.join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return exists ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
