import type { VNode } from "preact";

const PATHS = {
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  search: "M10.5 10.5L14 14M12 7A5 5 0 112 7a5 5 0 0110 0",
  send: "M14 2L7 9M14 2l-4.5 12L7 9 2 6.5z",
  theme: "M13.5 9.5A6 6 0 016.5 2.5a6 6 0 107 7",
  move: "M2.5 5.5h11l-3-3M13.5 10.5h-11l3 3",
  arrow: "M3 8h10M9.5 4.5L13 8l-3.5 3.5",
  reply: "M6 3.5L2.5 7 6 10.5M2.5 7H10a3.5 3.5 0 013.5 3.5v2",
  ask: "M14 7.5c0 3-2.7 5-6 5l-1.5-.2L3 13.5l.6-2.6A4.7 4.7 0 012 7.5c0-3 2.7-5 6-5s6 2 6 5",
  check: "M3 8.5l3.2 3.2L13 4.5",
  commit: "M1.5 8h4M10.5 8h4M10.5 8a2.5 2.5 0 11-5 0 2.5 2.5 0 015 0",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
  run: "M5 3l8 5-8 5z",
  alert: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
  edit: "M10.5 3l2.5 2.5L5.5 13H3v-2.5z",
  bell: "M3 11.5h10l-1.2-1.8V6.5a3.8 3.8 0 00-7.6 0v3.2zM6.5 13.8h3",
  diff: "M3.5 2h6l3 3v9h-9zM8 5.5v3M6.5 7h3M6.5 11h3",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M9.5 8a1.5 1.5 0 11-3 0 1.5 1.5 0 013 0",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
