// Run in an empty folder, by Windows' Node: node scenes.cjs "<the name of a scene>"
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { BIN, installCommand, json, read, start, until } = require("./support.cjs");

const PEOPLE = ["--assignee", "implementer", "--reviewer", "reviewer"];
const implementer = { as: "implementer" };
const reviewer = { as: "reviewer" };

const scenes = {
  async "two agents take an item through a rejection to approval, each woken by watch"() {
    await json(["add", "Orders → invoices: con?", ...PEOPLE]);
    fs.writeFileSync("review.md", Buffer.from("\ufeffCafé\r\nSecond line\r\n", "utf16le"));

    for (const verdict of ["changes-requested", "approved"]) {
      const request = json(["watch", "reviewer"]);
      await json(["status", "1", "in-progress"], implementer);
      await json(["status", "1", "ready-for-review"], implementer);
      await json(["send", "reviewer", "Ready", "--item", "1"], implementer);
      assert.equal((await request).messages[0].subject, "Ready");

      const answer = json(["watch", "implementer"]);
      await json(["send", "implementer", "NUL", "--item", "1", "--verdict", verdict, "--body", "@review.md"], reviewer);
      const [message] = (await answer).messages;
      assert.deepEqual([message.body, message.verdict], ["Café\nSecond line", verdict]);
    }

    assert.equal((await json(["status", "1"])).item.state, "approved");
    assert.match((await start(["log", "1"]).done).stdout, /Orders → invoices/);
    assert.equal((await json(["watch", "reviewer", "--timeout", "0.2"], { exit: 3 })).code, "WL7404");
    assert.equal((await json(["status", "1", "todo"], { exit: 1 })).code, "WL7403");
  },

  async "a team takes, edits, submits and closes items, from a subfolder too"() {
    await json(["add", "First", "--reviewer", "reviewer"]);
    await json(["add", "Second", "--after", "1"]);
    await json(["add", "Urgent", "--priority", "urgent"]);
    fs.mkdirSync("src");

    assert.equal((await json(["take"], { as: "helper", cwd: "src" })).item.id, 3);
    assert.equal((await json(["take"], implementer)).item.id, 1);
    await json(["edit", "1", "--title", "Renamed", "--body", "-"], { as: "human", input: "From stdin" });
    await json(["comment", "1", "A remark"], implementer);
    await json(["submit", "1", "Done"], implementer);
    await json(["close", "2", "Not needed"], { as: "human" });

    assert.match((await start(["inbox", "reviewer"]).done).stdout, /Renamed/);
    assert.match((await start(["log"]).done).stdout, /A remark/);
    const { items } = await json(["status", "--root", process.cwd().toUpperCase()]);
    assert.deepEqual(
      items.map(({ state }) => state),
      ["ready-for-review", "blocked", "in-progress"],
    );
    assert.equal(items[0].body, "From stdin");
    await json(["doctor"]);
  },

  async "racing commands lose nothing, and one of them takes an item"() {
    const racers = [1, 2, 3, 4, 5, 6, 7, 8];
    await json(["add", "Wanted"]);
    const takes = await Promise.all(racers.map((n) => start(["take", "1"], { as: `racer-${n}` }).done));
    assert.deepEqual(takes.map(({ exit }) => exit).sort(), [0, 1, 1, 1, 1, 1, 1, 1]);

    const follower = start(["watch", "reviewer", "--follow", "--json"]);
    await Promise.all(
      racers.map(async (n) => {
        await json(["add", `Item ${n}`]);
        await json(["comment", "1", `Remark ${n}`], implementer);
        await json(["send", "reviewer", `Mail ${n}`], implementer);
        await json(["inbox", "reviewer"]);
      }),
    );
    await until(() => racers.every((n) => follower.output.stdout.includes(`Mail ${n}`)));
    follower.child.kill();

    const { items, inboxes } = await json(["status"]);
    assert.deepEqual(
      items.map(({ id }) => id),
      [...racers, 9],
    );
    assert.equal(items[0].history.filter(({ note }) => note?.startsWith("Remark")).length, racers.length);
    assert.equal(inboxes.find(({ agent }) => agent === "reviewer").messages, racers.length);
    await json(["doctor"]);
  },

  async "the MCP server lists its tools, adds an item and waits for mail"() {
    const server = start(["mcp", "--as", "implementer"], { input: null });
    const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    const replies = () => server.output.stdout.split("\n").slice(0, -1).map(JSON.parse);
    const request = async (id, method, params) => {
      send({ id, method, params });
      return (await until(() => replies().find((reply) => reply.id === id))).result;
    };

    const clientInfo = { name: "test", version: "1" };
    await request(1, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    send({ method: "notifications/initialized" });
    const { tools } = await request(2, "tools/list");
    const tool = (action) => tools.find(({ name }) => name.endsWith(action)).name;
    await request(3, "tools/call", { name: tool("add"), arguments: { title: "Café → bar" } });
    assert.equal((await json(["status", "1"])).item.title, "Café → bar");

    const waiting = request(4, "tools/call", { name: tool("watch"), arguments: {} });
    await json(["send", "implementer", "Hello"], reviewer);
    assert.match(JSON.stringify(await waiting), /Hello/);
    server.child.stdin.end();
    assert.equal((await server.done).exit, 0);
  },

  async "work starts a .cmd for the next item, with its prompt on stdin"() {
    installCommand("board", `require(${JSON.stringify(BIN)})`);
    const env = installCommand(
      "agent",
      `const fs = require("fs");
       fs.writeFileSync("prompt.txt", fs.readFileSync(0));
       require("child_process").execSync("board submit " + process.env.WARLOCK_ITEM + " Done");`,
    );
    await json(["add", "Orders", "--reviewer", "reviewer"]);

    const { exit, stdout, stderr } = await start(["work", "implementer", "--exec", "agent", "--timeout", "1"], { env })
      .done;
    assert.equal(exit, 3, stdout + stderr);
    assert.match(read("prompt.txt"), /board submit 1/);
    assert.equal((await json(["status", "1"])).item.state, "ready-for-review");
  },

  async "setup writes its files, and Cursor's hook finds the board by a path such as /c:/repo"() {
    await json(["setup", "cursor"]);
    assert.match(read(".cursor/hooks.json"), /board hook cursor/);
    await json(["add", "Orders", "--assignee", "cursor"]);

    const root = `/${process
      .cwd()
      .replaceAll("\\", "/")
      .replace(/^\w/, (drive) => drive.toLowerCase())}`;
    const event = { hook_event_name: "sessionStart", conversation_id: "one", workspace_roots: [root] };
    // PowerShell 5.1 puts a byte-order mark before what it pipes.
    const input = `\ufeff${JSON.stringify(event)}\r\n`;
    const { stdout } = await start(["hook", "cursor"], { input, cwd: path.resolve("..") }).done;
    assert.match(JSON.parse(stdout).additional_context, /cursor/);
  },

  async "Codex's waiter wakes its session through codex.cmd"() {
    const record = `require("fs").writeFileSync("woken.json", JSON.stringify(process.argv.slice(2)))`;
    const env = installCommand("codex", record);
    const input = JSON.stringify({ hook_event_name: "Stop", session_id: "thread-1", cwd: process.cwd() });
    await start(["hook", "codex"], { input, env }).done;
    await json(["send", "codex", "Hello"], reviewer);

    const words = JSON.parse(await until(() => read("woken.json")));
    assert.deepEqual(words.slice(0, 4), ["queue", "--thread", "thread-1", "--message"]);
    assert.match(words[4], /board inbox codex/);
    assert.equal(words.length, 5);
  },
};

module.exports = scenes;

if (require.main === module) {
  json(["init"])
    .then(scenes[process.argv[2]])
    .then(() => console.log(`passed on ${process.platform}`), console.log)
    .finally(() => process.exit());
}
