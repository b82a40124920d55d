import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { initBoardRuns, listBoardFlows } from "../../src";
import { projectWithBoard, repositoryWithBoard } from "../support/project";

const manifest = (fields = {}) =>
  JSON.stringify({ scripts: { test: "node test.js" }, dependencies: { left: "1" }, ...fields });
const PACKAGE = manifest();
const PYPROJECT = '[project]\nname = "shop"\n';
const VENV = "test -f .venv/bin/activate || python3 -m venv .venv";
const inVenv = (command) => `. .venv/bin/activate && ${command}`;
const withPip = (words) => [VENV, inVenv(`python -m pip install ${words}`), inVenv("python -m pytest")];
const CARGO = "cargo test --target-dir target";

/** A repository with these files committed, but for those that its .gitignore names. */
function repositoryOf(files: Record<string, string | Buffer>) {
  const project = repositoryWithBoard();
  for (const [name, text] of Object.entries(files)) project.write(name, text);
  project.commitAll();
  return project;
}

function commandsFor(project) {
  const { setup = [], checks } = initBoardRuns(project.path);
  return [...setup, ...checks];
}

// biome-ignore format: one project on each line or two reads as a table
const PROJECTS: [string, Record<string, string>, string[]][] = [
  ["npm", { "package.json": PACKAGE, "package-lock.json": "" }, ["npm ci", "npm run test"]],
  ["npm with an ignored lock file", { "package.json": PACKAGE, "package-lock.json": "", ".gitignore": "*-lock.json" },
    ["npm install --no-package-lock", "npm run test"]],
  ["npm with nothing to install", { "package.json": '{"scripts": {"test": "x", "lint": "x"}}' }, ["npm run lint", "npm run test"]],
  ["a runner that would watch", { "package.json": '{"scripts": {"test": "react-scripts test"}}' }, ["npm run test -- --watchAll=false"]],
  ["pnpm beside a stray npm lock", { "package.json": PACKAGE, "pnpm-lock.yaml": "", "package-lock.json": "" },
    ["pnpm install --frozen-lockfile", "pnpm run test"]],
  ["pnpm with an ignored lock file", { "package.json": PACKAGE, "pnpm-lock.yaml": "", ".gitignore": "*.yaml" },
    ["pnpm install --no-lockfile", "pnpm run test"]],
  ["a pnpm workspace", { "package.json": "{}", "pnpm-workspace.yaml": "packages: [a]", "pnpm-lock.yaml": "", "a/package.json": PACKAGE },
    ["pnpm install --frozen-lockfile", "pnpm --recursive run test"]],
  ["Yarn 1", { "package.json": PACKAGE, "yarn.lock": "# yarn lockfile v1" }, ["yarn install --frozen-lockfile", "yarn run test"]],
  ["Yarn 4", { "package.json": PACKAGE, "yarn.lock": "\n__metadata:\n" }, ["yarn install --immutable", "yarn run test"]],
  ["a declared manager", { "package.json": manifest({ packageManager: "bun@1.2.0" }), "yarn.lock": "" },
    ["bun install --no-save", "bun run test"]],
  ["Bun's own runner", { "package.json": "{}", "bun.lockb": "", "cart.test.ts": "" }, ["bun install --frozen-lockfile", "bun test"]],
  ["uv", { "pyproject.toml": `${PYPROJECT}[dependency-groups]\ndev = ["pytest"]`, "uv.lock": "" },
    ["uv sync --locked", "uv run --locked python -m pytest"]],
  ["uv with an ignored lock file and an extra",
    { "pyproject.toml": `${PYPROJECT}optional-dependencies.test = ["pytest>=8"]`, "uv.lock": "", ".gitignore": "uv.lock" },
    ["uv sync --extra test", "uv run --extra test python -m pytest"]],
  ["uv without pytest", { "pyproject.toml": `${PYPROJECT}[tool.uv]`, "tests/test_cart.py": "" },
    ["uv sync", "uv run --with pytest python -m pytest"]],
  ["pytest in tox.ini",
    { "setup.py": "", "tox.ini": "[testenv]\ndeps =\n  pytest-cov>=4 # why\n  py27: mock\n\n  -r{toxinidir}/ci.txt\n  $(reboot)\ncommands = pytest", "ci.txt": "" },
    withPip('-e . "pytest-cov>=4" -r ci.txt pytest')],
  ["an extra in setup.cfg", { "setup.py": "", "setup.cfg": "[options.extras_require]\ndocs = x\ntesting =\n  pytest" },
    withPip('-e ".[testing]" pytest')],
  ["requirements files", { "requirements.txt": "", "requirements-dev.txt": "", "requirements-gpu.txt": "", "tests/requirements.txt": "", "tests/test_cart.py": "" },
    withPip("-r requirements-dev.txt -r requirements.txt -r tests/requirements.txt pytest")],
  ["a dependency group for pip", { "pyproject.toml": `${PYPROJECT}[dependency-groups]\ntest = ["pytest"]` },
    withPip("-e . --group test pytest").toSpliced(1, 0, inVenv('python -m pip install "pip>=25.1"'))],
  ["Django", { "manage.py": "", "requirements.txt": "django", "shop/tests.py": "" },
    [VENV, inVenv("python -m pip install -r requirements.txt"), inVenv("python manage.py test")]],
  ["a cargo workspace", { "Cargo.toml": "[workspace]", "Cargo.lock": "", "a/Cargo.toml": "" },
    ["cargo test --locked --workspace --target-dir target"]],
  ["Rust with a package.json for linting", { "Cargo.toml": "", "package.json": manifest({ scripts: { lint: "x" } }) },
    ["npm install --no-package-lock", "npm run lint", CARGO]],
  ["Go with npm's placeholder", { "go.mod": "", "a_test.go": "", "package.json": manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) },
    ["go test ./..."]],
  ["Go modules and an ignored go.work", { "go.mod": "", "go.work": "", "a_test.go": "", "tools/go.mod": "", ".gitignore": "go.work" },
    ["GOWORK=off go test ./...", "cd tools && GOWORK=off go test ./..."]],
  ["make", { Makefile: "test := 1\n.PHONY: check\nall check: build\n\t./run-tests" }, ["make check"]],
  ["make around pytest", { Makefile: "test: unit\nunit:\n\tpytest -x", "requirements.txt": "pytest" },
    withPip("-r requirements.txt pytest").with(2, inVenv("make test"))],
  ["make beside tests that it does not run", { Makefile: "test:\n\t$(GO) test ./...\nweb:\n\tcargo test", "go.mod": "", "a_test.go": "", "Cargo.toml": "" },
    [CARGO, "make test"]],
  ["projects in subfolders",
    { "pyproject.toml": "[tool.ruff]", "services/api/setup.py": "", "services/api/test_a.py": "", "web app/package.json": PACKAGE, "examples/a/Cargo.toml": "", "$(reboot)/go.mod": "" },
    ['cd "web app" && npm install --no-package-lock', `cd services/api && (${VENV})`, `cd services/api && ${withPip("-e . pytest")[1]}`,
      'cd "web app" && npm run test', `cd services/api && ${inVenv("python -m pytest")}`]],
  ["Maven", { "pom.xml": "", "core/pom.xml": "" }, ["mvn test"]],
];

describe("the commands", () => {
  test.each(PROJECTS)("of %s", (_, files, commands) => {
    expect(commandsFor(repositoryOf(files))).toEqual(commands);
  });

  test.each([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["a byte-order mark", (text) => `\ufeff${text}`],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["a comment in Latin-1", (text) => Buffer.from(`${text}\n# café\n`, "latin1")],
  ])("are the same for files saved with %s", (_, save) => {
    const files = {
      "tox.ini": save("[testenv]\ndeps =\n  mock\ncommands = pytest\n"),
      Makefile: save("test:\n\tpytest\n"),
    };
    expect(commandsFor(repositoryOf(files))).toEqual(withPip("mock pytest").with(2, inVenv("make test")));
  });

  test("rest on a lock file that is not added yet only if its manifest is not either", () => {
    const [old, young] = [repositoryOf({ "package.json": PACKAGE }), repositoryWithBoard()];
    young.write("package.json", PACKAGE);
    for (const project of [old, young]) project.write("package-lock.json", "");
    expect([old, young].map((project) => commandsFor(project)[0])).toEqual(["npm install --no-package-lock", "npm ci"]);
  });
});

test("the config is valid, names the flow change, and is never replaced", () => {
  const project = repositoryOf({ "Cargo.toml": "", "web/package.json": PACKAGE });
  expect(initBoardRuns(project.in("web").path).message).toContain("commit it to main");
  project.commitAll();
  expect(listBoardFlows({}, project.path).baseBranch).toBe("main");
  expect(JSON.parse(project.read("board.config.json"))).toMatchObject({
    defaultFlow: "change",
    checks: { default: [{ name: "npm test in web" }, { name: "cargo test" }] },
  });

  project.write("board.config.json", "mine");
  expect([initBoardRuns(project.path).created, project.read("board.config.json")]).toEqual([false, "mine"]);
});

test("what the commands write is ignored, unless git ignores or tracks it already", () => {
  const yarn = { "package.json": PACKAGE, "yarn.lock": "__metadata:", ".pnp.cjs": "", ".pnp.loader.mjs": "" };
  const project = repositoryOf({ ...yarn, "core/Cargo.toml": "", ".gitignore": "node_modules\r\n.yarn/*" });
  expect(initBoardRuns(project.path).ignored).toEqual(["/core/target/", "/core/Cargo.lock"]);
  expect(project.read(".gitignore")).toMatch(
    /^node_modules\r\n\.yarn\/\*\r\n#.*\r\n\/core\/target\/\r\n\/core\/Cargo.lock\r\n$/,
  );
});

test.each([
  [{ Makefile: "all:\n" }],
  [{ "package.json": '{"scripts": {"lint": "x", "test": "exit 0"}}' }],
  [{ "go.mod": "" }],
  [{ "pyproject.toml": PYPROJECT }],
])("a warning says that no command of %j runs tests", (files) => {
  expect(initBoardRuns(repositoryOf(files).path).warnings).toEqual([
    expect.stringMatching(/^No command .* runs tests/),
  ]);
});

test.each(["package.json", "api/pyproject.toml"])("a warning names a %s that does not parse", (file) => {
  const { checks, warnings } = initBoardRuns(repositoryOf({ [file]: '{"a": 1,}', "Cargo.toml": "" }).path);
  expect([checks, warnings]).toEqual([[CARGO], [expect.stringContaining(`${file} does not parse`)]]);
});

test.each([
  ["2.9.5", true],
  ["2.37.7", true],
  ["2.38.0.windows.1", false],
  ["2.100.0", false],
])("with git %s, a warning about landing is %s", (version, warns) => {
  const project = repositoryOf({ Makefile: "test:\n" });
  project.write(
    "../old/git",
    `#!/bin/sh\ncase "$*" in *version) echo git version ${version};; *) PATH=\${PATH#*:} exec git "$@";; esac`,
  );
  fs.chmodSync(project.file("../old/git"), 0o755);
  const { warnings } = project.json(["run", "init", "--no-try"], {
    env: { PATH: `${project.file("../old")}:${process.env.PATH}` },
  });
  expect(warnings).toEqual(warns ? [expect.stringContaining("needs git 2.38")] : undefined);
});

describe("the try", () => {
  const withTest = (script, files = {}) => repositoryOf({ Makefile: `test:\n\t${script}\n`, ...files });

  test("runs the commands away from the person's checkout, and --no-try runs none", () => {
    const project = withTest("pwd >> $$WARLOCK_MAIN_CHECKOUT/../ran");
    expect(project.json(["run", "init", "--no-try"])).not.toHaveProperty("trial");
    expect(project.exists("../ran")).toBe(false);

    const { stdout, stderr } = project.run(["run", "init"]);
    expect([stdout, stderr]).toEqual([expect.stringMatching(/config works.*\n +ok .* make test\n/), ""]);
    expect(project.read("../ran")).not.toContain(project.path);
    expect(project.exists(project.read("../ran").trim())).toBe(false);
  });

  test("warns of a check that needs an ignored file, and the config is still written", () => {
    const project = withTest("cat lib/cart.js", { "lib/cart.js": "", ".gitignore": "lib/\n.warlock" });
    expect(project.json(["run", "init"])).toMatchObject({
      exit: 0,
      created: true,
      trial: {
        passed: false,
        commands: [
          { run: "make test", failure: "exited with 2", output: expect.stringContaining("lib/cart.js: No such file") },
        ],
      },
      warnings: [expect.stringContaining("`make test` exited with 2")],
    });
    expect(project.exists("board.config.json")).toBe(true);
  });

  test("names what the commands leave behind, until git ignores it", () => {
    const project = withTest("mkdir coverage && touch coverage/a && echo 1 >> notes.md", { "notes.md": "" });
    expect(project.json(["run", "init"])).toMatchObject({
      trial: { passed: false, dirty: ["notes.md", "coverage/"] },
      warnings: [expect.stringContaining("notes.md, coverage/")],
    });
    project.write(".gitignore", "coverage");
    expect(project.json(["run", "init"]).trial.dirty).toEqual(["notes.md"]);
  });

  test("goes on after a failed check, and stops at a failed setup", () => {
    const project = repositoryWithBoard();
    const checks = { default: ["exit 4", "true"].map((run) => ({ name: run, run })) };
    const tried = (setup) => {
      project.write("board.config.json", JSON.stringify({ setup, checks }));
      return project.json(["run", "init"]).trial.commands.map(({ run }) => run);
    };
    expect([tried([]), tried(["false"])]).toEqual([["exit 4", "true"], ["false"]]);
  });

  test("says why it could not be made", () => {
    const reason = (project) => project.json(["run", "init"]).warnings.join();
    const [uncommitted, unborn] = [repositoryWithBoard(), projectWithBoard()];
    unborn.git("init", "-b", "main");
    for (const project of [uncommitted, unborn]) project.write("Makefile", "test:\n");
    expect(reason(uncommitted)).toContain("not committed to main: Makefile");
    expect(reason(unborn)).toContain("Nothing is committed yet");
    uncommitted.write("board.config.json", "{");
    expect(reason(uncommitted)).toContain("is not valid JSON");
  });
});

// An editable install that needs no network: the project is its own build backend, and brings a stand-in for pytest.
const BACKEND = `
import os, zipfile
def wheel(folder, name, files):
    info = f"{name}-1.dist-info"
    files = {**files, f"{info}/METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1\\n",
             f"{info}/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n", f"{info}/RECORD": ""}
    with zipfile.ZipFile(f"{folder}/{name}-1-py3-none-any.whl", "w") as archive:
        for file, text in files.items(): archive.writestr(file, text)
    return f"{name}-1-py3-none-any.whl"
def build_editable(folder, config_settings=None, metadata_directory=None):
    return wheel(folder, "shop", {"shop.pth": os.path.abspath("src")})
if __name__ == "__main__": wheel("..", "pytest", {"pytest.py": "import shop"})
`;

test.runIf(process.env.CI || spawnSync("python3", ["-c", "import ensurepip"]).status === 0)(
  "with pip, a worktree's tests import that worktree's code, and leave it clean",
  () => {
    const project = repositoryOf({
      "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]',
      "backend.py": BACKEND,
      "src/shop.py": "total = 3",
      "tox.ini": "[pytest]",
    });
    const env = { PIP_NO_INDEX: "1", PIP_FIND_LINKS: project.file(".."), PIP_DISABLE_PIP_VERSION_CHECK: "1" };
    spawnSync("python3", ["backend.py"], { cwd: project.path });
    const [check] = initBoardRuns(project.path).checks;
    project.commitAll();
    project.run(["add", "Totals"]);
    expect(project.json(["take"], { as: "implementer", env })).not.toHaveProperty("warnings");

    const worktree = project.in(".worktrees/1");
    const runCheck = () => spawnSync("sh", ["-c", check], { cwd: worktree.path, encoding: "utf8" });
    expect([runCheck().status, worktree.git("status", "--porcelain")]).toEqual([0, ""]);
    worktree.write("src/shop.py", "this is not Python");
    expect(runCheck()).toMatchObject({ status: 1, stderr: expect.stringContaining(worktree.file("src/shop.py")) });
  },
);
