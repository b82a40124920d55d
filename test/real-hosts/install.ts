import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const CLIENTS = ["@openai/codex@0.177.4", "@google/gemini-cli@0.72.0"];

/** Builds `board`, and installs the pinned clients into a scratch folder that goes when the tests end. */
export default function install({ provide }) {
  try {
    execFileSync("unshare", ["-rnpf", "ip", "link", "set", "lo", "up"], { stdio: "pipe" });
  } catch (error) {
    throw new Error(`The clients run only isolated, which takes Linux, \`unshare\` and \`ip\`: ${error.message}`);
  }
  execFileSync("npx", ["tsup", "--no-dts"], { cwd: path.resolve(import.meta.dirname, "../.."), stdio: "inherit" });
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "board-clients-"));
  const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, ...CLIENTS], { stdio: "inherit" });
  provide("clients", path.join(folder, "node_modules/.bin"));
  return () => fs.rmSync(folder, { recursive: true, force: true });
}
