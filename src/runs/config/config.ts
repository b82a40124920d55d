import { CONFIG_FILE } from "../../core/rules/flows";
import { runRefused } from "../../errors";
import { sizeInWords } from "../../fields/limits";
import { withUnixLineEnds } from "../../fields/text";
import { defaultBranch, fileAt, tipOf } from "../../git/branches";
import { git } from "../../git/git";
import { decodeText } from "../../store/disk/text";
import type { Board } from "../../store/locate/board";
import { type Checkout, findCheckout } from "../../store/locate/checkout";
import type { RunSettings, Step } from "../../store/runs/run-format";
import { bulleted } from "../wording";
import { configSchema } from "./config-schema";
import { BUILT_IN_FLOWS, lintFlows } from "./flows";
import { parseObject, shapeErrors } from "./shape";

export const LARGEST_CONFIG = 1024 * 1024;
const MOST_RULE_BYTES = 16 * 1024;

export interface ProjectConfig {
  /** The default branch, which holds the config. */
  source: string;
  base: string;
  defaultFlow: string | undefined;
  flows: Record<string, Step[]>;
  settings: RunSettings;
}

/** The checkout that the command stands in, if it belongs to the board's repository. */
export function checkoutOf({ project, checkout: here }: Board): Checkout {
  const home = findCheckout(project);
  const checkout = !home || here?.commonDirectory === home.commonDirectory ? here : home;
  if (checkout) return { ...checkout, main: (home ?? checkout).main };
  throw runRefused(`A run needs a git repository, and ${project} is in none.`, {}, "Run `git init`, and commit.");
}

/** The config at the tip of the default branch, where no task can weaken it; or a `draft` of it. */
export function loadConfig(repository: string, draft?: string): ProjectConfig {
  const source = defaultBranch(repository);
  if (!source) {
    git(repository, ["rev-parse", "--git-dir"]);
    throw runRefused(
      "There is no default branch: neither main, master nor the one that origin/HEAD names.",
      {},
      "Make one with `git branch main`.",
    );
  }
  const read = (file: string): Buffer | undefined => fileAt(repository, `refs/heads/${source}`, file);
  const refusal = (errors: string[]): Error =>
    runRefused(
      `${draft === undefined ? `${CONFIG_FILE} on ${source}` : "The config"} is not valid. Mend it, and commit it to ${source}.\n${bulleted(errors)}`,
      { errors },
    );

  const bytes = draft === undefined ? read(CONFIG_FILE) : Buffer.from(draft);
  if (!bytes)
    throw runRefused(
      `The branch ${source} has no ${CONFIG_FILE}.`,
      {},
      `Write one with \`board run init\`, and commit it to ${source}.`,
    );
  if (bytes.length > LARGEST_CONFIG) throw refusal([`The file is over the limit of ${sizeInWords(LARGEST_CONFIG)}.`]);
  const text = decodeText(bytes);
  const value = text === undefined ? NOT_TEXT : parseObject(text);
  if (typeof value === "string") throw refusal([`The file ${value}.`]);

  const schema = configSchema();
  const errors = [...shapeErrors(schema, value), ...lintFlows(value)];
  const base = typeof value.baseBranch === "string" ? value.baseBranch.trim() : source;
  if (base && !tipOf(repository, base)) errors.push(`baseBranch: there is no local branch ${base}.`);
  const rules = readRules(Array.isArray(value.rules) ? value.rules : [], read, errors);
  if (errors.length > 0) throw refusal(errors);

  const { defaultFlow, flows, setup, checks, instructions, review, limits, fix } = schema.parse(value);
  return {
    source,
    base,
    defaultFlow,
    flows: { ...BUILT_IN_FLOWS, ...flows },
    settings: { setup, checks, instructions, rules, review, limits, fix },
  };
}

const NOT_TEXT = "is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8";

function readRules(
  files: unknown[],
  read: (file: string) => Buffer | undefined,
  errors: string[],
): RunSettings["rules"] {
  const rules = files.flatMap((file, index) => {
    if (typeof file !== "string") return [];
    const bytes = read(file);
    const text = bytes && decodeText(bytes);
    if (text !== undefined) return { file, text: withUnixLineEnds(text).trim() };
    errors.push(`rules[${index}]: ${file} ${bytes ? NOT_TEXT : "is not a committed file"}.`);
    return [];
  });
  if (Buffer.byteLength(rules.map(({ text }) => text).join("")) > MOST_RULE_BYTES)
    errors.push(`rules: together they are over the limit of ${sizeInWords(MOST_RULE_BYTES)}.`);
  return rules;
}
