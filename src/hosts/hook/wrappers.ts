import path from "node:path";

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
/** Keywords, options, a time limit and variables. */
const NO_PROGRAM = /^(if|then|elif|else|while|until|do|[!{]|-.*|[\d.]+[smhd]?|\w+=.*)$/s;
const SHELL = /^((ba|da|k|z)?sh|fish|pwsh|powershell)$/;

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
      const program = path.basename(word).replace(/\.(exe|cmd|js)$|@.*/, "");
      if (!WRAPPERS.has(program)) return { program, args: words.slice(index + 1), folder };
      wrapper = program;
    }
  }
  return { program: "", args: [] };
}

/** The command line that a shell is given as an argument. */
export function scriptOf({ program, args }: Invocation): string | undefined {
  if (program === "eval") return args.join(" ");
  const flag = args.findIndex((arg) => /^(-[a-z]*c[a-z]*|--?command)$/i.test(arg));
  if (flag < 0 || !(SHELL.test(program) || program === "su")) return undefined;
  return args.find((arg, index) => index > flag && !/^[-+]/.test(arg) && !takesValue(args[index - 1] ?? "", "oO"));
}

/** In a cluster such as `-Eu`, the first letter that takes a value takes all that follows it. */
function takesValue(option: string, letters = ""): boolean {
  if (!/^[-+]\w+$/.test(option)) return LONG_WITH_VALUE.test(option);
  return [...option].findIndex((letter) => letters.includes(letter)) === option.length - 1;
}
