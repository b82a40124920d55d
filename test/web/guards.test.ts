import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { addBoardItem } from "../../src";
import { projectWithBoard } from "../support/project";
import { otherSite, serve } from "./support/server";

const ADD = { method: "POST", body: JSON.stringify({ title: "Planted" }) };

async function guarded() {
  const project = projectWithBoard();
  addBoardItem({ title: "A secret plan" }, project.path);
  const before = project.tree();
  const server = await serve(project);
  const refuses = async (http: number, path: string, sent?: object) => {
    const answer = await server.request(path, sent);
    expect(answer, path).toMatchObject({ http, ok: false, message: expect.any(String) });
    expect(answer.text).not.toContain("secret plan");
    expect(project.tree()).toEqual(before);
    return answer;
  };
  return { project, server, refuses };
}

describe("the server's guards", () => {
  it.runIf(process.platform === "linux")("listens on 127.0.0.1 and nowhere else", async () => {
    const { port } = await serve(projectWithBoard());
    const hex = port.toString(16).toUpperCase().padStart(4, "0");
    const tables = ["tcp", "tcp6"].map((name) => `/proc/net/${name}`).filter((file) => fs.existsSync(file));
    const sockets = tables.map((file) => fs.readFileSync(file, "utf8")).join("");
    const listening = [...sockets.matchAll(new RegExp(`(\\w+):${hex} \\w+:0000 0A`, "g"))];
    expect(listening.map(([, address]) => address)).toEqual(["0100007F"]);
  });

  it("wants the key for all data and every action, and takes it only from its header", async () => {
    const { server, refuses } = await guarded();
    const views = [
      "board",
      "events",
      "key",
      "items/1",
      "runs/1",
      "inboxes/human",
      "threads/human/1",
      "conversations",
      "changes/1/abcd",
    ];
    for (const authorization of [undefined, "Bearer undefined", `Bearer ${"x".repeat(32)}`, server.key]) {
      const headers = { authorization, cookie: `key=${server.key}` };
      for (const view of views) await refuses(401, `/api/${view}?key=${server.key}`, { headers });
      for (const action of ["add", "key", "run/approve"]) await refuses(401, `/api/${action}`, { ...ADD, headers });
    }
    const page = await server.request("/items/1", { headers: { authorization: undefined } });
    expect(page.http).toBe(200);
    expect(page.text).not.toMatch(new RegExp(`secret plan|${server.key}`));
  });

  it("answers only under its own names, even with the key", async () => {
    const { server, refuses } = await guarded();
    for (const host of [`rebound.localhost:${server.port}`, `localhost.rebound.localhost:${server.port}`]) {
      await refuses(403, "/", { headers: { host } });
      await refuses(403, "/api/add", { ...ADD, headers: { host } });
    }
    expect((await server.request("/api/board", { headers: { host: `localhost:${server.port}` } })).ok).toBe(true);
  });

  it("answers under a port that was forwarded with another number, but not to a page on any other port", async () => {
    const { server, refuses } = await guarded();
    const { port, origin } = await otherSite();
    const host = `127.0.0.1:${port}`;
    await refuses(403, "/api/add", { ...ADD, headers: { host, origin: server.origin } });
    expect((await server.request("/api/add", { ...ADD, headers: { host, origin } })).ok).toBe(true);
  });

  it("refuses another origin, even with the key, and grants none a preflight", async () => {
    const { server, refuses } = await guarded();
    for (const origin of [(await otherSite()).origin, "null"]) {
      await refuses(403, "/api/board", { headers: { origin } });
      await refuses(403, "/api/add", { ...ADD, headers: { origin } });
      const { headers } = await refuses(403, "/api/add", { method: "OPTIONS", headers: { origin } });
      expect(headers["access-control-allow-origin"]).toBeUndefined();
    }
    expect((await server.request("/api/add", { ...ADD, headers: { origin: server.origin } })).ok).toBe(true);
  });

  it("sends a strict policy with every answer", async () => {
    const { server } = await guarded();
    for (const path of ["/", "/page.js", "/icon.svg", "/api/board", "/nothing"]) {
      const { headers } = await server.request(path);
      expect(headers["content-security-policy"]).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
      expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*|data:|http/);
      expect(headers).toMatchObject({ "x-content-type-options": "nosniff", "cache-control": "no-store" });
    }
  });

  it("caps a request, whether or not it declares its length", async () => {
    const { refuses, server } = await guarded();
    const withBody = (length: number) => JSON.stringify({ title: "Long", body: "x".repeat(length) });
    for (const headers of [{}, { "transfer-encoding": "chunked" }]) {
      const { message } = await refuses(413, "/api/add", { method: "POST", body: withBody(2 ** 21), headers });
      expect(message).toContain("1 MiB");
    }
    expect((await server.request("/api/add", { method: "POST", body: withBody(1_000_000) })).ok).toBe(true);
  });

  it("serves no file by its path", async () => {
    const { refuses, server } = await guarded();
    const page = (await server.request("/")).text;
    const item = ".warlock/board/items/0001-a-secret-plan.json";
    const paths = [`/${item}`, "/../launch.js", "/%2e%2e/launch.js", "/page.js/../../launch.js", "/index.html"];
    for (const path of paths) expect(await server.request(path)).toMatchObject({ http: 404, text: page });
    for (const path of ["/api/inboxes/../items", "/api/constructor"]) await refuses(404, path);
  });

  it("answers a bad request with the usual envelope", async () => {
    const { refuses } = await guarded();
    const post = (body: object) => ({ method: "POST", body: JSON.stringify(body) });
    for (const body of ["", "{", "null", "[]", "7", Buffer.from([0x22, 0xff, 0x22])]) {
      await refuses(400, "/api/add", { method: "POST", body });
    }
    await refuses(404, "/api/add");
    await refuses(400, "/api/board?limit=many");
    await refuses(400, "/api/add", post({ title: 7 }));
    await refuses(400, "/api/add", post({ title: "New", seen: { "ask/../1": "" } }));
    await refuses(400, "/api/add", post({ title: "New", requestId: "two\nlines" }));
    await refuses(400, "/api/changes/1/HEAD");
    await refuses(400, "/api/changes/1/abcd?since=--output=x");
    await refuses(400, "/api/add", post({ title: "Backdated", now: "2001-01-01" }));
    await refuses(400, "/api/send", post({ to: "../items", subject: "Out" }));
    await refuses(400, "/api/mark-read", post({ upTo: -1 }));
    expect((await refuses(404, "/api/items/9")).code).toBe("WL7402");
    expect((await refuses(409, "/api/move", post({ id: 1, state: "approved" }))).code).toBe("WL7403");
  });

  it("acts as human, whoever a request claims to be", async () => {
    const { server } = await guarded();
    const moved = await server.act("move", { id: 1, state: "blocked", by: "reviewer" });
    expect(moved.history.at(-1).by).toBe("human");
    expect((await server.act("send", { to: "codex", from: "reviewer", subject: "Hi" })).message.from).toBe("human");
  });
});
