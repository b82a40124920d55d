import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../core/counted";
import { Commit } from "../parts/labels";
import { ShowMore, ViewProblem } from "../parts/notices";
import { Totals, useChange } from "./change-summary";
import { OwnComments } from "./comment-list";
import { visible } from "./diff-lines";
import { FileDiff, LineCounts } from "./file-diff";

const FILES_AT_A_TIME = 200;

/** The list of a change's files, and beside it the diff of each. */
export function Files({ item, commit, since }: { item: number; commit: string; since: string | undefined }): VNode {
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
        <OwnComments item={item} commit={commit} />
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
