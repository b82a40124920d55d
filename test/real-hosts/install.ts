import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const CLIENTS = [
  "@anthropic-ai/claude-code@2.1.358",
  "@openai/codex@0.177.4",
  "@google/gemini-cli@0.72.0",
  "@cursor/sdk@1.5.3",
  "@github/copilot@1.0.102",
];

/**
 * Builds `board`, and installs the pinned clients into a scratch folder that goes when the tests end.
 * To keep them for the next run, name a folder in BOARD_TEST_CLIENTS.
 */
export default function install({ provide }) {
  try {
    execFileSync("unshare", ["-rnpf", "ip", "link", "set", "lo", "up"], { stdio: "pipe" });
  } catch (error) {
    throw new Error(`The clients run only isolated, which takes Linux, \`unshare\` and \`ip\`: ${error.message}`);
  }

  const env = { ...process.env, BOARD_QUICK_BUILD: "1" };
  execFileSync("npx", ["tsup"], { cwd: path.resolve(import.meta.dirname, "../.."), env, stdio: "inherit" });

  const kept = process.env.BOARD_TEST_CLIENTS;
  const folder = kept ? path.resolve(kept) : fs.mkdtempSync(path.join(os.tmpdir(), "board-clients-"));
  const flags = [
    "--prefix",
    folder,
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--prefer-offline",
    "--loglevel=error",
  ];
  execFileSync("npm", ["install", ...flags, ...CLIENTS], { stdio: "inherit" });
  provide("clients", path.join(folder, "node_modules"));
  return () => kept || fs.rmSync(folder, { recursive: true, force: true });
}
