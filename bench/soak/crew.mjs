import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { stopFile } from "./ledger.mjs";

const LONGEST_STOP_MS = 400;
const GRACE_MS = 60_000;

/** The writer and watcher processes. One that is killed is replaced at once. */
export class Crew {
  crashes = [];
  #members = new Set();
  #hired = 0;

  constructor(project) {
    this.project = project;
    process.on("exit", () => this.#killAll());
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  }

  hire(role, name) {
    const args = [path.join(import.meta.dirname, `${role}.mjs`), this.project, name, ++this.#hired];
    const child = spawn(process.execPath, args, { env: {}, stdio: ["ignore", "pipe", "inherit"] });
    const member = { child, role, isAtWork: false, isReplaced: false };
    // A signal during Node's start-up would test nothing.
    child.stdout.once("data", () => {
      member.isAtWork = true;
    });
    member.kill = () => {
      member.isReplaced = true;
      child.kill("SIGKILL");
    };
    member.gone = new Promise((resolve) => child.on("exit", resolve)).then((code) => {
      this.#members.delete(member);
      if (member.isReplaced) this.hire(role, name);
      else if (code !== 0) this.crashes.push(`${name} ended with ${code ?? child.signalCode}`);
    });
    this.#members.add(member);
  }

  /** Kills a process, or stops it and later resumes or kills it. Returns the signal, if anyone was there to get it. */
  signalSomeone() {
    const atWork = [...this.#members].filter(({ isAtWork }) => isAtWork);
    const member = atWork[Math.floor(Math.random() * atWork.length)];
    if (!member) return undefined;
    member.isAtWork = false;
    if (Math.random() < 0.5) {
      member.kill();
      return "SIGKILL";
    }
    member.child.kill("SIGSTOP");
    setTimeout(() => {
      if (Math.random() < 0.25) return member.kill();
      member.child.kill("SIGCONT");
      member.isAtWork = true;
    }, Math.random() * LONGEST_STOP_MS);
    return "SIGSTOP";
  }

  /** Lets the writers end their changes, and then the watchers empty their inboxes. */
  async finish() {
    const watchdog = setTimeout(() => this.#killAll(), GRACE_MS);
    for (const role of ["writer", "watcher"]) {
      fs.writeFileSync(stopFile(this.project, role), "");
      const left = () => [...this.#members].filter((member) => member.role === role);
      while (left().length > 0) await Promise.all(left().map(({ gone }) => gone));
    }
    clearTimeout(watchdog);
  }

  #killAll() {
    for (const { child } of this.#members) child.kill("SIGKILL");
  }
}
