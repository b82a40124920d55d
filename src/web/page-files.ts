import fs from "node:fs";
import path from "node:path";

export interface PageFile {
  type: string;
  content: Buffer;
}

const ASSETS = { "page.js": "text/javascript", "page.css": "text/css", "icon.svg": "image/svg+xml" };
const PAGE_ADDRESS = /^\/(items\/\d+|inboxes(\/[a-z0-9-]+)?|threads\/[a-z0-9-]+\/\d+|conversations)?$/;

/** Reads the built page once. A request only ever picks among these, so no path from outside reaches the disk. */
export function loadPage(folder: string): (address: string) => PageFile | undefined {
  const load = (name: string, type: string): PageFile => ({
    type: `${type}; charset=utf-8`,
    content: fs.readFileSync(path.join(folder, name)),
  });
  const html = load("index.html", "text/html");
  const assets = new Map(Object.entries(ASSETS).map(([name, type]) => [`/${name}`, load(name, type)]));
  return (address) => (PAGE_ADDRESS.test(address) ? html : assets.get(address));
}
