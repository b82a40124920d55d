import { addItem } from "./forms/item-forms";

const STEPS: Record<string, [across: number, down: number]> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

addEventListener("keydown", (event) => {
  const target = event.target as HTMLElement;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea, select")) return;
  const shortcut = shortcutFor(event.key, target);
  if (!shortcut) return;
  event.preventDefault();
  shortcut();
});

function shortcutFor(key: string, target: HTMLElement): (() => void) | undefined {
  const step = STEPS[key];
  const card = target.closest(".card");
  const choices = [...(target.closest(".choices")?.children ?? [])] as HTMLElement[];
  if (step && choices.length > 0) return () => choices[choices.indexOf(target) + step[0] + step[1]]?.focus();
  if (step && target.matches(".line > button")) {
    const lines = [...document.querySelectorAll<HTMLElement>(".line > button")];
    return () => lines[lines.indexOf(target) + step[1]]?.focus();
  }
  if (document.querySelector("dialog[open]")) return undefined;
  if (step && card)
    return () =>
      neighbourOf(card, ...step)
        ?.querySelector("a")
        ?.focus();
  if (key === "m" && card) return () => card.querySelector("button")?.click();
  if (key === "/") return () => document.getElementById("search")?.focus();
  return key === "n" ? addItem : undefined;
}

function neighbourOf(card: Element, across: number, down: number): Element | undefined {
  const columns = [...document.querySelectorAll(".column:has(.card)")].map((column) => [
    ...column.querySelectorAll(".card"),
  ]);
  const index = columns.findIndex((cards) => cards.includes(card));
  const row = (columns[index]?.indexOf(card) ?? 0) + down;
  const cards = columns[index + across] ?? [];
  return cards[Math.min(row, cards.length - 1)];
}
