/** The moments of a session at which a host calls `board hook`. */
export type Moment = "start" | "prompt" | "beforeTool" | "afterTool" | "stop" | "subagent" | "end";

/** A JSON object that a host gave us, with none of its keys checked yet. */
export type Payload = Record<string, unknown>;

export type Environment = Record<string, string | undefined>;

/** What a host's payload says, under the names that the hooks use. */
export interface EventFacts {
  session: string;
  /** The session's folder. */
  folder: string | undefined;
  /** The file in which the host keeps the session. */
  transcript: string | undefined;
  prompt: string;
  /** The host says that the prompt comes from a timer or a program. */
  isAutomatic: boolean;
  /** Prompts that the model has scheduled for itself: at a stop all of them, after a tool the one that it added. */
  scheduledPrompts: string[];
  tool: string;
  toolInput: Payload;
  /** Where the tool runs, if the call names a folder. */
  toolFolder: string | undefined;
  /** What the call changes, if its tool is one of `editTools`. */
  editedFiles: string[];
  /** What the agent said as it ended its turn. */
  lastMessage: string;
  /** The turn was cut short, by the person or by an error. */
  wasInterrupted: boolean;
  /** A subagent is still at work, and its report will start the next turn. */
  awaitsSubagent: boolean;
  /** Set when the event is a subagent's own. */
  subagent: string | undefined;
  subagentTranscript: string | undefined;
}

/** All that differs between agent hosts. The rules that use it are written once, in `hook/` and `setup/`. */
export interface Host {
  name: string;
  title: string;
  /** Variables that it sets for its agent's shell commands. */
  shellVariables: string[];
  /** Its hooks get `shellVariables` too, so there they do not show that an agent started the session. */
  hooksHaveShellVariables?: true;
  /** Commands with which an agent could send it a prompt that its hook would take for the person's. */
  promptCommands?: string[];

  /** Its name for each moment at which it has a hook. */
  events: Partial<Record<Moment, string>>;
  shellTools: string[];
  editTools: string[];
  read(payload: Payload): EventFacts;
  /** Whether the event comes from another host that runs this one's hooks. Asked before stdin is read too, with `{}`. */
  isAnotherHost?(payload: Payload, environment: Environment): boolean;
  /** Whether a script runs the session, as in `claude -p`, with nobody to type into it. */
  isHeadless?(facts: EventFacts, environment: Environment): boolean;
  /** Hosts parse replies strictly, so no reply may carry another host's keys. */
  reply: {
    context(text: string, event: string): object;
    deny(reason: string, event: string): object;
    keepGoing(reason: string): object;
  };
  /** How an idle session is made to start a turn: by a background hook's exit code, or by a command line. */
  wake?: "exit-code" | ((session: string, text: string) => string);

  hooks: {
    file: string;
    /** Keys that the file needs beside `hooks`. */
    header?: Record<string, unknown>;
    /** Handlers stand directly in an event's list, and not in groups. */
    flat?: true;
    timeoutUnitsPerSecond: number;
    /** What follows `board hook <host>` in a hook's command line. */
    lineEnding: string;
    handlerKeys?: Partial<Record<Moment, object>>;
  };
  mcp: {
    file: string;
    keys?: object;
    /** Matches the names of other hosts' clients that start the servers in this file too. */
    otherClients?: RegExp;
  };
  /** For a host that reads a file of its own instead of AGENTS.md: that file, and the line that imports AGENTS.md. */
  imports?: { file: string; line: string };
  /** A file that, if it exists, the host reads instead of AGENTS.md. */
  override?: string;

  // What `setup` tells the person to do.
  approval: string;
  openSandbox(quotedFolder: string): string;
  /** How to start a session under the name `second`. */
  secondSession: string;
}
