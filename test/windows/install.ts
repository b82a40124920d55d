import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/**
 * Installs Windows' Node and PowerShell from conda-forge, and makes a Wine prefix, in a scratch folder that goes
 * when the tests end. To keep them for the next run, name a folder in BOARD_TEST_WINDOWS.
 */
export default function install({ provide }) {
  const missing = ["wine", "micromamba"].filter((program) => spawnSync(program, ["--version"]).error);
  if (missing.length > 0)
    throw new Error(`These tests need ${missing.join(" and ")} on the PATH: see docs/windows.md.`);

  const kept = process.env.BOARD_TEST_WINDOWS;
  const folder = kept ? path.resolve(kept) : fs.mkdtempSync(path.join(os.tmpdir(), "board-windows-"));
  const fetch = (name: string, program: string, ...wanted: string[]) => {
    const prefix = path.join(folder, name);
    const options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
    if (!fs.existsSync(path.join(prefix, program)))
      execFileSync("micromamba", ["create", ...options, ...wanted], { stdio: "inherit" });
    return path.join(prefix, program);
  };
  provide("windowsNode", fetch("node", "node.exe", "--platform", "win-64", "nodejs=22"));
  provide("pwsh", fetch("powershell", "bin/pwsh", "powershell=7"));

  // The overrides keep Wine from offering to download Mono and Gecko, and from adding menu entries to the desktop.
  const wine = {
    WINEPREFIX: path.join(folder, "wine"),
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  };
  const withWine = { env: { ...process.env, ...wine }, stdio: "ignore" } as const;
  // Node refuses to start on the Windows 7 that Wine claims to be.
  execFileSync("wine", ["winecfg", "-v", "win10"], withWine);
  provide("wineVariables", wine);

  return () => {
    // Ends what still runs in our prefix, and nothing in any other.
    spawnSync("wineserver", ["--kill"], withWine);
    if (!kept) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
}
