// npm run binary [-- <file>]: makes one executable from the built `dist` and the Node that runs this script.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const ROOT = path.resolve(import.meta.dirname, "..");
/** The mark in Node's program that tells it to look for an embedded one. Node's documentation gives it. */
const FUSE = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";
const POSTJECT = "node_modules/postject/dist/cli.js";
const LICENCES = "THIRD-PARTY-LICENSES.txt";

const target = path.resolve(process.argv[2] ?? `${ROOT}/build/board${process.platform === "win32" ? ".exe" : ""}`);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "board-binary-"));
const partial = `${target}.partial`;
try {
  requireStandaloneNode();
  const dist = path.join(scratch, "dist");
  fs.cpSync(`${ROOT}/dist`, dist, { recursive: true, filter: (file) => path.basename(file) !== "cache" });
  fs.appendFileSync(
    path.join(dist, LICENCES),
    `\n\n===== Node.js ${process.versions.node} =====\n\n${licenceOfNode()}`,
  );

  makeExecutable(blobOf(dist));
  // A rename, unlike a write, also replaces an executable that is running.
  fs.renameSync(partial, target);
  console.log(`${target} (${Math.round(fs.statSync(target).size / 1e6)} MB, with Node ${process.versions.node})`);
} catch (error) {
  console.error(`The executable was not made. ${error.message}\n${error.stdout ?? ""}`.trim());
  process.exitCode = 1;
} finally {
  for (const leftover of [scratch, partial]) fs.rmSync(leftover, { recursive: true, force: true });
}

function requireStandaloneNode() {
  const settings = process.config.variables;
  const isShared = Object.keys(settings).some((key) => key.startsWith("node_shared") && settings[key] === true);
  if (!isShared && settings.single_executable_application) return;
  throw new Error(
    `${process.execPath} needs libraries that another machine may lack, as the Node of Debian, Homebrew and conda does. Run this with a Node from nodejs.org, nvm or NodeSource.`,
  );
}

function licenceOfNode() {
  const places = ["LICENSE", "../LICENSE", "../share/doc/nodejs/LICENSE", "../share/doc/node/LICENSE"];
  const file = places
    .map((place) => path.resolve(path.dirname(process.execPath), place))
    .find((candidate) => fs.existsSync(candidate) && fs.readFileSync(candidate, "utf8").startsWith("Node.js"));
  if (file) return fs.readFileSync(file, "utf8");
  throw new Error(
    `It must carry Node's licence. Copy the LICENSE of Node's download to ${path.dirname(process.execPath)}.`,
  );
}

/** Writes what Node embeds: our launcher, with the code, the page and the licences as its assets. */
function blobOf(dist) {
  writePack(dist);
  const assets = ["pack", "pack-index", LICENCES, ...filesIn(dist, "web")];
  const settings = {
    main: "executable.js",
    output: "blob",
    disableExperimentalSEAWarning: true,
    useCodeCache: true,
    assets: Object.fromEntries(assets.map((name) => [name, name])),
  };
  fs.writeFileSync(path.join(dist, "sea.json"), JSON.stringify(settings));
  node(dist, "--experimental-sea-config", "sea.json");
  return path.join(dist, "blob");
}

/**
 * Joins the bundles and their code caches, as src/cli/launch/executable.ts reads them. Node's own `useCodeCache`
 * would hold only what is compiled before anything runs, while these caches hold all that a real command compiled.
 */
function writePack(dist) {
  node(dist, "warm-cache.js");
  const index = {};
  const pack = path.join(dist, "pack");
  let offset = 0;
  for (const file of ["actions", "shared", "cache"].flatMap((folder) => filesIn(dist, folder))) {
    const bytes = fs.readFileSync(path.join(dist, file));
    const [, bundle, kind] = file.match(/^cache\/(.+)-([^-]+)@/) ?? [];
    index[bundle ? `${bundle}-${kind}` : file] = [offset, bytes.length];
    if (bundle) index[`${bundle}-any`] ??= [offset, bytes.length];
    fs.appendFileSync(pack, bytes);
    offset += bytes.length;
  }
  if (!index["status-any"]) throw new Error("The built commands do not run. Try `npm test`.");
  fs.writeFileSync(path.join(dist, "pack-index"), JSON.stringify(index));
}

function filesIn(dist, folder) {
  return fs
    .readdirSync(path.join(dist, folder), { recursive: true })
    .map((name) => `${folder}/${name.replaceAll(path.sep, "/")}`)
    .filter((file) => fs.statSync(path.join(dist, file)).isFile())
    .sort();
}

function makeExecutable(blob) {
  const isMac = process.platform === "darwin";
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.copyFileSync(process.execPath, partial);
  fs.chmodSync(partial, 0o755);

  // macOS runs no program whose signature does not match its content.
  if (isMac) execFileSync("codesign", ["--remove-signature", partial]);
  node(ROOT, POSTJECT, partial, "NODE_SEA_BLOB", blob, "--sentinel-fuse", FUSE, "--macho-segment-name", "NODE_SEA");
  if (isMac) execFileSync("codesign", ["--sign", "-", partial]);
}

/** Without NODE_OPTIONS, since V8 refuses a cache that was made under other flags. */
function node(cwd, ...args) {
  execFileSync(process.execPath, args, { cwd, env: { ...process.env, NODE_OPTIONS: "" }, stdio: "pipe" });
}
