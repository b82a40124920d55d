import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../core/counted";
import type { Offer } from "../../views/change";
import type { ItemView } from "../../views/item";
import { useSignal } from "../data/signal";
import { useView } from "../data/use-view";
import { sendComments } from "../forms/verdict-form";
import { type SheetProps, VerdictButtons } from "../item/item-sheet";
import { RunDecisions } from "../item/run-decisions";
import { ItemLink, State } from "../parts/labels";
import { Markdown } from "../parts/markdown";
import { Modal } from "../parts/modal";
import { ViewProblem } from "../parts/notices";
import { Covered } from "./change-summary";
import { EarlierComments } from "./comment-list";
import { commentsOfItem, commentsOn } from "./comments";
import { Files } from "./files";

/** An item's diff. It stays at the commit that it opened with, so that no code changes under the reader. */
export function ChangeSheet({ address, onClose }: SheetProps): VNode {
  const id = Number(address.split("/")[1]);
  const { view, failure } = useView<ItemView>(`items/${id}`);
  const [offer, setOffer] = useState<Offer>();
  const isOutdated = offer !== undefined && offer.commit !== view?.offer?.commit;
  if (!isOutdated && offer !== view?.offer) setOffer(view?.offer);

  return (
    <Modal kind="sheet wide" title={<ItemLink id={id} title={view?.card.title} />} onClose={onClose}>
      <ViewProblem failure={failure} />
      {view && !offer && <p class="withheld">No commit is named for this item, so there is no change to show.</p>}
      {view && offer && (
        <>
          <div class="review-bar">
            <State state={view.card.state} /> <Covered {...offer} />
            {isOutdated ? (
              <p class="actions" role="alert">
                This is no longer the latest commit.
                <button type="button" class="primary" onClick={() => setOffer(view.offer)}>
                  Show the latest
                </button>
              </p>
            ) : (
              <Decisions view={view} commit={offer.commit} />
            )}
          </div>
          <Review key={offer.commit} view={view} offer={offer} />
        </>
      )}
    </Modal>
  );
}

function Decisions({ view: { card }, commit }: { view: ItemView; commit: string }): VNode {
  useSignal(commentsOfItem(card.id));
  const { length } = commentsOn(card.id, commit);
  const takesVerdict = card.commit === commit && card.next.includes("changes-requested");
  const takesDecision = card.run?.pause === "approval" || card.run?.pause === "fix-merge";
  return (
    <div class="actions">
      {length > 0 && <span class="byline">{counted(length, "comment")}</span>}
      {takesVerdict && <VerdictButtons card={card} />}
      {takesDecision && <RunDecisions id={card.id} commit={commit} />}
      {length > 0 && !takesVerdict && !takesDecision && (
        <button type="button" class="primary" onClick={() => sendComments(card, commit)}>
          Send comments
        </button>
      )}
    </div>
  );
}

function Review({ view: { card, body }, offer: { commit, judged, note } }: { view: ItemView; offer: Offer }): VNode {
  const [since, setSince] = useState<string>();
  const tab = (name: string, start: string | undefined): VNode => (
    <button type="button" aria-pressed={since === start} onClick={() => setSince(start)}>
      {name}
    </button>
  );
  return (
    <div class="review">
      {card.state === "ready-for-review" && !card.commit && (
        <p class="pause">This round names no commit. Shown here is an earlier one, which a verdict would not cover.</p>
      )}
      <EarlierComments item={card.id} commit={commit} />
      {note && <Markdown text={note} />}
      {body && (
        <details>
          <summary>What was asked for</summary>
          <Markdown text={body} />
        </details>
      )}
      {judged && (
        <div class="tabs">
          {tab("The whole change", undefined)}
          {tab("Since the last verdict", judged)}
        </div>
      )}
      <Files key={since} item={card.id} commit={commit} since={since} />
    </div>
  );
}
