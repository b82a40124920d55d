import path from "node:path";
import type { Dialect } from "./command";

/** A program and its arguments, without what was put around it. */
export interface Invocation {
  program: string;
  args: string[];
  /** Where a wrapper starts it, if elsewhere. */
  folder?: string | undefined;
}

/** Programs that run the rest of their line, each with the letters of its options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    sudo: "ugpCDRTUrt",
    doas: "uC",
    env: "uC",
    command: "",
    exec: "a",
    time: "fo",
    timeout: "sk",
    nice: "n",
    ionice: "cn",
    stdbuf: "ioe",
    nohup: "",
    setsid: "",
    xargs: "adEILnPs",
    node: "r",
    npx: "p",
    bunx: "p",
    npm: "w",
    pnpm: "CF",
    yarn: "",
    dlx: "p",
  }),
);
const LONG_WITH_VALUE =
  /^--(user|group|chdir|unset|signal|kill-after|adjustment|max-args|max-procs|require|import|package|prefix|workspace|filter|dir|cwd)$/;
/** What stands between a wrapper and its program: options, a time limit and variables. */
const NO_PROGRAM = /^(-.*|[\d.]+[smhd]?|\w+=.*)$/s;
const POSIX_SHELL = /^((ba|da|k|z)?sh|fish|su)$/;
const WINDOWS_SHELL = /^(pwsh|powershell|cmd)$/;

/** Finds `git push` in `sudo -u build timeout 60 git push`. */
export function unwrapped(words: string[]): Invocation {
  let wrapper = "";
  let folder: string | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (wrapper === "command" && /^-[vV]$/.test(word)) break;
    if (takesValue(word, WRAPPERS.get(wrapper))) {
      index++;
      if (/^(env -C|sudo -D|\w+ --chdir)$/.test(`${wrapper} ${word}`)) folder = words[index];
    } else if (!NO_PROGRAM.test(word)) {
      const program = path.basename(word).replace(/\.(exe|cmd|ps1|js)$|@.*/, "");
      if (!WRAPPERS.has(program)) return { program, args: words.slice(index + 1), folder };
      wrapper = program;
    }
  }
  return { program: "", args: [] };
}

/** The command line that a shell is given, as an argument or as its `input`. */
export function scriptOf({ program, args }: Invocation, input: string | undefined): [string, Dialect] | undefined {
  if (program === "eval") return [args.join(" "), "posix"];

  if (WINDOWS_SHELL.test(program)) {
    const flag = args.findIndex((arg) => /^(-c|--?command|\/c)$/i.test(arg));
    return [flag < 0 ? (input ?? "") : args.slice(flag + 1).join(" "), "powershell"];
  }

  if (!POSIX_SHELL.test(program)) return undefined;
  const flag = args.findIndex((arg) => /^(-[a-z]*c[a-z]*|--command)$/.test(arg));
  const operand = args.find(
    (arg, index) => index > flag && !/^[-+]/.test(arg) && !takesValue(args[index - 1] ?? "", "oO"),
  );
  // Without -c, an operand is a script's file, and the input is that script's data.
  const script = flag >= 0 ? operand : operand === undefined ? input : undefined;
  return script === undefined ? undefined : [script, "posix"];
}

/** Whether the next word is this option's value. It is for `-Eu root`, and not for `-uroot`. */
function takesValue(option: string, letters = ""): boolean {
  if (!/^[-+]\w+$/.test(option)) return LONG_WITH_VALUE.test(option);
  return [...option].findIndex((letter) => letters.includes(letter)) === option.length - 1;
}
