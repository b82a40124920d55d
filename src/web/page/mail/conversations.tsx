import type { VNode } from "preact";
import type { ShownMessage } from "../../views/mail";
import { useView } from "../data/use-view";
import { writeMessage } from "../forms/mail-forms";
import type { SheetProps } from "../item/item-sheet";
import { Modal } from "../parts/modal";
import { Empty, ViewProblem } from "../parts/notices";
import { Messages } from "./message";

export function ConversationsPage({ limit, showMore }: { limit: number; showMore(): void }): VNode | null {
  const { view } = useView<{ threads: ShownMessage[][]; hasMore: boolean }>(`conversations?limit=${limit}`);
  if (!view) return null;
  if (view.threads.length === 0) {
    return (
      <Empty icon="ask" title="No conversations yet">
        <p>Messages that are about no item gather here, with their replies.</p>
        <button type="button" onClick={() => writeMessage()}>
          Write a message
        </button>
      </Empty>
    );
  }
  return (
    <div class="reading">
      <div class="page-head">
        <h2>Conversations</h2>
        <p>Messages that are about no item, the latest first.</p>
      </div>
      {view.threads.map((messages) => (
        <div class="thread" key={messages[0]?.file}>
          <Messages messages={messages} />
        </div>
      ))}
      {view.hasMore && (
        <button type="button" class="quiet more" onClick={showMore}>
          Older conversations
        </button>
      )}
    </div>
  );
}

export function ThreadSheet({ address, onClose }: SheetProps): VNode {
  const { view, failure } = useView<{ messages: ShownMessage[] }>(address);
  return (
    <Modal kind="sheet" title={view?.messages[0]?.subject || "Thread"} onClose={onClose}>
      <div class="sheet-body">
        <ViewProblem failure={failure} />
        {view && <Messages messages={view.messages} />}
      </div>
    </Modal>
  );
}
