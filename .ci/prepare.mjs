// npm runs this on `npm ci`, `npm pack` and an install from git. A global install from git
// comes without the development dependencies, so they are installed first when missing.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// To stderr, since `npm pack --json` keeps stdout for its own answer.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/tsup")) run("npm ci --global=false --include=dev --ignore-scripts --prefix .");
run("npm run --silent build --global=false");
