import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Hands a URL to the user's browser. The opener may live as long as the browser does, so nothing waits for it. */
export function openBrowser(url: string, onFailure: (warning: string) => void): void {
  const [command = "xdg-open", ...args] = OPENERS[process.platform] ?? [];
  const fail = (): void => onFailure(`${command} could not open a browser. Open the URL yourself.`);
  spawn(command, [...args, url], { stdio: "ignore", detached: true })
    .on("error", fail)
    .on("exit", (code) => code && fail())
    .unref();
}
