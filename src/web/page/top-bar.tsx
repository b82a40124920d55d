import type { VNode } from "preact";
import type { BoardView } from "../views/board";
import { canNotify, isNotifying, switchNotifying } from "./data/notifications";
import { filterBy, route } from "./data/route";
import { useSignal } from "./data/signal";
import { addItem } from "./forms/item-forms";
import { writeMessage } from "./forms/mail-forms";
import { Icon } from "./parts/icon";
import { announce } from "./parts/notices";

const SECTIONS = { "": "Board", inboxes: "Inboxes", conversations: "Conversations" };
const root = document.documentElement;

root.dataset.theme = localStorage.getItem("board-theme") ?? "";

export function TopBar({ view, isLive }: { view: BoardView; isLive: boolean }): VNode {
  const { pathname, searchParams } = useSignal(route).page;
  const notifies = useSignal(isNotifying);
  return (
    <header class="top-bar">
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <div class="brand">
        <img src="/icon.svg" alt="" width="22" height="22" />
        <h1>{view.project}</h1>
        <span class="pulse" data-live={isLive}>
          {isLive ? "Live" : "Offline"}
        </span>
      </div>
      <nav aria-label="Sections">
        {Object.entries(SECTIONS).map(([section, name]) => (
          <a key={section} href={`/${section}`} aria-current={pathname.split("/")[1] === section ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <search>
        <label class="search">
          <Icon name="search" />
          <input
            id="search"
            type="search"
            aria-label="Search items"
            placeholder="Search items"
            autocomplete="off"
            maxLength={200}
            value={searchParams.get("q") ?? ""}
            onInput={({ currentTarget }) => filterBy("q", currentTarget.value)}
          />
          <kbd>/</kbd>
        </label>
        <select
          aria-label="Filter by agent"
          value={searchParams.get("agent") ?? ""}
          onChange={({ currentTarget }) => filterBy("agent", currentTarget.value)}
        >
          <option value="">Everyone</option>
          {view.agents.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </search>
      <div class="tools">
        {canNotify && (
          <button
            type="button"
            class="quiet square"
            aria-label="Notify me when something needs me"
            title="Notify me when something needs me"
            aria-pressed={notifies}
            onClick={pressBell}
          >
            <Icon name="bell" />
          </button>
        )}
        <button type="button" class="quiet square" aria-label="Switch between light and dark" onClick={switchTheme}>
          <Icon name="theme" />
        </button>
        <button type="button" aria-label="New message" onClick={() => writeMessage()}>
          <Icon name="send" />
          <span>Message</span>
        </button>
        <button type="button" class="primary" aria-label="New item" aria-keyshortcuts="n" onClick={addItem}>
          <Icon name="plus" />
          <span>New item</span>
        </button>
      </div>
    </header>
  );
}

async function pressBell(): Promise<void> {
  if (await switchNotifying()) announce(`Notifications are ${isNotifying.value ? "on" : "off"}`, {});
  else announce("Your browser does not allow this page to notify you", {});
}

/** Switching back to the system's theme follows the system again. */
function switchTheme(): void {
  const [system, other] = matchMedia("(prefers-color-scheme: dark)").matches ? ["dark", "light"] : ["light", "dark"];
  root.dataset.theme = (root.dataset.theme || system) === system ? other : "";
  localStorage.setItem("board-theme", root.dataset.theme);
}
