// How the demo's scripts run `board` and git.
import { execFileSync, spawnSync } from "node:child_process";
import path from "node:path";

export const BIN = path.resolve(import.meta.dirname, "../../bin/board.js");

/** Runs `board` quietly, and returns its envelope. */
export function ask(...args) {
  const answer = JSON.parse(spawnSync(process.execPath, [BIN, ...args, "--json"], { encoding: "utf8" }).stdout);
  if (!answer.ok) throw new Error(answer.message);
  return answer;
}

/** Prints a command as a person would type it, and then its output. */
export function show(program, ...args) {
  console.log(`\n$ ${typed(program, ...args)}`);
  const [file, words] = program === "board" ? [process.execPath, [BIN, ...args]] : [program, ["--no-pager", ...args]];
  execFileSync(file, words, { stdio: "inherit" });
}

export function git(...args) {
  execFileSync("git", args, { stdio: ["ignore", "ignore", "inherit"] });
}

export function typed(...words) {
  return words.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ");
}
