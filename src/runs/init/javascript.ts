import { isObject } from "../../fields/field";
import type { ProjectFolder } from "./project-folder";
import type { Recipe } from "./toolchain";

interface Manager {
  tool: string;
  locks: string[];
  /** Installs exactly what the lock file says, and fails if it is out of date. */
  installLocked: string;
  /** Installs where no lock file is committed. */
  installUnlocked: string;
  leaves: string[];
  /** Runs a script in each package of a workspace that has it. */
  inWorkspace(script: string): string;
}

const NPM: Manager = {
  tool: "npm",
  locks: ["package-lock.json", "npm-shrinkwrap.json"],
  installLocked: "npm ci",
  installUnlocked: "npm install --no-package-lock",
  leaves: ["node_modules/"],
  inWorkspace: (script) => `npm run ${script} --workspaces --if-present`,
};

const PNPM: Manager = {
  tool: "pnpm",
  locks: ["pnpm-lock.yaml"],
  installLocked: "pnpm install --frozen-lockfile",
  installUnlocked: "pnpm install --no-lockfile",
  leaves: ["node_modules/"],
  inWorkspace: (script) => `pnpm --recursive run ${script}`,
};

const YARN_1: Manager = {
  tool: "yarn",
  locks: ["yarn.lock"],
  installLocked: "yarn install --frozen-lockfile",
  installUnlocked: "yarn install --no-lockfile",
  leaves: ["node_modules/"],
  // `yarn workspaces run` fails at the first package that lacks the script.
  inWorkspace: NPM.inWorkspace,
};

const LATER_YARN: Manager = {
  ...YARN_1,
  installLocked: "yarn install --immutable",
  // Without a yarn.lock of its own, a worktree is taken for a stray part of the main checkout around it.
  installUnlocked: `node -e "fs.appendFileSync('yarn.lock', '')" && yarn install --no-immutable`,
  leaves: ["node_modules/", ".yarn/install-state.gz", ".yarn/unplugged/", ".pnp.cjs", ".pnp.loader.mjs", "yarn.lock"],
  inWorkspace: (script) => `yarn workspaces foreach --all --topological run ${script}`,
};

const BUN: Manager = {
  tool: "bun",
  locks: ["bun.lock", "bun.lockb"],
  installLocked: "bun install --frozen-lockfile",
  installUnlocked: "bun install --no-save",
  leaves: ["node_modules/"],
  inWorkspace: (script) => `bun run --filter "*" ${script}`,
};

/** npm is last: a stray `npm install` leaves its lock file in any project. */
const MANAGERS = [PNPM, YARN_1, BUN, NPM];
const SCRIPTS = ["lint", "typecheck", "type-check", "build", "test"];
const DEPENDENCY_KEYS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

/** Test runners that wait for changes instead of exiting, and the flag that stops that. */
const WATCHERS: [script: RegExp, flag: string][] = [
  [/\b(react-scripts|craco) test[^&|;]*$|\bjest\b[^&|;]* --watchAll( [^&|;]*)?$/, "--watchAll=false"],
  [/\bng test[^&|;]*$|\b(jest|vitest)\b[^&|;]* --watch( [^&|;]*)?$/, "--watch=false"],
];

export function javascript(folder: ProjectFolder): Recipe | undefined {
  if (!folder.has("package.json")) return undefined;
  const manifest = folder.parsed("package.json", JSON.parse);
  const manager = managerOf(folder, manifest);
  const lock = manager.locks.find((file) => folder.hasLock(file, "package.json"));
  const isWorkspace = "workspaces" in manifest || /^packages:/m.test(folder.read("pnpm-workspace.yaml"));
  const checks = checksOf(folder, manifest, manager, isWorkspace);

  const hasDependencies = DEPENDENCY_KEYS.some((key) => Object.keys(manifest[key] ?? {}).length > 0);
  // Later versions of Yarn run no script before an install, even of nothing.
  const installs = lock !== undefined || hasDependencies || isWorkspace || manager === LATER_YARN;
  return {
    tool: manager.tool,
    needs: lock ? ["package.json", lock] : ["package.json"],
    setup: installs ? [lock ? manager.installLocked : manager.installUnlocked] : [],
    checks,
    leaves: installs ? manager.leaves.filter((pattern) => pattern !== lock) : [],
    coversSubfolders: isWorkspace || "test" in checks,
    testsInMakefile: /\b(npm|pnpm|yarn|bun) (run )?test(?![\w:-])/,
  };
}

function managerOf(folder: ProjectFolder, { packageManager }: Record<string, unknown>): Manager {
  const declared = String(packageManager);
  const manager =
    MANAGERS.find(({ tool }) => declared.startsWith(`${tool}@`)) ??
    MANAGERS.find(({ locks }) => locks.some((lock) => folder.hasLock(lock, "package.json"))) ??
    MANAGERS.find(({ locks }) => locks.some((lock) => folder.isOnDisk(lock))) ??
    (folder.has("pnpm-workspace.yaml") ? PNPM : folder.has(".yarnrc.yml") ? YARN_1 : NPM);
  if (manager !== YARN_1) return manager;

  const isLater = declared.startsWith("yarn@")
    ? !declared.startsWith("yarn@1.")
    : folder.has(".yarnrc.yml") || /^__metadata:/m.test(folder.read("yarn.lock"));
  return isLater ? LATER_YARN : YARN_1;
}

function checksOf(
  folder: ProjectFolder,
  manifest: Record<string, unknown>,
  manager: Manager,
  isWorkspace: boolean,
): Record<string, string> {
  const members = isWorkspace ? folder.find(/\/package\.json$/).map((file) => folder.parsed(file, JSON.parse)) : [];
  const checks: Record<string, string> = {};
  for (const name of SCRIPTS) {
    const script = scriptOf(manifest, name);
    if (script) checks[name] = `${manager.tool} run ${name}${againstWatching(script, manager)}`;
    else if (members.some((member) => scriptOf(member, name))) checks[name] = manager.inWorkspace(name);
  }

  // Bun has a test runner of its own, so its projects often have no script.
  if (manager === BUN && folder.find(/[._](test|spec)\.[cm]?[jt]sx?$/).length > 0) checks.test ??= "bun test";
  return checks;
}

/** A script that does something, unlike the `echo "Error: no test specified" && exit 1` of `npm init`. */
function scriptOf({ scripts }: Record<string, unknown>, name: string): string | undefined {
  const script = isObject(scripts) ? scripts[name] : undefined;
  if (typeof script !== "string") return undefined;
  return script.split(/&&|;/).some((command) => !/^\s*((echo|exit|true)\b|$)/.test(command)) ? script : undefined;
}

function againstWatching(script: string, manager: Manager): string {
  const flag = WATCHERS.find(([watcher]) => watcher.test(script))?.[1];
  return flag ? ` ${manager === NPM ? "-- " : ""}${flag}` : "";
}
