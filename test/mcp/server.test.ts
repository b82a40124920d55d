import { expect, test, vi } from "vitest";
import { addBoardItem, initBoard, readBoardCursor } from "../../src";
import { itemThrough, send } from "../support/items";
import { emptyProject, projectWithBoard, repositoryWithBoard } from "../support/project";
import { connect } from "./client";

const cursorOf = (project) => readBoardCursor("reviewer", project.path);

test("two servers carry an item through a rejection to approval, with the command line's results", async () => {
  const project = projectWithBoard();
  const [implementer, reviewer] = await Promise.all(
    ["implementer", "reviewer"].map((as) => connect(project, ["--as", as])),
  );
  await implementer.call("add", { title: "Orders", reviewer: "reviewer" });
  expect((await implementer.call("take")).item).toMatchObject({ assignee: "implementer", state: "in-progress" });
  await implementer.call("edit", { id: 1, body: "All of it" });
  await implementer.call("comment", { id: 1, text: "@not-a-file" });
  for (const verdict of ["changes-requested", "APPROVED"]) {
    if (verdict === "APPROVED") await implementer.call("move", { id: 1, state: "in-progress" });
    const waiting = reviewer.call("watch");
    await implementer.call("move", { id: 1, state: "ready-for-review" });
    await implementer.call("send", { to: ["reviewer"], subject: "Ready", item: 1, ask: true });
    expect((await waiting).messages).toMatchObject([{ from: "implementer", subject: "Ready" }]);
    const own = { to: "implementer", subject: "Review", item: 1, verdict };
    expect(await implementer.call("send", own)).toMatchObject({ isError: true, code: "WL7403" });
    await reviewer.call("send", own);
  }
  const sameAs = (...args) => ({ ...project.json(args), exit: undefined, isError: false });
  expect(await reviewer.call("status", { id: 1 })).toEqual(sameAs("status", "1"));
  expect(await reviewer.call("status", { states: ["approved"] })).toEqual(sameAs("status", "--brief"));
  expect(await reviewer.call("log", { id: 1 })).toEqual(sameAs("log", "1"));
  expect(await reviewer.call("log", { since: "12h" })).toEqual(sameAs("log", "--since", "12h"));
  expect(await implementer.call("inbox")).toEqual(sameAs("inbox", "implementer"));
  expect([project.json(["status", "1"]).item.state, cursorOf(project)]).toEqual(["approved", 2]);
});

test("the tools are annotated and brief, and none is a person's command or takes a name", async () => {
  const { client } = await connect(projectWithBoard(), ["--as", "reviewer"]);
  const { tools } = await client.listTools();
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual([
    "inbox",
    "status",
    "log",
  ]);
  for (const { name, description, annotations, inputSchema } of tools) {
    expect(name).not.toMatch(/approve|reject|retry|reset/);
    expect(description.length).toBeLessThan(200);
    expect(annotations).toMatchObject({ destructiveHint: false, openWorldHint: false });
    expect(Object.keys(inputSchema.properties).filter((key) => key === "by" || key === "from")).toEqual([]);
  }
  expect(tools.find(({ name }) => name === "send").inputSchema.required).toEqual(["to", "subject"]);
  expect(tools.find(({ name }) => name === "move").inputSchema.properties.state.enum).toContain("in-progress");
});

test("a bad call is a tool error with our envelope, changes nothing, and the server goes on", async () => {
  const project = emptyProject();
  const { call } = await connect(project, ["--as", "reviewer"]);
  expect(await call("inbox")).toMatchObject({ isError: true, code: "WL7401" });
  initBoard(project.path);
  const before = project.tree();
  for (const [tool, input, code, message] of [
    ["approve", {}, null, /Unknown tool "approve"/],
    ["constructor", {}, null, /Unknown tool/],
    ["add", {}, null, /title/],
    ["add", { title: "a", body: "x".repeat(17 * 2 ** 20) }, null, /limit of 16 MiB/],
    ["send", { to: "a", subject: "b", from: "human" }, null, /unknown key "from"/],
    ["move", { id: "one", state: "todo" }, null, /item id/],
    ["status", { id: 9 }, "WL7402", /no item 9/],
  ])
    expect(await call(tool, input)).toEqual({
      isError: true,
      ok: false,
      code,
      message: expect.stringMatching(message),
    });
  expect(project.tree()).toEqual(before);
  expect(await call("watch", { timeoutMs: 0 })).toMatchObject({ isError: false, code: "WL7404", timedOut: true });
});

test("a cancelled wait moves no cursor and takes no item", async () => {
  const project = projectWithBoard();
  const { client, call } = await connect(project, ["--as", "reviewer"]);
  const cancel = new AbortController();
  const waits = ["watch", "take"].map((tool) => call(tool, { timeoutMs: 60_000 }, { signal: cancel.signal }));
  await client.ping();
  cancel.abort();
  expect((await Promise.allSettled(waits)).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  await client.ping();
  send(project);
  await call("add", { title: "Orders" });
  expect((await call("status")).items[0].state).toBe("todo");
  expect((await call("watch")).messages).toHaveLength(1);
});

test("mail stays unread if the call is cancelled as it is found, or the reply cannot be written", async () => {
  const project = projectWithBoard();
  send(project);
  const { child, output, done } = project.start(["mcp", "--as", "reviewer"]);
  const write = (...messages) =>
    child.stdin.write(messages.map((rest) => `${JSON.stringify({ jsonrpc: "2.0", ...rest })}\n`).join(""));
  const answered = (id) => vi.waitFor(() => expect(output.stdout).toContain(`"id":${id}`), 60_000);
  const clientInfo = { name: "test", version: "1" };
  write({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  await answered(1);
  const watch = { method: "tools/call", params: { name: "watch" } };
  write(
    { id: 2, ...watch },
    { method: "notifications/cancelled", params: { requestId: 2 } },
    { id: 3, method: "ping" },
  );
  await answered(3);
  child.stdout.destroy();
  write({ id: 4, ...watch });
  await done;
  expect(cursorOf(project)).toBe(0);
});

test("a long backlog comes in parts, and the cursor passes only what was returned", async () => {
  const project = projectWithBoard();
  for (const size of [20_000, 3000, 3000, 3000]) send(project, { body: "x".repeat(size) });
  const { call } = await connect(project, ["--as", "reviewer"]);
  const parts = [await call("watch"), await call("watch"), await call("watch")];
  expect(parts.map(({ messages, more }) => [messages.map(({ number }) => number), more])).toEqual([
    [[1], 3],
    [[2, 3], 1],
    [[4], undefined],
  ]);
});

test("the agent is --as, else WARLOCK_AGENT, else the host, and never the person", async () => {
  const project = projectWithBoard();
  const inbox = async (args, settings) => (await connect(project, args, settings)).call("inbox");
  const env = { WARLOCK_AGENT: "tester" };
  expect((await inbox(["--as", "reviewer"], { env })).agent).toBe("reviewer");
  expect((await inbox(["--host", "codex"], { env })).agent).toBe("tester");
  expect((await inbox(["--host", "codex"], { name: "claude-code" })).agent).toBe("codex");
  expect((await inbox([], { name: "claude-code" })).agent).toBe("claude");
  expect((await inbox([], {})).message).toMatch(/board mcp --as/);
  expect(project.run(["mcp", "--as", "human"])).toMatchObject({ exit: 1, stdout: "" });
  expect(project.run(["mcp", "--as", "reviewer"], { input: "" })).toEqual({ exit: 0, stdout: "", stderr: "" });
});

test("a client of the newest protocol is served too", async () => {
  const project = projectWithBoard();
  send(project);
  const options = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const { client, call } = await connect(project, ["--as", "reviewer"], { options });
  expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect((await call("watch")).messages).toHaveLength(1);
  expect((await call("inbox")).unread).toEqual([]);
});

test("long results fit in 8,000 characters, say what they left out, and can be paged to the end", async () => {
  const project = projectWithBoard();
  for (let count = 0; count < 120; count++) addBoardItem({ title: "Orders", assignee: "reviewer" }, project.path);
  const { call } = await connect(project, ["--as", "reviewer"]);
  const fitting = async (tool, input) => {
    const result = await call(tool, input);
    expect(JSON.stringify(result).length).toBeLessThan(8000);
    return result;
  };
  for (const [tool, list, key] of [
    ["status", "items", "id"],
    ["log", "entries", "item"],
  ]) {
    const ids = [];
    for (let skip = "0"; skip; ) {
      const page = await fitting(tool, { skip });
      ids.push(...page[list].map((entry) => entry[key]));
      expect(ids.length + (page.omitted?.[list] ?? 0)).toBe(120);
      skip = page.rest?.match(/skip: (\d+)/)[1];
    }
    expect(new Set(ids).size).toBe(120);
  }
  expect((await fitting("log", {})).entries.at(-1).item).toBe(120);
  expect((await fitting("inbox", { all: true })).omitted.items).toBeGreaterThan(0);
  const to = Array.from({ length: 100 }, (_, index) => `agent-${index}`);
  expect((await fitting("send", { to, subject: "Hello" })).omitted).toHaveProperty("messages");
});

test("numbers, lists and switches that a client sends as text are taken, and text stays text", async () => {
  const { call } = await connect(projectWithBoard(), ["--as", "reviewer"]);
  await call("add", { title: "1", body: "[1]" });
  expect((await call("status", { id: "1" })).item).toMatchObject({ title: "1", body: "[1]" });
  for (const after of ["[1]", ["1"], '["#1"]', "1", 1])
    expect((await call("add", { title: "Next", after })).item?.after).toEqual([1]);
  expect((await call("send", { to: '["ann", "bob"]', subject: "Hi", ask: "true" })).messages).toMatchObject([
    { ask: true },
    { to: "bob" },
  ]);
  for (const states of ['["blocked"]', "blocked"]) expect((await call("status", { states })).items).toEqual([]);
});

test("HEAD is the server's commit only while the agent can be in no other checkout", async () => {
  const project = repositoryWithBoard();
  itemThrough(project, ["in-progress"]);
  const { call } = await connect(project, ["--as", "implementer"]);
  const hello = { to: "reviewer", subject: "Hello", commit: "HEAD" };
  expect((await call("send", hello)).message.commit).toBe(project.git("rev-parse", "HEAD"));

  project.git("worktree", "add", "-b", "orders", "../orders");
  const commit = project.in("../orders").commitAll();
  for (const [tool, input] of [
    ["send", hello],
    ["move", { id: 1, state: "ready-for-review", commit: "@~0" }],
    ["submit", { id: 1 }],
  ])
    expect(await call(tool, input)).toMatchObject({
      isError: true,
      message: expect.stringContaining("several checkouts"),
    });
  expect(await call("submit", { id: 1, commit: "orders" })).toMatchObject({
    item: { branch: "orders" },
    message: { commit },
  });
  expect((await call("close", { id: 1 })).item).toHaveProperty("closed");
});
