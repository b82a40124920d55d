// Rules for the mouse and the keyboard that hold on every screen.

// The page answers so quickly that the second half of a double click would land on the next step's Approve.
addEventListener("click", (event) => event.detail > 1 && dropOnButton(event), true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && dropOnButton(event), true);

function dropOnButton(event: Event): void {
  if (!(event.target as Element).closest("button:not(.quiet)")) return;
  event.preventDefault();
  event.stopPropagation();
}

// A decision removes its own button. The focus then goes to what surrounded it, and not to the top of the page.
let aroundFocus: EventTarget[] = [];

addEventListener("focusin", (event) => {
  aroundFocus = event.composedPath();
});

new MutationObserver(() => {
  const [focused, ...around] = aroundFocus as HTMLElement[];
  if (!focused || focused.isConnected || document.activeElement !== document.body) return;

  const top = [...document.querySelectorAll<HTMLElement>("dialog[open]")].at(-1) ?? document.querySelector("main");
  const section = around.find((element) => element.isConnected)?.closest<HTMLElement>("section, li[data-message]");
  const heir = section && top?.contains(section) ? section : top;
  heir?.setAttribute("tabindex", "-1");
  heir?.focus({ preventScroll: true });
}).observe(document.body, { childList: true, subtree: true });
