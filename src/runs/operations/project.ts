import fs from "node:fs";
import path from "node:path";
import { defaultBranch } from "../../git/branches";
import { bestEffort } from "../../store/disk/disk";
import { decodeText, formatJson } from "../../store/disk/text";
import type { Board } from "../../store/locate/board";
import { checkoutOf } from "../config/config";
import { DEFAULT_TIMEOUT_SEC } from "../config/config-schema";
import { isObject, parseObject } from "../config/shape";
import { CONFIG_FILE } from "../engine/position";

export interface RunInitResult {
  file: string;
  created: boolean;
  /** The commands that were written. */
  checks: string[];
  message: string;
}

const LOCKFILES = [
  ["pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"],
  ["yarn.lock", "yarn", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun", "bun install --frozen-lockfile"],
  ["package-lock.json", "npm", "npm ci"],
] as const;

/** A file, what it must hold, and the test command that it then implies. */
const TEST_COMMANDS: [file: string, sign: RegExp, command: string][] = [
  ["Makefile", /^test\s*:/m, "make test"],
  ["Cargo.toml", /^/, "cargo test"],
  ["go.mod", /^/, "go test ./..."],
  ["pyproject.toml", /pytest/, "python3 -m pytest"],
  ["pytest.ini", /^/, "python3 -m pytest"],
  ["pom.xml", /^/, "mvn test"],
  ["gradlew", /^/, "./gradlew test"],
];

/** Writes a starting config, and never replaces one. */
export function initRuns(board: Board): RunInitResult {
  const checkout = checkoutOf(board);
  // A bare repository has no main checkout.
  const main = checkout.main === checkout.commonDirectory ? checkout.top : checkout.main;
  const file = path.join(main, CONFIG_FILE);
  const baseBranch = defaultBranch(main);
  const commit = `commit it to ${baseBranch ?? "main"}. Then run \`board run start <id> --worktree\`.`;
  if (fs.existsSync(file))
    return {
      file,
      created: false,
      checks: [],
      message: `${file} is there already. If it is new or changed, ${commit}`,
    };
  const { setup, commands } = findCommands(main);
  const checks = commands.map(([name, run]) => ({ name, run, timeoutSec: DEFAULT_TIMEOUT_SEC }));
  fs.writeFileSync(file, formatJson({ baseBranch, setup, checks: { default: checks } }), { flag: "wx" });
  const advice =
    checks.length > 0
      ? "Look over its commands"
      : 'No check command was found: add one to checks.default, such as {"name": "test", "run": "make test"}';
  return {
    file,
    created: true,
    checks: checks.map(({ run }) => run),
    message: `Wrote ${file}. ${advice}, and ${commit}`,
  };
}

function findCommands(root: string): { setup: string[]; commands: [name: string, run: string][] } {
  const read = (name: string): string | undefined =>
    bestEffort(() => decodeText(fs.readFileSync(path.join(root, name))));
  const manifest = parseObject(read("package.json") ?? "");
  const { scripts, dependencies, devDependencies } = isObject(manifest) ? manifest : ({} as Record<string, unknown>);
  const isReal = (script: unknown): boolean => typeof script === "string" && !script.includes("no test specified");
  const names = ["lint", "typecheck", "build", "test"].filter((name) => isObject(scripts) && isReal(scripts[name]));
  if (names.length === 0) {
    const found = TEST_COMMANDS.find(
      ([file, sign]) => fs.existsSync(path.join(root, file)) && sign.test(read(file) ?? ""),
    );
    return { setup: [], commands: found ? [["test", found[2]]] : [] };
  }
  const [, manager = "npm", install] = LOCKFILES.find(([file]) => fs.existsSync(path.join(root, file))) ?? [];
  // A new lockfile would dirty the tree.
  const setup = install ? [install] : dependencies || devDependencies ? ["npm install --no-package-lock"] : [];
  return { setup, commands: names.map((name) => [name, `${manager} run ${name}`]) };
}

export type { FlowList } from "./flows";
