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
import { Commit, ItemLink, State } from "../parts/labels";
import { Markdown } from "../parts/markdown";
import { Modal } from "../parts/modal";
import { ShowMore, ViewProblem } from "../parts/notices";
import { Covered, Totals, useChange } from "./change-summary";
import { CommentList } from "./comment-list";
import { changeComments, commentsOfItem, commentsOn, removeComments } from "./comments";
import { visible } from "./diff-lines";
import { FileDiff, LineCounts } from "./file-diff";

const FILES_AT_A_TIME = 200;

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

function Review({ view: { card, body }, offer: { commit, judged } }: { view: ItemView; offer: Offer }): VNode {
  const [since, setSince] = useState<string>();
  const tab = (name: string, start: string | undefined): VNode => (
    <button type="button" aria-pressed={since === start} onClick={() => setSince(start)}>
      {name}
    </button>
  );
  return (
    <div class="review">
      {card.state === "ready-for-review" && card.commit !== commit && (
        <p class="pause">This round names no commit. Shown here is an earlier one, which a verdict would not cover.</p>
      )}
      <EarlierComments item={card.id} commit={commit} />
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

/** Comments that were never sent, since a newer commit came first. They go with its verdict only if the person says so. */
function EarlierComments({ item, commit }: { item: number; commit: string }): VNode | null {
  const earlier = useSignal(commentsOfItem(item)).filter((comment) => comment.commit !== commit && comment.text);
  if (earlier.length === 0) return null;
  return (
    <section class="pause" aria-label="Comments on another commit">
      <p>You wrote these on another commit, and they were not sent.</p>
      <CommentList comments={earlier} />
      <div class="actions">
        <button type="button" onClick={() => changeComments(item, earlier, { commit })}>
          Keep them for this commit
        </button>
        <button type="button" onClick={() => removeComments(item, earlier)}>
          Discard them
        </button>
      </div>
    </section>
  );
}

function Files({ item, commit, since }: { item: number; commit: string; since: string | undefined }): VNode {
  const { view: change, failure } = useChange(item, commit, since);
  const [limit, setLimit] = useState(FILES_AT_A_TIME);
  if (!change) return <ViewProblem failure={failure} />;

  const files = change.files.slice(0, limit);
  const more = <ShowMore left={change.files.length - files.length} onClick={() => setLimit(limit + FILES_AT_A_TIME)} />;
  const goTo = (index: number): void => {
    const file = document.querySelectorAll<HTMLElement>(".file")[index];
    file?.focus({ preventScroll: true });
    file?.scrollIntoView();
  };
  return (
    <div class="files">
      <nav aria-label="Files">
        <p class="byline">
          <Totals {...change} /> since <Commit id={change.from} />
        </p>
        <ul class="file-list">
          {files.map((file, index) => (
            <li key={file.path}>
              <button type="button" class="quiet" onClick={() => goTo(index)}>
                <span>{visible(file.path)}</span> <LineCounts {...file} />
              </button>
            </li>
          ))}
        </ul>
        {more}
        {change.fromBase > 0 && (
          <p class="byline">Left out: {counted(change.fromBase, "file")} that only the base changed.</p>
        )}
        <details>
          <summary>{counted(change.commits.length, "commit")}</summary>
          {change.commits.map(({ id, subject }) => (
            <p key={id} class="byline">
              <Commit id={id} /> {subject}
            </p>
          ))}
        </details>
      </nav>
      <div class="diffs">
        {change.isAlone && <p class="pause">Git cannot tell where this work began, so this is only its last commit.</p>}
        {files.length === 0 && <p class="withheld">No file differs.</p>}
        {files.map((file) => (
          <FileDiff key={file.path} item={item} change={change} file={file} />
        ))}
        {more}
      </div>
    </div>
  );
}
