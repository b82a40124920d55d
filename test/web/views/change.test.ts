import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { readBoard } from "../../../src/store/journal/snapshot";
import { openBoard } from "../../../src/store/locate/board";
import { changeView, fileView, offerOf } from "../../../src/web/views/change";
import { repositoryWithBoard } from "../../support/project";
import { numberedLines, withItem, withWork } from "../support/scenes";
import { serve } from "../support/server";

const change = (project, commit: string, since?: string) =>
  changeView(openBoard({ cwd: project.path }), 1, commit, since);
const linesOf = ({ hunks }) => hunks.flatMap(({ lines }) => lines);
const pathsOf = ({ files }) => files.map(({ path }) => path);

describe("the view of a change", () => {
  it("lists every file of every commit since the base, each with its own lines", async () => {
    const odd = 'dé "jà"\tvu\n:*.txt';
    const { project, commit, submit } = withWork({
      ...{ gone: "x\n", lib: "a file\n", link: "text\n", "old.txt": numberedLines(20), tool: "run\n" },
    });
    commit({ gone: null, lib: null, link: null, "old.txt": null, "new.txt": numberedLines(21), empty: "" });
    fs.chmodSync(project.file("tool"), 0o755);
    fs.symlinkSync("tool", project.file("link"));
    const patchInside = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n\rdiff --git a/y b/y";
    const tip = submit({
      [odd]: "odd\n",
      "lib/a.js": "inside\n",
      "a.patch": patchInside,
      "b.png": Buffer.from([0, 1]),
    });

    const view = await change(project, tip);
    const files = Object.fromEntries(view.files.map((file) => [file.path, file]));
    expect(pathsOf(view).sort()).toEqual([
      "a.patch",
      "b.png",
      odd,
      "empty",
      "gone",
      "lib",
      "lib/a.js",
      "link",
      "new.txt",
      "tool",
    ]);
    expect(view.commits).toHaveLength(2);
    expect(files).toMatchObject({
      "b.png": { withheld: "binary" },
      empty: { status: "added", hunks: [] },
      gone: { status: "deleted", lines: { added: 0, removed: 1 } },
      "new.txt": { status: "renamed", oldPath: "old.txt", lines: { added: 1, removed: 0 } },
      tool: { modes: ["100644", "100755"], hunks: [] },
    });
    expect(linesOf(files["a.patch"]).slice(0, -1)).toEqual(patchInside.split("\n").map((line) => `+${line}`));
    expect(linesOf(files.link).slice(0, 2)).toEqual(["-text", "+tool"]);

    for (const { path, oldPath = path, hunks } of view.files.filter(({ hunks }) => hunks)) {
      const alone = await fileView(openBoard({ cwd: project.path }), 1, view, [path, oldPath], false);
      expect(alone, path).toEqual({ hunks });
    }
  });

  it("runs no diff program of the project, and lets no attribute or replacement hide code", async () => {
    const { project, submit } = withWork();
    const tip = submit({ ".gitattributes": "*.js diff=own\n*.sh -diff\n", "a.js": "real\n", "b.sh": "hidden\n" });
    for (const key of ["diff.external", "diff.own.command", "diff.own.textconv"])
      project.git("config", key, "touch ran; echo");
    project.git("replace", project.git("rev-parse", "HEAD:a.js"), project.git("rev-parse", "HEAD:b.sh"));
    const view = await change(project, tip);
    expect(linesOf(view.files[1])).toEqual(["+real"]);
    expect(view.files[2].withheld).toBe("binary");
    expect(linesOf(await fileView(openBoard({ cwd: project.path }), 1, view, ["b.sh"], false))).toEqual(["+hidden"]);
    expect(project.exists("ran")).toBe(false);
  });

  it("lists the files of a change that is over the limit, and gives each one that fits", async () => {
    const { project, submit } = withWork();
    const view = await change(project, submit({ huge: "x".repeat(9 * 2 ** 20), small: "fits\n" }));
    expect(view.files).toMatchObject([{ withheld: "large" }, { withheld: "large", lines: { added: 1 } }]);
    const file = (path: string) => fileView(openBoard({ cwd: project.path }), 1, view, [path], false);
    expect(await file("huge")).toEqual({ withheld: "large" });
    expect(linesOf(await file("small"))).toEqual(["+fits"]);
  });

  it("leaves out of the second round what only a merge of the base brought, and counts it", async () => {
    const { project, commit, submit } = withWork();
    const first = submit({ kept: "1\n", dropped: "1\n", fixed: "1\n" });
    project.git("switch", "main");
    commit({ theirs: "other\n" });
    project.git("switch", "work");
    project.git("merge", "--no-edit", "main");
    const second = submit({ dropped: null, fixed: "2\n" });
    const since = await change(project, second, first);
    expect([pathsOf(since), since.fromBase]).toEqual([["dropped", "fixed"], 1]);
    expect(pathsOf(await change(project, second))).toEqual(["fixed", "kept"]);
  });

  it("shows all the work that was committed on main itself", async () => {
    const { project, item } = withItem([], repositoryWithBoard());
    project.run(["take", "1", "--by", "claude"]);
    expect(offerOf(readBoard(openBoard({ cwd: project.path })), item())).toBeUndefined();
    const [, tip] = ["a", "b"].map((name) => {
      project.write(name, name);
      return project.commitAll();
    });
    expect(pathsOf(await change(project, tip))).toEqual(["a", "b"]);
  });

  it("shows a commit from a separate clone, and takes a verdict on it even when the clone is gone", async () => {
    const { project, commit, item } = withWork();
    project.git("clone", "--quiet", ".", "../clone");
    const clone = project.in("../clone");
    commit({ a: "1\n" }, clone);
    const tip = commit({ b: "2\n" }, clone);
    expect(clone.json(["submit", "1", "--by", "claude", "--root", project.path]).ok).toBe(true);
    const server = await serve(project);
    expect(pathsOf(await server.view(`changes/1/${tip}`))).toEqual(["a", "b"]);

    project.remove("../clone");
    expect((await server.view(`changes/1/${tip}`)).message).toContain("Fetch it there");
    await server.act("send", { to: "claude", subject: "Good", item: 1, verdict: "approved", commit: tip });
    expect(item().history.at(-1)).toMatchObject({ to: "approved", commit: tip });
  });
});
