import { readOwnFile } from "../process/self";
import { PAGE_ADDRESS } from "./addresses";

export interface PageFile {
  status: number;
  type: string;
  content: Buffer;
}

const ASSETS = { "page.js": "text/javascript", "page.css": "text/css", "icon.svg": "image/svg+xml" };

/** Reads the built page once. A request only ever picks among these, so no path from outside reaches the disk. */
export function loadPage(): (address: string) => PageFile {
  const load = (name: string, type: string): PageFile => ({
    status: 200,
    type: `${type}; charset=utf-8`,
    content: readOwnFile(`web/${name}`),
  });
  const html = load("index.html", "text/html");
  const assets = new Map(Object.entries(ASSETS).map(([name, type]) => [`/${name}`, load(name, type)]));

  // A mistyped address gets the page too, which says so and offers the way back.
  return (address) => assets.get(address) ?? { ...html, status: PAGE_ADDRESS.test(address) ? 200 : 404 };
}
