import type { Warnings } from "../../advice";
import { messageOf } from "../../errors";
import { cargo, go, java } from "./compiled";
import { javascript } from "./javascript";
import { testTargetIn } from "./makefile";
import { type ProjectFolder, projectFolders } from "./project-folder";
import { python } from "./python";
import { type Recipe, type Toolchain, word } from "./toolchain";

const TOOLCHAINS: Toolchain[] = [javascript, python, cargo, go, java];
const MANIFEST = /\/(package\.json|pyproject\.toml|setup\.py|requirements\.txt|Cargo\.toml|go\.mod|pom\.xml|gradlew)$/;

/** The commands for a whole repository. They run at its top, and paths are from there. */
export interface Survey {
  setup: string[];
  checks: { name: string; run: string }[];
  runsTests: boolean;
  /** The files that a checkout must have for the commands to work. */
  needs: string[];
  /** What the commands write: a gitignore pattern, and a path that it matches. */
  leftovers: { pattern: string; example: string }[];
}

interface Part extends Recipe {
  folder: ProjectFolder;
}

/** Finds every project in a checkout, such as a Rust crate at the top and a package.json in `web`. */
export function surveyProject(top: string, warnings: Warnings): Survey {
  const folders = projectFolders(top, MANIFEST, (file, error) =>
    warnings.add(`${file} does not parse, so the config may lack its commands: ${messageOf(error).split("\n")[0]}`),
  );
  const found = TOOLCHAINS.flatMap((toolchain) => partsOf(toolchain, folders));
  const parts = withMakefile(folders[0], found);
  const namesTools = parts.filter(hasChecks).length > 1;

  return {
    setup: parts.flatMap(({ folder, setup }) => setup.map((command) => runIn(folder, command))),
    checks: parts.flatMap(({ folder, tool, checks }) =>
      Object.entries(checks).map(([name, command]) => ({
        name: namesTools ? `${tool} ${name}${folder.name && ` in ${folder.name}`}` : name,
        run: runIn(folder, command),
      })),
    ),
    runsTests: parts.some(({ checks }) => "test" in checks),
    needs: parts.flatMap(({ folder, needs }) => needs.map((file) => folder.pathOf(file))),
    leftovers: parts.flatMap(({ folder, leaves }) => leaves.map((pattern) => leftoverIn(folder, pattern))),
  };
}

function partsOf(toolchain: Toolchain, folders: ProjectFolder[]): Part[] {
  const parts: Part[] = [];
  for (const folder of folders) {
    const isCovered = parts.some((part) => part.coversSubfolders && part.folder.contains(folder));
    const recipe = isCovered ? undefined : toolchain(folder);
    if (recipe) parts.push({ ...recipe, folder });
  }
  return parts;
}

/**
 * Adds `make test`, and drops the test commands at the top that it runs itself, since it knows the project's flags.
 * A part with no check is kept, for its setup, only if make may need it.
 */
function withMakefile(root: ProjectFolder, parts: Part[]): Part[] {
  const target = testTargetIn(root);
  if (!target) return parts.filter(hasChecks);

  const others = parts.flatMap((part) => {
    if (part.folder !== root) return hasChecks(part) ? part : [];
    const { test: _test, ...rest } = part.checks;
    return part.testsInMakefile?.test(target.recipes) ? { ...part, checks: rest } : part;
  });
  const make = `make ${target.name}`;
  const test = parts.find((part) => part.folder === root && part.inEnvironment)?.inEnvironment?.(make) ?? make;
  const recipe = {
    tool: "make",
    needs: [target.file],
    setup: [],
    checks: { test },
    leaves: [],
    coversSubfolders: false,
  };
  return [...others, { ...recipe, folder: root }];
}

function hasChecks({ checks }: Recipe): boolean {
  return Object.keys(checks).length > 0;
}

function runIn({ name }: ProjectFolder, command: string): string {
  if (!name) return command;
  return `cd ${word(name)} && ${command.includes("||") ? `(${command})` : command}`;
}

/** In gitignore, a pattern with a slash before its end starts at the top. Any other matches at every depth. */
function leftoverIn(folder: ProjectFolder, pattern: string): Survey["leftovers"][number] {
  const path = folder.pathOf(pattern.replace(/^\//, ""));
  return { pattern: /\/./.test(pattern) ? `/${path}` : pattern, example: path.replace("*", "x").replace(/\/$/, "/x") };
}
