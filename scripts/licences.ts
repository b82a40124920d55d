import fs from "node:fs";

/** The folder of the innermost package on a path, such as `node_modules/@exodus/bytes`. */
const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/.][^/]*)/;
/** The comment with which a bundler marks where a file of another package begins. */
const EMBEDDED_FILE = /^\s*\/\/(?:#region)? (\S*node_modules\/\S+)$/gm;

const bundledFolders = new Set<string>();
const readFiles = new Set<string>();

/** Notes the packages that a bundle's input files come from, and those that their authors had bundled into them. */
export function noteBundled(files: string[]): void {
  for (const file of files) {
    const folder = file.match(PACKAGE_FOLDER)?.[0];
    if (!folder || readFiles.has(file) || !fs.existsSync(file)) continue;
    readFiles.add(file);
    bundledFolders.add(folder);
    for (const embedded of embeddedIn(file)) bundledFolders.add(installedCopyOf(embedded, file));
  }
}

/** The licence of each package noted so far. */
export function licenceNotices(): string {
  return [...new Set([...bundledFolders].map(noticeOf))].sort().join("\n\n");
}

/** The paths of other packages' files, from the comments in a file and from its source map. */
function embeddedIn(file: string): string[] {
  const commented = [...fs.readFileSync(file, "utf8").matchAll(EMBEDDED_FILE)].map((match) => match[1] as string);
  const mapped: string[] = fs.existsSync(`${file}.map`) ? (readJson(`${file}.map`).sources ?? []) : [];
  return [...commented, ...mapped].filter((source) => PACKAGE_FOLDER.test(source));
}

/** An embedded package comes without its licence, so we keep the same package as a development dependency. */
function installedCopyOf(embedded: string, host: string): string {
  const name = embedded.match(PACKAGE_FOLDER)?.[1];
  const folder = `node_modules/${name}`;
  // pnpm's paths give the version, as in `.pnpm/ajv@8.18.0/`.
  const version = embedded.match(/\.pnpm\/@?[^@]+@([^_/]+)/)?.[1];
  if (fs.existsSync(folder) && (!version || readJson(`${folder}/package.json`).version === version)) return folder;
  const wanted = version ? `${name}@${version}` : name;
  throw new Error(`${host} holds a copy of ${wanted}. For its licence, run: npm install -D -E ${wanted}`);
}

function noticeOf(folder: string): string {
  const { name, version } = readJson(`${folder}/package.json`);
  const files = fs.readdirSync(folder).filter((entry) => /^(licen[cs]e|notice|copying)/i.test(entry));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
  const texts = files.map((file) => fs.readFileSync(`${folder}/${file}`, "utf8").trim());
  return `===== ${name} ${version} =====\n\n${texts.join("\n\n")}\n`;
}

function readJson(file: string) {
  return JSON.parse(fs.readFileSync(file, "utf8"));
}
