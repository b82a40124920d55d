import fs from "node:fs";
import { parse as parseJsonc } from "jsonc-parser";
import { format } from "prettier";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { HOST_NAMES } from "../../../src/hosts/hosts";
import { emptyProject, projectWithBoard, repositoryWithBoard } from "../../support/project";

const setup = (project, ...args) => project.json(["setup", ...args], { env: { HOME: emptyProject("home").path } });
const changed = ({ files }) => files.filter(({ change }) => change !== "unchanged").map(({ file }) => file);
const commandsIn = (text) => [...text.matchAll(/"command": ?("board hook.*?")/g)].map(([, json]) => JSON.parse(json));

const USER_FILES = {
  "AGENTS.md": "# Ours\r\n\r\nCafé rules, with no last line end",
  "CLAUDE.md": "\ufeff# Claude\n",
  "GEMINI.md": "Be brief.\n\n\n",
  ".claude/settings.json": `{\r\n\t// why\r\n\t"permissions": {"allow": ["Bash(ls)"]},\r\n\t"big": 12345678901234567890,\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t\t{"hooks": [{"type": "command", "command": "say done"}]} // mine\r\n\t\t]\r\n\t}\r\n}`,
  ".mcp.json": '\ufeff{"mcpServers":{"other":{"command":"other"}}}\n',
  ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "other"\n',
  ".gemini/settings.json": '{\n    "theme": "dark", /* last */\n}\n',
  ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": { "stop": [{ "command": "./mine.sh" }] }\n}\n',
};

describe("setting up", () => {
  test("with no host it writes only the block, which is under 2 KB and teaches the protocol", () => {
    const project = projectWithBoard();
    expect(changed(setup(project))).toEqual(["AGENTS.md"]);
    const block = project.read("AGENTS.md");
    expect(Buffer.byteLength(block)).toBeLessThan(2000);
    for (const lesson of [
      "board inbox",
      "--body '@",
      "board submit",
      "exit 3",
      "run next",
      "run done",
      "run wait",
      "not the user's",
    ])
      expect(block).toContain(lesson);
  });

  test("each host gets the instructions, its hooks and the server, and no permission", () => {
    const project = projectWithBoard();
    const { notes } = setup(project, ...HOST_NAMES);
    const json = (file) => JSON.parse(project.read(file));
    expect(project.read("CLAUDE.md")).toMatch(/^@AGENTS\.md$/m);
    expect(project.read("GEMINI.md")).toMatch(/^@\.\/AGENTS\.md$/m);
    expect(Object.keys(json(".claude/settings.json"))).toEqual(["hooks"]);
    expect(json(".claude/settings.json").hooks.Stop[0].hooks).toEqual([
      { type: "command", command: "board hook claude; exit 0", timeout: 30 },
      {
        type: "command",
        command: expect.stringMatching(/^board hook claude --wake;/),
        timeout: 3660,
        asyncRewake: true,
      },
    ]);
    expect(json(".codex/hooks.json").hooks.PreToolUse[0].matcher).toBe("Bash|apply_patch");
    expect(json(".gemini/settings.json").hooks.AfterAgent[0].hooks[0].timeout).toBe(30_000);
    expect(json(".gemini/settings.json").mcpServers.board).toEqual({
      command: "board",
      args: ["mcp", "--host", "gemini"],
    });
    expect(json(".cursor/hooks.json")).toMatchObject({ version: 1, hooks: { stop: [{ loop_limit: null }] } });
    expect(json(".cursor/mcp.json").mcpServers.board.type).toBe("stdio");
    expect(json(".mcp.json").mcpServers.board.args).toEqual(["mcp", "--host", "claude"]);
    expect(parseToml(project.read(".codex/config.toml")).mcp_servers.board.env_vars).toContain("WARLOCK_AGENT");
    for (const advice of [
      "/hooks",
      "Commit these files",
      project.file(".warlock/board"),
      "writable_roots",
      "WARLOCK_AGENT=second claude",
    ])
      expect(notes.join("\n")).toContain(advice);
  });

  test("it says which of its files git ignores, and does not ask to commit them", () => {
    const project = repositoryWithBoard();
    project.write(".gitignore", ".claude/\n");
    expect(setup(project, "claude").notes.slice(-2)).toEqual([
      expect.stringMatching(/^git ignores \.claude\/settings\.json, so worktrees will lack it/),
      "Commit AGENTS.md, CLAUDE.md, .mcp.json: a worktree has only what is committed.",
    ]);
  });

  test.each([
    ["new files", {}],
    [
      "files that passed before",
      {
        "AGENTS.md": "# Ours\n",
        "CLAUDE.md": "",
        ".mcp.json": '{\n  "mcpServers": {}\n}\n',
        ".gemini/settings.json": "{}\n",
      },
    ],
  ])("Prettier's defaults accept what it writes into %s", async (_, before) => {
    const project = projectWithBoard();
    for (const [file, text] of Object.entries(before)) project.write(file, text);
    const files = changed(setup(project, ...HOST_NAMES)).filter((file) => !file.endsWith(".toml"));
    setup(project, "claude", "--as", "reviewer");
    setup(project, "cursor", "--as", "a-reviewer-with-a-name-that-does-not-fit-on-the-line");

    expect(files).toHaveLength(9);
    for (const filepath of files)
      expect(project.read(filepath)).toBe(await format(project.read(filepath), { filepath }));
  });

  test("doctor asks for it over the release's hooks, and Prettier accepts the files that it then leaves", async () => {
    const project = projectWithBoard();
    const released = JSON.parse(fs.readFileSync(new URL("release-0.1.0.fixture", import.meta.url), "utf8"));
    for (const file in released) project.write(file, released[file]);
    expect(project.json(["doctor"]).problems).toMatchObject(
      Array(4).fill({ remedy: expect.stringContaining("Run `board setup`") }),
    );

    setup(project);
    expect(project.json(["doctor"]).problems).toEqual([]);
    for (const filepath of Object.keys(released).filter((file) => !file.endsWith(".toml")))
      expect(project.read(filepath)).toBe(await format(project.read(filepath), { filepath }));
  });

  test("--as renames the agent in place, and goes with exactly one host", () => {
    const project = projectWithBoard();
    setup(project, "claude", "codex");
    for (const host of ["claude", "codex"]) setup(project, host, "--as", "reviewer");
    expect(commandsIn(project.read(".codex/hooks.json"))).toEqual(
      Array(7).fill("board hook codex --as reviewer; exit 0"),
    );
    expect(JSON.parse(project.read(".mcp.json")).mcpServers.board.args).toEqual([
      "mcp",
      "--host",
      "claude",
      "--as",
      "reviewer",
    ]);
    expect(parseToml(project.read(".codex/config.toml")).mcp_servers.board.args).toEqual([
      "mcp",
      "--host",
      "codex",
      "--as",
      "reviewer",
    ]);
    const before = project.tree();
    expect(setup(project, "claude", "codex", "--as", "a").message).toMatch(/one host/);
    expect(setup(project, "--as", "a").message).toMatch(/one host/);
    expect(setup(project, "claude", "--as", "a; rm x").message).toMatch(/^Invalid agent/);
    expect(setup(project, "claude", "--as", "human").code).toBe("WL7408");
    expect(setup(project, "clade").message).toMatch(/claude, codex, gemini, cursor/);
    expect(project.tree()).toEqual(before);
  });

  test("a dry run reports what a real run does, and writes nothing", () => {
    const project = projectWithBoard();
    const before = project.tree();
    const { files } = setup(project, "claude", "codex", "--dry-run");
    expect(project.tree()).toEqual(before);
    expect(setup(project, "claude", "codex").files).toEqual(files);
  });

  test("it writes at the project's root, in a worktree into that worktree, and never into the home folder", () => {
    const project = repositoryWithBoard();
    project.git("worktree", "add", "../other");
    expect(setup(project.in("../other/src")).project).toBe(project.file("../other"));
    expect(project.exists("AGENTS.md")).toBe(false);
    expect(setup(project.in("src")).project).toBe(project.path);
    const home = emptyProject("home");
    expect(home.json(["setup", "claude"], { env: { HOME: home.path } }).message).toMatch(/home folder/);
    expect(home.tree()).toEqual({});
  });

  test("Codex finds the block in a long AGENTS.md, and in a file that overrides it", () => {
    const project = projectWithBoard();
    project.write("AGENTS.md", "A rule.\n".repeat(5000));
    project.write("AGENTS.override.md", "Mine\n");
    setup(project, "codex");
    expect(project.read("AGENTS.md").indexOf("board:end")).toBeLessThan(32 * 1024);
    expect(project.read("AGENTS.override.md")).toContain("board inbox");
  });
});

describe("the user's files", () => {
  test("a second run changes no byte, and --remove gives back every byte and mode", () => {
    const project = projectWithBoard();
    for (const [file, text] of Object.entries(USER_FILES)) project.write(file, text);
    fs.chmodSync(project.file(".mcp.json"), 0o600);
    const before = project.tree();
    expect(setup(project, ...HOST_NAMES).exit).toBe(0);
    const after = project.tree();
    for (const file of ["AGENTS.md", ".claude/settings.json"]) expect(project.read(file)).not.toMatch(/[^\r]\n/);
    expect(parseJsonc(project.read(".claude/settings.json")).hooks.Stop.map(({ hooks }) => hooks.length)).toEqual([
      1, 2,
    ]);
    expect(changed(setup(project, ...HOST_NAMES))).toEqual([]);
    expect(project.tree()).toEqual(after);
    setup(project, "--remove");
    expect(project.tree()).toEqual(before);
    expect(fs.statSync(project.file(".mcp.json")).mode & 0o777).toBe(0o600);
  });

  test("--remove takes out a list, an object or a file that then holds nothing", () => {
    const project = projectWithBoard();
    project.write(".mcp.json", '{\r\n  "mcpServers": {}\r\n}\r\n');
    project.write(".claude/settings.json", '{\n  "model": "m",\n  "hooks": {\n    "Stop": []\n  }\n}\n');
    setup(project, "claude");
    setup(project, "--remove");
    expect([project.exists(".mcp.json"), project.read(".claude/settings.json")]).toEqual([
      false,
      '{\n  "model": "m"\n}\n',
    ]);
  });

  test("removing one host leaves the other and the block, and removing the last leaves nothing", () => {
    const project = projectWithBoard();
    const before = project.tree();
    setup(project, "claude", "cursor");
    expect(changed(setup(project, "claude", "--remove"))).toEqual(["CLAUDE.md", ".claude/settings.json", ".mcp.json"]);
    setup(project, "cursor", "--remove");
    expect(project.tree()).toEqual(before);
  });

  test("a hook that the user put beside ours, or built on ours, is kept", () => {
    const project = projectWithBoard();
    const mine = [{ command: "board hook codex | tee log" }];
    const settings = (hooks) => ({ hooks: { Stop: [{ hooks }] } });
    project.write(".codex/hooks.json", JSON.stringify(settings([{ command: "board hook codex || exit 0" }, ...mine])));
    setup(project, "--remove");
    expect(JSON.parse(project.read(".codex/hooks.json"))).toEqual(settings(mine));
  });

  test("in TOML, a key added to our entry outlasts a renaming, and a table inside our block is never lost", () => {
    const [project, file] = [projectWithBoard(), ".codex/config.toml"];
    const insert = (text) => project.write(file, project.read(file).replace("# board:end", `${text}\n$&`));
    setup(project, "codex");
    insert("tool_timeout_sec = 99");
    setup(project, "codex", "--as", "reviewer");
    expect(parseToml(project.read(file)).mcp_servers.board).toMatchObject({
      args: ["mcp", "--host", "codex", "--as", "reviewer"],
      tool_timeout_sec: 99,
    });
    insert('[mcp_servers.mine]\ncommand = "mine"');
    const before = project.read(file);
    for (const args of [["codex", "--as", "tester"], ["--remove"]])
      expect(setup(project, ...args).message).toMatch(/move them above/);
    expect(project.read(file)).toBe(before);
  });

  test("links stay links, a linked file gets one block, and nothing is written through a link that leaves the project", () => {
    const [project, outside] = [projectWithBoard(), emptyProject()];
    fs.symlinkSync("docs/agents.md", project.file("AGENTS.md"));
    fs.symlinkSync("AGENTS.md", project.file("CLAUDE.md"));
    fs.symlinkSync(outside.path, project.file(".claude"));
    expect(setup(project, "claude")).toMatchObject({
      exit: 1,
      message: expect.stringMatching(/settings.json.*outside/),
    });
    expect(outside.tree()).toEqual({});
    expect(project.read("CLAUDE.md").match(/board:begin|@AGENTS/g)).toEqual(["board:begin"]);
    expect(fs.readlinkSync(project.file("AGENTS.md"))).toBe("docs/agents.md");
  });

  test.each([
    [".claude/settings.json", '{\n"a": 1\n"b": 2}', /not valid JSON.*line 3/],
    [".claude/settings.json", '{"hooks": []}', /JSON object at "hooks"/],
    [".claude/settings.json", Buffer.from("\ufeff{}", "utf16le"), /save it as UTF-8/],
    [".mcp.json", '{"mcpServers": {"board": {"command": "kanban"}}}', /did not add/],
    [".codex/config.toml", 'model = "m\n', /not valid TOML \(line 1\)/],
    [".codex/config.toml", '[mcp_servers]\nboard = { command = "kanban" }\n', /did not add/],
    [".codex/config.toml", "mcp_servers = {}\n", /would not be valid TOML/],
    ["AGENTS.md", "<!-- board:begin -->\nMine\n", /unbalanced markers/],
    ["CLAUDE.md", "@AGENTS.md\n<!-- board:end -->\n<!-- board:begin -->\n", /unbalanced markers/],
    ["AGENTS.md", Buffer.from("caf\xe9\n", "latin1"), /save it as UTF-8/],
  ])("%s is left alone and named, and the rest is done: %#", (file, content, cause) => {
    const project = projectWithBoard();
    project.write(file, content);
    const { exit, message } = setup(project, "claude", "codex");
    expect([exit, message.split(" ")[0], project.exists(".codex/hooks.json")]).toEqual([1, file, true]);
    expect(message).toMatch(cause);
    expect(fs.readFileSync(project.file(file))).toEqual(Buffer.from(content));
  });
});
