import fs from "node:fs";
import path from "node:path";
import { CONFIG_FILE } from "../../core/rules/flows";
import { defaultBranch } from "../../git/branches";
import { git, tryGit } from "../../git/git";
import { formatJson } from "../../store/disk/text";
import type { Board } from "../../store/locate/board";
import { isBare } from "../../store/locate/checkout";
import { Gitignore } from "../../store/locate/gitignore";
import { checkoutOf } from "../config/config";
import { DEFAULT_TIMEOUT_SEC } from "../config/config-schema";
import { type Survey, surveyProject } from "./survey";

const GITIGNORE_COMMENT = "# Written by the setup and checks in board.config.json";
/** The first with `git merge-tree --write-tree`. */
const OLDEST_GIT_FOR_LANDING = "2.38";
const EXAMPLE_CHECK = '{"name": "test", "run": "make test"}';

export interface WrittenConfig {
  file: string;
  created: boolean;
  /** The commands that were written. */
  checks: string[];
  message: string;
  setup?: string[];
  /** The patterns that were added to `.gitignore`. */
  ignored?: string[];
}

/** Writes a starting config, and never replaces one. `needs` are the files that its commands rest on. */
export function writeConfig(board: Board): { written: WrittenConfig; needs: string[] } {
  const checkout = checkoutOf(board);
  // A bare repository has no main checkout.
  const top = isBare(checkout) ? checkout.top : checkout.main;
  const file = path.join(top, CONFIG_FILE);
  const baseBranch = defaultBranch(top);
  const base = baseBranch ?? "main";
  if (fs.existsSync(file)) {
    const message = `${file} is there already. If it is new or changed, commit it to ${base}.`;
    return { written: { file, created: false, checks: [], message }, needs: [] };
  }

  const survey = surveyProject(top, board.warnings);
  const ignored = ignoreLeftovers(top, survey);
  const { setup, needs } = survey;
  const checks = survey.checks.map((check) => ({ ...check, timeoutSec: DEFAULT_TIMEOUT_SEC }));
  const config = { baseBranch, defaultFlow: "change", setup, checks: { default: checks } };
  fs.writeFileSync(file, formatJson(config), { flag: "wx" });

  if (!survey.runsTests) {
    board.warnings.add(
      `No command in ${CONFIG_FILE} runs tests, so a change that breaks the code could land. Add one to checks.default, such as ${EXAMPLE_CHECK}.`,
    );
  }
  warnOfOldGit(board, top);

  const message = [
    `Wrote ${file}.`,
    ...(ignored.length > 0 ? [`Added what its commands write to .gitignore: ${ignored.join(" ")}`] : []),
    `${checks.length > 0 ? "Look over its commands" : "No check command was found. Add one"}, and commit it to ${base}${ignored.length > 0 ? " with .gitignore" : ""}. Then \`board take\` starts a run for each item.`,
  ].join("\n");
  const written = { file, created: true, checks: checks.map(({ run }) => run), message };
  return { written: { ...written, ...(setup.length > 0 && { setup }), ...(ignored.length > 0 && { ignored }) }, needs };
}

/** A run accepts no step from a checkout with untracked files, so git must ignore what the commands write. */
function ignoreLeftovers(top: string, { leftovers }: Survey): string[] {
  const isIgnored = (example: string): boolean => tryGit(top, ["check-ignore", "--quiet", "--", example]).ok;
  // Some projects commit such files on purpose, as with Yarn's .pnp.cjs.
  const isTracked = (pattern: string): boolean =>
    git(top, ["ls-files", "--cached", "--ignored", `--exclude=${pattern}`]) !== "";
  const missing = leftovers.filter(({ pattern, example }) => !isIgnored(example) && !isTracked(pattern));

  const patterns = [...new Set(missing.map(({ pattern }) => pattern))];
  if (patterns.length > 0) new Gitignore(top).append([GITIGNORE_COMMENT, ...patterns]);
  return patterns;
}

/** Otherwise the first to find out would be a run, in the night, with its work already reviewed. */
function warnOfOldGit(board: Board, top: string): void {
  const version = git(top, ["version"]).match(/\d+\.\d+/)?.[0] ?? OLDEST_GIT_FOR_LANDING;
  if (version.localeCompare(OLDEST_GIT_FOR_LANDING, "en", { numeric: true }) >= 0) return;
  board.warnings.add(
    `Landing needs git ${OLDEST_GIT_FOR_LANDING} or later, and this is ${version}. Install a newer one.`,
  );
}
