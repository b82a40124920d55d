import type { VNode } from "preact";
import { counted } from "../../../core/counted";
import type { ChangeView, Offer } from "../../views/change";
import { type Loaded, useView } from "../data/use-view";
import { Icon } from "../parts/icon";
import { Commit } from "../parts/labels";
import { ViewProblem } from "../parts/notices";
import { visible } from "./diff-lines";
import { LineCounts } from "./file-diff";

const FILES_LISTED = 8;

export function useChange(item: number, commit: string, since?: string): Loaded<ChangeView> {
  return useView(`changes/${item}/${commit}${since ? `?since=${since}` : ""}`, { isFixed: true });
}

/** In an item: which files its commit changes, as git tells it. */
export function ChangeSummary({ item, offer }: { item: number; offer: Offer }): VNode {
  const { view, failure } = useChange(item, offer.commit);
  const left = (view?.files.length ?? 0) - FILES_LISTED;
  return (
    <section class="box" aria-label="Change">
      <div class="byline">
        <h3>Change</h3> <Covered {...offer} /> {view && <Totals {...view} />} {view?.isAlone && "in its last commit"}
      </div>
      <ViewProblem failure={failure} />
      {view && (
        <>
          <ul class="file-list">
            {view.files.slice(0, FILES_LISTED).map((file) => (
              <li key={file.path}>
                <span>{visible(file.path)}</span> <LineCounts {...file} />
              </li>
            ))}
            {left > 0 && <li class="byline">and {counted(left, "more file")}</li>}
          </ul>
          <a class="button" href={`/items/${item}/change`}>
            <Icon name="diff" /> Review the change
          </a>
        </>
      )}
    </section>
  );
}

/** A commit, and beside it the gates that passed on that very commit. */
export function Covered({ commit, proofs }: Offer): VNode {
  return (
    <>
      <Commit id={commit} />
      {proofs
        .filter((proof) => proof.commit === commit)
        .map(({ step }) => (
          <span key={step} class="tag passed">
            <Icon name="check" /> {step} passed
          </span>
        ))}
    </>
  );
}

export function Totals({ files }: ChangeView): VNode {
  const sum = (side: "added" | "removed"): number => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0);
  return (
    <span>
      {counted(files.length, "file")} <LineCounts lines={{ added: sum("added"), removed: sum("removed") }} />
    </span>
  );
}
