import { badArgument, quoted } from "../../errors";
import { type Board, openBoard } from "../../store/locate/board";
import type { Whereabouts } from "../../store/locate/locate";
import { readLongText } from "./long-text";

const SECONDS_PER_UNIT = { "": 1, s: 1, m: 60, h: 3600, d: 86_400 };

/** One command line, parsed. It turns typed words into values; the operations judge the values. */
export class Call {
  readonly words: string[];
  private readonly flags: Record<string, unknown>;
  private opened: Board | undefined;

  constructor(words: string[], flags: Record<string, unknown>) {
    this.words = words;
    this.flags = flags;
  }

  get whereabouts(): Whereabouts {
    return { root: this.text("root") };
  }

  /** Found on first use. */
  get board(): Board {
    this.opened ??= openBoard(this.whereabouts);
    return this.opened;
  }

  set board(board: Board) {
    this.opened = board;
  }

  get warnings(): string[] {
    return [...(this.opened?.warnings ?? [])];
  }

  /** Flags are named as typed, without the dashes in front. */
  has(flag: string): boolean {
    return this.flags[flag] === true || this.text(flag) !== undefined;
  }

  /** Trimmed; a blank value counts as not given. */
  text(flag: string): string | undefined {
    const value = this.flags[flag];
    return (typeof value === "string" && value.trim()) || undefined;
  }

  isBlank(flag: string): boolean {
    return typeof this.flags[flag] === "string" && !this.has(flag);
  }

  /** Text, `@file` or `-`. */
  longText(flag: string, limit: number): string | undefined {
    const value = this.text(flag);
    return value && readLongText(value, { name: `--${flag}`, limit, board: this.board });
  }

  list(flag: string): string[] | undefined {
    return this.text(flag)
      ?.split(",")
      .map((part) => part.trim());
  }

  number(flag: string): number | undefined {
    const value = this.text(flag);
    return value === undefined ? undefined : parseNumber(value, `--${flag}`);
  }

  numbers(flag: string): number[] | undefined {
    return this.list(flag)?.map((part) => parseNumber(part, `--${flag}`));
  }

  /** Seconds, or a number with a unit, as milliseconds. */
  duration(flag: string): number | undefined {
    const value = this.text(flag);
    if (value === undefined) return undefined;
    const [, amount, unit] = value.match(/^(\d+(?:\.\d*)?|\.\d+)([smhd]?)$/) ?? [];
    if (amount === undefined)
      throw badArgument(
        `Invalid --${flag} ${quoted(value)}: give seconds, such as 90 or 0.5, or a time such as 30m or 2h.`,
      );
    return Number(amount) * SECONDS_PER_UNIT[unit as keyof typeof SECONDS_PER_UNIT] * 1000;
  }

  /** The item id at a place among the words, if there is a word there. */
  id(position = 0): number | undefined {
    const word = this.words[position];
    return word === undefined ? undefined : parseNumber(word, "item id");
  }

  /** Who is calling: the flag, else WARLOCK_AGENT. */
  agent(flag: string): string | undefined {
    return this.text(flag) ?? agentFromEnvironment();
  }

  requiredAgent(flag: string): string {
    const agent = this.agent(flag);
    if (agent === undefined) throw badArgument(`Say who you are: add --${flag} <agent>, or set WARLOCK_AGENT.`);
    return agent;
  }

  /** Refuses flags that would have no effect in this use of the action. */
  refuseFlags(flags: string[], advice: string): void {
    const given = flags.find((flag) => this.has(flag));
    if (given) throw badArgument(`--${given} ${advice}`);
  }
}

export function agentFromEnvironment(): string | undefined {
  return process.env.WARLOCK_AGENT?.trim() || undefined;
}

function parseNumber(word: string, name: string): number {
  const digits = word.trim().match(/^#?(\d{1,30})$/)?.[1];
  if (digits === undefined) throw badArgument(`Invalid ${name} ${quoted(word)}: give a decimal number, such as 1.`);
  return Number(digits);
}
