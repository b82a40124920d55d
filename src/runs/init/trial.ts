import fs from "node:fs";
import path from "node:path";
import { someOf } from "../../core/counted";
import { messageOf, runRefused } from "../../errors";
import { commitOf, fileAt, tipOf } from "../../git/branches";
import { inFreshCheckout } from "../../git/fresh-checkout";
import { git } from "../../git/git";
import { excerptOf } from "../../process/excerpt";
import { decodeText } from "../../store/disk/text";
import { LocalFile } from "../../store/local/local-files";
import type { Board } from "../../store/locate/board";
import type { RunSettings } from "../../store/runs/run-format";
import { loadConfig } from "../config/config";
import { runCommand } from "../gates/command";
import { SETUP_TIMEOUT_SEC } from "../gates/triage";

const TRY_AGAIN = "`board run init` tries it again.";

/** How a config fared in a fresh checkout of its base branch. */
export interface Trial {
  /** Every command exited 0, and they left no change behind. */
  passed: boolean;
  commit: string;
  /** Those that ran, in order. `failure` is such as "exited with 1", and `output` is the part of the log that shows it. */
  commands: { run: string; seconds: number; failure?: string; log?: string; output?: string }[];
  /** The files that the commands changed, or made without git ignoring them. */
  dirty?: string[];
}

export interface TrialRequest {
  /** The config as it is on disk, committed or not. */
  file: string;
  /** The files without which there is no point in trying. */
  needs: string[];
  onCommand?: ((run: string) => void) | undefined;
}

/** Runs the setup and the default checks as a landing would. Whatever goes wrong is a warning. */
export async function tryConfig(board: Board, { file, needs, onCommand }: TrialRequest): Promise<Trial | undefined> {
  const repository = path.dirname(file);
  try {
    if (!commitOf(repository, "HEAD")) throw runRefused("Nothing is committed yet.");
    const draft = decodeText(fs.readFileSync(file));
    if (draft === undefined) throw runRefused(`${file} is not text that the board reads. Save it as UTF-8.`);
    const { base, settings } = loadConfig(repository, draft);
    const commit = tipOf(repository, base) as string;
    const uncommitted = needs.filter((needed) => fileAt(repository, commit, needed) === undefined);
    if (uncommitted.length > 0) throw runRefused(`These are not committed to ${base}: ${someOf(uncommitted)}.`);

    const trial = await inFreshCheckout(repository, commit, async (cwd) => {
      const commands = await runAll(board, { repository, cwd, settings, onCommand });
      const dirty = changesIn(cwd, repository);
      const passed = dirty.length === 0 && commands.every(({ failure }) => !failure);
      return { passed, commit, commands, ...(dirty.length > 0 && { dirty }) };
    });
    if (trial.dirty) {
      board.warnings.add(
        `The commands left changes behind, which would stop every run: ${someOf(trial.dirty)}. Have git ignore these, or change the command that writes them.`,
        TRY_AGAIN,
      );
    }
    return trial;
  } catch (error) {
    board.warnings.add(`The config was not tried. ${messageOf(error)}`, TRY_AGAIN);
    return undefined;
  }
}

/** A failed check does not stop the others, so that one try shows all that there is to mend. A failed setup does. */
async function runAll(
  board: Board,
  {
    repository,
    cwd,
    settings,
    onCommand,
  }: { repository: string; cwd: string; settings: RunSettings } & Pick<TrialRequest, "onCommand">,
): Promise<Trial["commands"]> {
  const setup = settings.setup.map((run) => ({ run, timeoutSec: SETUP_TIMEOUT_SEC }));
  const results: Trial["commands"] = [];
  for (const [index, { run, timeoutSec }] of [...setup, ...(settings.checks.default ?? [])].entries()) {
    const log = new LocalFile(board, `run-init-${index + 1}.log`);
    log.remove();
    onCommand?.(run);
    const started = performance.now();
    const failure = await runCommand({ repository }, { run, timeoutSec, cwd, log });
    const seconds = Math.round((performance.now() - started) / 100) / 10;
    results.push({ run, seconds, ...(failure && { failure, log: log.path, output: excerptOf(log, 25) }) });
    if (!failure) continue;

    board.warnings.add(
      `In a fresh checkout, \`${run}\` ${failure}. Mend the project or the config. The log is ${log.path}.`,
      TRY_AGAIN,
    );
    if (index < setup.length) break;
  }
  return results;
}

/** The main checkout's ignore rules count too, since those that `run init` added are not committed yet. */
function changesIn(checkout: string, repository: string): string[] {
  const paths = (cwd: string, ...args: string[]): string[] => git(cwd, args).split("\0").filter(Boolean);
  const rules = path.join(repository, ".gitignore");
  const alsoIgnored = fs.existsSync(rules) ? [`--exclude-from=${rules}`] : [];
  const untracked = ["--others", "--exclude-standard", ...alsoIgnored, "--directory", "--no-empty-directory"];
  return [
    ...paths(checkout, "diff", "--name-only", "-z", "HEAD", "--"),
    ...paths(checkout, "ls-files", "-z", ...untracked),
  ];
}
