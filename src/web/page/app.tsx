import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { counted } from "../../core/counted";
import { PAGE_ADDRESS } from "../addresses";
import type { BoardView } from "../views/board";
import { BoardPage } from "./board/board-page";
import { connection } from "./data/connection";
import { notifyOfNew } from "./data/notifications";
import { showProject } from "./data/project";
import { go, route } from "./data/route";
import { useSignal } from "./data/signal";
import { useView } from "./data/use-view";
import { Dialogs } from "./forms/dialogs";
import { ItemSheet } from "./item/item-sheet";
import { ConversationsPage, ThreadSheet } from "./mail/conversations";
import { InboxesPage } from "./mail/inboxes";
import { HUMAN } from "./parts/labels";
import { Empty, Outage, Problem, Toast, ViewProblem } from "./parts/notices";
import { ChangeSheet } from "./review/change-sheet";
import { TopBar } from "./top-bar";
import "./input-guards";
import "./shortcuts";

const LIST_LENGTH = 25;

export function App(): VNode {
  const { page, sheet } = useSignal(route);
  const [limit, setLimit] = useState(LIST_LENGTH);
  const query = new URLSearchParams([...page.searchParams, ["limit", String(limit)]]);
  const { view, failure } = useView<BoardView>(`board?${query}`);
  const isLocked = useSignal(connection) === "locked" || failure?.status === 401;
  const paging = { limit, showMore: () => setLimit(limit * 2) };
  const [, section, agent] = PAGE_ADDRESS.test(page.pathname) ? page.pathname.split("/") : [];
  const SheetView = sheet?.startsWith("threads") ? ThreadSheet : sheet?.endsWith("change") ? ChangeSheet : ItemSheet;

  useEffect(() => {
    if (!view) return;
    document.title = `${view.needs.total ? `(${view.needs.total}) ` : ""}${view.project} · board`;
    notifyOfNew(view, go);
  }, [view]);

  if (!view) return <main>{isLocked ? <Locked /> : <Problem text={failure?.message} />}</main>;
  showProject(view.folder);
  return (
    <>
      <TopBar view={view} isLive={!isLocked && connection.value === "live"} />
      <main id="main" tabIndex={-1}>
        <Outage />
        <ViewProblem failure={failure} />
        <Damage {...view.damage} />
        {section === "" && <BoardPage view={view} {...paging} />}
        {section === "inboxes" && <InboxesPage agents={view.agents} agent={agent || HUMAN} {...paging} />}
        {section === "conversations" && <ConversationsPage {...paging} />}
        {section === undefined && <NotFound />}
      </main>
      {sheet && <SheetView key={sheet} address={sheet} onClose={() => go(page)} />}
      <Dialogs />
      <Toast />
      <datalist id="agents">
        {view.agents.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

function Damage({ total, shown }: BoardView["damage"]): VNode {
  return (
    <>
      {shown.slice(0, 3).map((warning) => (
        <Problem key={warning} text={warning} />
      ))}
      {total > 3 && <Problem text={`${counted(total - 3, "more warning")}. \`board doctor\` lists them all.`} />}
    </>
  );
}

function NotFound(): VNode {
  return (
    <Empty icon="search" title="There is nothing at this address">
      <a href="/">Go to the board</a>
    </Empty>
  );
}

function Locked(): VNode {
  return (
    <Empty icon="lock" title="This page needs its key">
      <h1 class="unseen">board</h1>
      <p>
        Open the whole URL that <code>board serve</code> printed. Each start makes a new key.
      </p>
    </Empty>
  );
}
