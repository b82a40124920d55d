/** What to do about an error or a warning. Each front end words it for its own users. */
export type Advice =
  /** Repeating the call with `force` overrides the rule, or sends to a name that looks mistyped. */
  | { kind: "force"; over: "rule" | "new-name" }
  /** Only a person may do this. */
  | { kind: "ask-user" }
  /** The agent has mail to read. */
  | { kind: "read-mail"; agent: string }
  /** A verdict must name the commit that it is about. */
  | { kind: "name-commit"; commit: string }
  /** Commands to type, which are of use only to someone with a shell. */
  | { kind: "shell"; text: string };

/** An error or a warning: what is the case, in words that suit every front end, and what to do about it. */
export interface Notice {
  fact: string;
  advice?: Advice | undefined;
}

/** A front end's words for a piece of advice, or `undefined` to leave it out. */
export type Wording = (advice: Advice) => string | undefined;

/** Advice that is given as text is for a shell. */
export function noticeOf(fact: string, advice?: Advice | string): Notice {
  return { fact, advice: typeof advice === "string" ? { kind: "shell", text: advice } : advice };
}

export function worded({ fact, advice }: Notice, wording: Wording = forShell): string {
  const words = advice && wording(advice);
  return words ? `${fact} ${words}` : fact;
}

/** The wording of the command line, and of the library's messages. */
export function forShell(advice: Advice): string {
  switch (advice.kind) {
    case "force":
      return `Add --force to ${advice.over === "rule" ? "override" : "send to the new name"}.`;
    case "ask-user":
      return "Ask your user to run it in their own terminal, or to use the page of `board serve`.";
    case "read-mail":
      return `Run \`board watch ${advice.agent}\`.`;
    case "name-commit":
      return `Review that one, and give --commit ${advice.commit}.`;
    case "shell":
      return advice.text;
  }
}

/** The warnings of one call, each once. Iterating gives them as a shell's user reads them. */
export class Warnings implements Iterable<string> {
  private readonly byText = new Map<string, Notice>();

  get size(): number {
    return this.byText.size;
  }

  get notices(): Notice[] {
    return [...this.byText.values()];
  }

  add(fact: string, advice?: Advice | string): void {
    const notice = noticeOf(fact, advice);
    this.byText.set(worded(notice), notice);
  }

  clear(): void {
    this.byText.clear();
  }

  [Symbol.iterator](): Iterator<string> {
    return this.byText.keys();
  }
}
