import type { ProjectFolder } from "./project-folder";

/** In the order in which GNU make looks for them. */
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
/** `targets: prerequisites`, then the lines that begin with a tab. `:=` is an assignment. */
const RULE = /^([^\s:=#][^:=#\n]*)::?(?![:=])(.*)((?:\n(?:\t.*|#.*|(?=\n)))*)/gm;

export interface TestTarget {
  file: string;
  name: string;
  /** The text of its recipe, and of the recipes of all that it depends on. */
  recipes: string;
}

/** The Makefile's target `test`, or else `check`, which is GNU's name for it. */
export function testTargetIn(folder: ProjectFolder): TestTarget | undefined {
  const file = MAKEFILES.find((name) => folder.has(name));
  if (!file) return undefined;
  const rules = [...folder.read(file).replaceAll("\\\n", " ").matchAll(RULE)].map(
    ([, targets = "", rest = "", recipe = ""]) => ({
      targets: targets.split(/\s+/),
      prerequisites: rest.replace(/[#;].*/, "").match(/\S+/g) ?? [],
      recipe: `${rest.match(/^[^#]*?;(.*)/)?.[1] ?? ""}${recipe}`.replace(/#.*/g, ""),
    }),
  );
  const rulesFor = (target: string): typeof rules => rules.filter(({ targets }) => targets.includes(target));
  const name = ["test", "check"].find((target) => rulesFor(target).length > 0);
  if (!name) return undefined;

  // A set's iterator also visits what is added on the way.
  const reached = new Set(rulesFor(name));
  for (const { prerequisites } of reached) for (const rule of prerequisites.flatMap(rulesFor)) reached.add(rule);
  return { file, name, recipes: [...reached].map(({ recipe }) => recipe).join("\n") };
}
