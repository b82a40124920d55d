import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { followGuide } from "../support/guide";
import { emptyProject, projectWithBoard, ROOT } from "../support/project";
import { eventually, otherSite, serve } from "./support/server";

describe("board serve", () => {
  it("prints its URL, with a new key each time, and ends cleanly on Ctrl-C", async () => {
    const project = projectWithBoard();
    const [first, second] = await Promise.all([serve(project), serve(project)]);
    expect(JSON.parse(first.output.stdout)).toEqual({ ok: true, url: first.url });
    expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#key=[\w-]{32}$/);
    expect(second.key).not.toBe(first.key);
    first.child.kill("SIGINT");
    expect(await first.done).toMatchObject({ exit: 0, stderr: "" });
  });

  it("says what to type when the port is in use, is no port, or there is no board", async () => {
    const project = projectWithBoard();
    const { port } = await otherSite();
    const message = `Port ${port} is in use. Name another, or take a free one: board serve --port 0`;
    expect(await project.jsonLater(["serve", "--port", String(port)])).toMatchObject({ exit: 1, code: null, message });
    expect(project.json(["serve", "--port", "70000"]).message).toContain("up to 65535");
    expect(emptyProject().json(["serve", "--port", "0"])).toMatchObject({ exit: 1, code: "WL7401" });
  });

  it.runIf(process.platform === "linux")("opens the browser with a ticket that works once, not the key", async () => {
    const project = projectWithBoard();
    project.write("bin/xdg-open", '#!/bin/sh\necho "$1" > opened\n');
    fs.chmodSync(project.file("bin/xdg-open"), 0o755);
    const server = await serve(project, { args: ["--open"], env: { PATH: project.file("bin") } });
    const [, ticket] = await eventually(() => [...project.read("opened").match(/#ticket=(.+)\n/)]);
    expect(project.read("opened")).toBe(`${server.origin}/#ticket=${ticket}\n`);
    const headers = { authorization: `Bearer ${ticket}` };
    expect((await server.request("/api/board", { headers })).http).toBe(401);
    expect((await server.request("/api/key", { method: "POST", headers })).key).toBe(server.key);
    expect((await server.request("/api/key", { method: "POST", headers })).http).toBe(401);
  });

  it("warns and goes on when no browser can be opened", async () => {
    const server = await serve(projectWithBoard(), { args: ["--open"], env: { PATH: emptyProject().path } });
    await eventually(() => expect(server.output.stderr).toContain("Open the URL yourself"));
    expect((await server.view("board")).ok).toBe(true);
  });

  it("outlives the folder that it was started in", async () => {
    const project = projectWithBoard();
    const server = await serve(project.in("task"));
    project.remove("task");
    expect(await server.act("add", { title: "Still here" })).toMatchObject({ ok: true, id: 1 });
  });

  it("is the only command that loads the server, and ships the page's licences", () => {
    const read = (file: string) => fs.readFileSync(`${ROOT}/dist/${file}`, "utf8");
    const bundles = ["index.js", "launch.js", ...fs.readdirSync(`${ROOT}/dist/actions`).map((f) => `actions/${f}`)];
    expect(bundles.filter((file) => read(file).includes("frame-ancestors"))).toEqual(["actions/serve.js"]);
    expect(read("THIRD-PARTY-LICENSES.txt")).toMatch(/===== markdown-it [\s\S]*===== preact /);
  });

  it("works as its manual says", () => {
    expect(followGuide(projectWithBoard(), "docs/web.md")).toContain("Keep the old column?");
  });
});
