import { PAGE_ADDRESS } from "../../addresses";
import { Signal } from "./signal";

export interface Route {
  /** The page, with its query. */
  page: URL;
  /** The item, change or thread that lies open over it, such as `items/3`. */
  sheet: string | undefined;
  /** The message that the address points at, such as `human/4`. */
  message: string | undefined;
}

export const route = new Signal(routeNow(new URL("/", location.href)));

addEventListener("popstate", () => route.set(routeNow(route.value.page)));

// Every link within the page is a plain one, so that it can be copied or opened in a new tab too.
addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a");
  const isPlain = !(event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  if (!isPlain || !link?.getAttribute("href")?.startsWith("/")) return;
  event.preventDefault();
  go(link.href);
});

export function go(address: string | URL, how: "pushState" | "replaceState" = "pushState"): void {
  history[how](null, "", address);
  route.set(routeNow(route.value.page));
}

/** Of an item, of a message in its item's log, or of the thread of a message that is about no item. */
export function addressOf(item: number | null, message?: string): string {
  if (item === null) return `/threads/${message}`;
  return message ? `/items/${item}?message=${message}` : `/items/${item}`;
}

/** Sets one part of the board's filter, which lives in the URL. */
export function filterBy(name: "q" | "agent", value: string): void {
  const isOnBoard = route.value.page.pathname === "/";
  const url = new URL(isOnBoard ? route.value.page : "/", location.href);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  go(url, isOnBoard ? "replaceState" : "pushState");
}

function routeNow(pageBehind: URL): Route {
  // Never with the fragment: it may hold the key, which would come back each time that the page is returned to.
  const here = new URL(location.href);
  here.hash = "";

  const sheet = PAGE_ADDRESS.test(here.pathname)
    ? here.pathname.match(/^\/((items|threads)\/.+?)\/?$/)?.[1]
    : undefined;
  const message = sheet?.match(/^threads\/(.+)/)?.[1] ?? here.searchParams.get("message") ?? undefined;
  return { page: sheet ? pageBehind : here, sheet, message };
}
