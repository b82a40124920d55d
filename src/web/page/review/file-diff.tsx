import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { grouped } from "../../../core/counted";
import { shellWord } from "../../../core/shell-word";
import type { ChangedFile } from "../../../git/diff";
import type { ChangeView, FileLines } from "../../views/change";
import { request } from "../data/api";
import { showRefusal } from "../forms/dialogs";
import { DiffLines, visible } from "./diff-lines";

const MODE_NAMES: Record<string, string> = {
  "100644": "plain file",
  "100755": "executable",
  "120000": "link",
  "160000": "submodule",
};

interface Props {
  item: number;
  change: ChangeView;
  file: ChangeView["files"][number];
}

export function FileDiff({ item, change: { from, to }, file }: Props): VNode {
  const { path, oldPath, status } = file;
  const [fetched, setFetched] = useState<FileLines & { isWhole: boolean }>();
  const lines = fetched ?? file;
  const hasUnchangedLines = "hunks" in lines && lines.hunks.length > 0 && status !== "added" && status !== "deleted";

  const fetchLines = async (isWhole: boolean): Promise<void> => {
    const query = new URLSearchParams([
      ["from", from],
      ["path", path],
      ["path", oldPath ?? path],
    ]);
    if (isWhole) query.set("whole", "");
    const answer: FileLines = await (await request(`changes/${item}/${to}/file?${query}`)).json();
    if (isWhole && !("hunks" in answer)) throw new Error("The whole file is over the limit of 8 MiB.");
    setFetched({ ...answer, isWhole });
  };
  const button = (label: string, isWhole: boolean): VNode => (
    <button type="button" class="quiet" onClick={() => fetchLines(isWhole).catch(showRefusal)}>
      {label}
    </button>
  );

  return (
    <section class="file" aria-label={path} tabIndex={-1}>
      <div class="file-head">
        <h3>
          {oldPath && <>{visible(oldPath)} → </>}
          {visible(path)}
        </h3>
        {status !== "modified" && <span class="tag">{status}</span>}
        {modeNote(file) && <span class="tag urgent">{modeNote(file)}</span>}
        <LineCounts {...file} />
        {hasUnchangedLines && (fetched?.isWhole ? button("Changes only", false) : button("Whole file", true))}
      </div>
      {"hunks" in lines ? (
        lines.hunks.length > 0 ? (
          <DiffLines item={item} commit={to} path={path} oldPath={oldPath ?? path} hunks={lines.hunks} />
        ) : (
          <p class="withheld">{status === "added" || status === "deleted" ? "It is empty." : "No line changed."}</p>
        )
      ) : fetched ? (
        <p class="withheld">
          {lines.withheld === "binary" ? "It is not UTF-8 text." : "Its diff is over the limit of 8 MiB."} See it with{" "}
          <code>{`git diff ${from.slice(0, 12)} ${to.slice(0, 12)} -- ${shellWord(path)}`}</code>
        </p>
      ) : (
        <p class="withheld">
          {lines.withheld === "binary" ? "Git takes this file for binary." : "Not loaded yet, as the change is large."}
          {button(lines.withheld === "binary" ? "Try it as text" : "Show its lines", false)}
        </p>
      )}
    </section>
  );
}

export function LineCounts({ lines }: Pick<ChangedFile, "lines">): VNode {
  if (!lines) return <span class="line-counts">binary</span>;
  return (
    <span class="line-counts">
      <ins>+{grouped(lines.added)}</ins> <del>−{grouped(lines.removed)}</del>
    </span>
  );
}

/** Such as "plain file → executable". A plain file that comes, goes or stays one needs no note. */
function modeNote({ modes }: ChangedFile): string {
  const names = [...new Set(modes.flatMap((mode) => MODE_NAMES[mode] ?? []))].join(" → ");
  return names === MODE_NAMES["100644"] ? "" : names;
}
