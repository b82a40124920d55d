import { parse as parseToml } from "smol-toml";
import { isObject } from "../../fields/field";
import type { ProjectFolder } from "./project-folder";
import { FOR_WINDOWS, type Recipe, word } from "./toolchain";

const SETTINGS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini"];
/** Such as requirements.txt, requirements-dev.txt, tests/requirements.txt and requirements/tests.txt. */
const REQUIREMENTS = /^((dev|tests?)[-_/])?requirements([-_./](base|dev|tests?|testing))?\.txt$/;
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;
/** The usual names of the extra or dependency group that holds what the tests need, the narrowest first. */
const TEST_GROUPS = ["test", "tests", "testing", "dev"];
/** Such as `pytest-cov>=4,<6`. It leaves out tox's substitutions and conditions, and anything that a shell would act on. */
const PLAIN_REQUIREMENT = /^\w[\w.[\],<>=!~* -]*$/;

const ACTIVATE = FOR_WINDOWS ? ".venv\\Scripts\\activate" : ". .venv/bin/activate";
/** An environment that is there already is kept: it may be the person's own, made with another Python. */
const MAKE_ENVIRONMENT = FOR_WINDOWS
  ? "if not exist .venv\\Scripts\\activate python -m venv .venv"
  : "test -f .venv/bin/activate || python3 -m venv .venv";

type Installer = Pick<Recipe, "tool" | "needs" | "setup" | "leaves"> & Required<Pick<Recipe, "inEnvironment">>;

/**
 * Each checkout gets a `.venv` of its own. In a shared environment, `pip install -e .` points at one checkout,
 * and the tests of every other one would import that checkout's code.
 */
export function python(folder: ProjectFolder): Recipe | undefined {
  const files = [...SETTINGS.filter((file) => folder.has(file)), ...folder.find(REQUIREMENTS)];
  const looseTests = folder.find(/^(tests?\/)?test_[^/]*\.py$/);
  if (files.length === 0 && (folder.name !== "" || looseTests.length === 0)) return undefined;

  const pyproject = folder.parsed("pyproject.toml", parseToml);
  const usesUv = "project" in pyproject || hasUvWorkspace(pyproject) ? isUvProject(folder, pyproject) : false;
  const namesPytest = folder.has("pytest.ini") || files.some((file) => /\bpy\.?test\b/.test(folder.read(file)));
  const runner = folder.has("manage.py") && !namesPytest ? "manage.py test" : "-m pytest";
  const hasTests = namesPytest || ownTestFiles(folder, hasUvWorkspace(pyproject)).length > 0;
  const needsPytest = hasTests && runner === "-m pytest";
  const installer = usesUv ? uv(folder, pyproject, needsPytest) : pip(folder, pyproject, needsPytest);

  return {
    ...installer,
    needs: [...(files.length > 0 ? files : looseTests.slice(0, 1)), ...installer.needs],
    checks: hasTests ? { test: installer.inEnvironment(`python ${runner}`) } : {},
    leaves: [".venv/", "__pycache__/", ...(isPackage(folder, pyproject) ? ["*.egg-info/"] : []), ...installer.leaves],
    coversSubfolders: hasUvWorkspace(pyproject),
    testsInMakefile: /\b(py\.?test|unittest|manage\.py test)\b/i,
  };
}

function uv(folder: ProjectFolder, pyproject: object, needsPytest: boolean): Installer {
  const isLocked = folder.hasLock("uv.lock", "pyproject.toml");
  const extra = testGroupIn(keysAt(pyproject, "project", "optional-dependencies"));
  const group = testGroupIn(keysAt(pyproject, "dependency-groups"));
  const options = [
    isLocked && "--locked",
    hasUvWorkspace(pyproject) && "--all-packages",
    extra && `--extra ${extra}`,
    // uv installs the group `dev` unasked.
    group && group !== "dev" && `--group ${group}`,
  ].filter(Boolean);

  const declaresPytest = /["']pytest[^"'\n]*["']/.test(folder.read("pyproject.toml"));
  const run = ["uv run", ...options, ...(needsPytest && !declaresPytest ? ["--with pytest"] : [])].join(" ");
  return {
    tool: "uv",
    needs: isLocked ? ["uv.lock"] : [],
    setup: [["uv sync", ...options].join(" ")],
    leaves: isLocked ? [] : ["uv.lock"],
    inEnvironment: (command) => `${run} ${command}`,
  };
}

function pip(folder: ProjectFolder, pyproject: object, needsPytest: boolean): Installer {
  const extra = testGroupIn(extrasOf(folder, pyproject));
  const group = testGroupIn(keysAt(pyproject, "dependency-groups"));
  const wanted = new Set([
    ...(isPackage(folder, pyproject) ? [`-e ${word(extra ? `.[${extra}]` : ".")}`] : []),
    ...(group ? [`--group ${group}`] : []),
    ...folder.find(REQUIREMENTS).map((file) => `-r ${file}`),
    ...toxDependencies(folder),
    ...(needsPytest ? ["pytest"] : []),
  ]);

  const inEnvironment = (command: string): string => `${ACTIVATE} && ${command}`;
  // The pip that comes with Python is often too old for `--group`.
  const installs = [...(group ? ['"pip>=25.1"'] : []), ...(wanted.size > 0 ? [[...wanted].join(" ")] : [])];
  return {
    tool: "pip",
    needs: [],
    setup: [MAKE_ENVIRONMENT, ...installs.map((words) => inEnvironment(`python -m pip install ${words}`))],
    leaves: [],
    inEnvironment,
  };
}

function isUvProject(folder: ProjectFolder, pyproject: object): boolean {
  return (
    folder.isOnDisk("uv.lock") ||
    keysAt(pyproject, "tool").includes("uv") ||
    /"uv_build"/.test(folder.read("pyproject.toml"))
  );
}

function hasUvWorkspace(pyproject: object): boolean {
  return keysAt(pyproject, "tool", "uv").includes("workspace");
}

/** A pyproject.toml may hold nothing but the settings of a linter. */
function isPackage(folder: ProjectFolder, pyproject: object): boolean {
  return folder.has("setup.py") || "build-system" in pyproject || "project" in pyproject;
}

/** Without those of a subfolder that is a project of its own, and so gets its own environment. */
function ownTestFiles(folder: ProjectFolder, isWorkspace: boolean): string[] {
  const manifests = isWorkspace ? [] : folder.find(/\/(pyproject\.toml|setup\.py)$/);
  const projects = manifests.map((file) => file.replace(/[^/]+$/, ""));
  return folder.find(TEST_FILE).filter((file) => !projects.some((project) => file.startsWith(project)));
}

function extrasOf(folder: ProjectFolder, pyproject: object): string[] {
  const inSetupCfg = iniSection(folder.read("setup.cfg"), "options.extras_require").match(/^\w+/gm) ?? [];
  const inSetupPy =
    folder
      .read("setup.py")
      .split("extras_require")[1]
      ?.match(/(?<=["'])\w+(?=["']\s*:)/g) ?? [];
  return [...keysAt(pyproject, "project", "optional-dependencies"), ...inSetupCfg, ...inSetupPy];
}

/** Arguments for pip from `deps` in tox.ini. Running tox itself would need every Python that the file lists. */
function toxDependencies(folder: ProjectFolder): string[] {
  const deps = iniSection(folder.read("tox.ini"), "testenv").match(/^deps\s*[=:](.*(\n([ \t].*)?)*)/m)?.[1] ?? "";
  return deps.split("\n").flatMap((line) => {
    const entry = line.replace(/#.*/, "").trim();
    const file = entry.match(/^-r\s*(?:\{tox_?(?:inidir|root)\}\/)?(\w[\w./-]*)$/)?.[1];
    if (file) return folder.has(file) ? `-r ${file}` : [];
    return PLAIN_REQUIREMENT.test(entry) ? word(entry) : [];
  });
}

function iniSection(text: string, name: string): string {
  return text.split(/^(?=\[)/m).find((section) => section.startsWith(`[${name}]`)) ?? "";
}

function testGroupIn(names: string[]): string | undefined {
  return TEST_GROUPS.find((name) => names.includes(name));
}

function keysAt(table: unknown, ...path: string[]): string[] {
  const found = path.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), table);
  return isObject(found) ? Object.keys(found) : [];
}
