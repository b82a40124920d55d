import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import manifest from "../package.json";
import { noteBundled } from "../scripts/licences";
import { emptyProject, ROOT } from "./support/project";

const USE = `
initBoard();
const item = addBoardItem({ title: "Orders" });
console.log(item.state, new WarlockError(null, "") instanceof Error);
`;
const NAMES = "{ addBoardItem, initBoard, WarlockError }";

const OUR_LIBRARIES = [
  "commander",
  "zod",
  "valibot",
  "chokidar",
  "write-file-atomic",
  "preact",
  "@modelcontextprotocol/server",
];
const INSIDE_THE_MCP_LIBRARY = ["ajv", "ajv-formats", "fast-uri", "fast-deep-equal", "json-schema-traverse"];
const EVERYDAY_CACHES = [
  ...[
    "add-1",
    "take-0",
    "take-run-",
    "status-1",
    "status-2",
    "send-2",
    "watch-1",
    "inbox-1",
    "log-1",
    "submit-2",
    "run-next.",
  ].flatMap((kind) => [`${kind}json`, `${kind}text`]),
  ...[
    "hook-1text",
    "hook-policy-start",
    "hook-policy-stop",
    "hook-turn-start",
    "hook-turn-stop",
    "hook-guard-command",
    "mcp-0text",
  ],
  ...["chokidar-shared", "commander-shared", "picomatch-shared", "zod-shared"],
];

test("installed from a pack, the command and the typed library work with nothing else", () => {
  // A copy without `prepare`, which would rebuild dist under the other tests.
  const source = emptyProject();
  for (const entry of ["bin", "dist", "docs"]) {
    fs.cpSync(`${ROOT}/${entry}`, source.file(entry), {
      recursive: true,
      filter: (file) => file !== `${ROOT}/dist/cache`,
    });
  }
  source.write("dist/cache/stale", "");
  source.write("package.json", JSON.stringify({ ...manifest, scripts: { postinstall: manifest.scripts.postinstall } }));
  const user = emptyProject();
  user.write("package.json", "{}");
  const run = (command, ...args) => execFileSync(command, args, { cwd: user.path, encoding: "utf8", stdio: "pipe" });
  run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", source.path).trim()}`);

  expect(fs.readdirSync(user.file("node_modules")).filter((name) => !name.startsWith("."))).toEqual(["warlock-board"]);
  const cached = fs.readdirSync(user.file("node_modules/warlock-board/dist/cache")).map((name) => name.split("@")[0]);
  expect(cached).toEqual(expect.arrayContaining(EVERYDAY_CACHES));
  expect(cached).not.toContain("stale");
  const licences = user.read("node_modules/warlock-board/dist/THIRD-PARTY-LICENSES.txt");
  for (const name of [...OUR_LIBRARIES, ...INSIDE_THE_MCP_LIBRARY]) expect(licences).toContain(`===== ${name} `);

  user.write("a.mjs", `import ${NAMES} from "warlock-board";${USE}`);
  user.write("b.cjs", `const ${NAMES} = require("warlock-board");${USE}`);
  expect([run(process.execPath, "a.mjs"), run(process.execPath, "b.cjs")]).toEqual(["todo true\n", "todo true\n"]);
  expect(JSON.parse(run(user.file("node_modules/.bin/board"), "status", "--json")).items).toHaveLength(2);

  const typed = `import ${NAMES} from "warlock-board";${USE}// @ts-expect-error: a title is text\naddBoardItem({ title: 1 });\n`;
  for (const file of ["a.mts", "b.cts"]) user.write(file, typed);
  const compiler = [
    `${ROOT}/node_modules/typescript/bin/tsc`,
    "--noEmit",
    "--strict",
    "--module",
    "node16",
    "a.mts",
    "b.cts",
  ];
  expect(spawnSync(process.execPath, compiler, { cwd: user.path, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});

test("installed from git with scripts off, the command and the library say how to build them", () => {
  const source = emptyProject();
  fs.cpSync(`${ROOT}/bin`, source.file("bin"), { recursive: true });
  source.write("src/index.ts", "");
  source.write("package.json", JSON.stringify({ ...manifest, devDependencies: {}, scripts: {} }));
  source.git("init");
  source.commitAll();
  const user = emptyProject();
  user.write("package.json", "{}");
  const run = (command, ...args) => spawnSync(command, args, { cwd: user.path, encoding: "utf8" });
  expect(run("npm", "install", "--offline", "--no-audit", "--ignore-scripts", `git+file://${source.path}`).status).toBe(
    0,
  );

  const advice = { status: 1, stderr: expect.stringMatching(/scripts turned off.*npm run build/s) };
  expect(run(user.file("node_modules/.bin/board"), "status")).toMatchObject(advice);
  expect(run(process.execPath, "-e", 'require("warlock-board")')).toMatchObject(advice);
  expect(run(process.execPath, source.file("bin/board.js")).stderr).toBe(
    `board is not built. Run \`npm ci && npm run build\` in ${source.path}.\n`,
  );
});

test("the build stops at a package inside a library whose licence it does not have", () => {
  const project = emptyProject();
  const library = "node_modules/library/index.js";
  project.write(library, "//#region ../../node_modules/.pnpm/ajv@1.2.3/node_modules/ajv/index.js\n");
  expect(() => noteBundled([project.file(library)])).toThrow("npm install -D -E ajv@1.2.3");
});
