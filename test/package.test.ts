import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import manifest from "../package.json";
import { emptyProject, ROOT } from "./support/project";

const USE = `
initBoard();
const item = addBoardItem({ title: "Orders" });
console.log(item.state, new WarlockError(null, "") instanceof Error);
`;
const NAMES = "{ addBoardItem, initBoard, WarlockError }";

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
  const cached = fs.readdirSync(user.file("node_modules/warlock-board/dist/cache")).map((name) => name.split("-")[0]);
  expect(cached).toEqual(expect.arrayContaining(["init", "add", "take", "status", "send", "watch", "inbox", "log"]));
  const licences = user.read("node_modules/warlock-board/dist/THIRD-PARTY-LICENSES.txt");
  for (const name of ["commander", "zod", "chokidar", "write-file-atomic"])
    expect(licences).toContain(`===== ${name} `);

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
