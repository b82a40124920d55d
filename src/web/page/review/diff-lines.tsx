import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Hunk } from "../../views/change";
import { useSignal } from "../data/signal";
import { ShowMore } from "../parts/notices";
import type { Piece } from "./colours";
import { CommentEditor } from "./comment-list";
import { commentsOfItem, type LineComment, startComment } from "./comments";
import { coloursOf, type Row, rowsOf } from "./rows";

const ROWS_AT_A_TIME = 3000;
/** The browser lays out a block only when it comes near the screen. */
const ROWS_PER_BLOCK = 100;
/** Characters that show as nothing or reorder their neighbours, by which code can look other than it is. */
const UNSEEN = /((?![\t\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;

interface Props {
  item: number;
  commit: string;
  path: string;
  /** The file's path before the change, where its removed lines were. */
  oldPath: string;
  hunks: Hunk[];
}

export function DiffLines({ item, commit, path, oldPath, hunks }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const all = useMemo(() => rowsOf(hunks), [hunks]);
  const rows = useMemo(() => all.slice(0, limit), [all, limit]);

  // The lines show plain at first, and get their colours once they are in sight.
  const [isInSight, setInSight] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.some((e) => e.isIntersecting) && setInSight(true));
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);

  const placeOf = (row: Row): Omit<LineComment, "id" | "text"> => {
    const isRemoved = row.kind === "removed";
    const line = (row.after ?? row.before) as number;
    return { commit, writtenOn: commit, path: isRemoved ? oldPath : path, line, isRemoved, quote: row.text };
  };
  const lines = useMemo(() => {
    const colours = isInSight ? coloursOf(path, rows) : undefined;
    const first = rows.find(({ kind }) => kind !== "note");
    const comment = (row: Row) => () => startComment(item, placeOf(row));
    return rows.map((row, index) => lineOf(row, index, colours?.get(row), row === first, comment(row)));
  }, [rows, isInSight]);

  const comments = useSignal(commentsOfItem(item)).filter(
    (comment) => comment.commit === commit && comment.path === (comment.isRemoved ? oldPath : path),
  );
  const editorsAt = (row: Row): VNode[] =>
    comments
      .filter(({ line, isRemoved, quote }) => line === (isRemoved ? row.before : row.after) && quote === row.text)
      .filter(({ isRemoved }) => isRemoved === (row.kind === "removed"))
      .map((comment) => <CommentEditor key={comment.id} item={item} comment={comment} />);

  const blocks = [...Map.groupBy(rows.keys(), (index) => Math.floor(index / ROWS_PER_BLOCK))];
  return (
    <div class="diff" ref={box}>
      {blocks.map(([key, indexes]) => (
        <div key={key} class="block" style={{ "--rows": indexes.length }}>
          {indexes.flatMap((index) => [lines[index], ...editorsAt(rows[index] as Row)])}
        </div>
      ))}
      <ShowMore left={all.length - rows.length} onClick={() => setLimit(limit + ROWS_AT_A_TIME)} />
    </div>
  );
}

/** Tab stops at a file's first line only, and the arrows go on from there. */
function lineOf(row: Row, key: number, pieces: Piece[] | undefined, isFirst: boolean, comment: () => void): VNode {
  const { kind, text, before, after } = row;
  if (kind === "note") {
    return (
      <p key={key} class="line-note">
        {text}
      </p>
    );
  }
  const label = `Comment on ${kind === "same" ? "" : `${kind} `}line ${after ?? before}`;
  return (
    <div key={key} class="line" data-kind={kind}>
      <button
        type="button"
        aria-label={label}
        tabIndex={isFirst ? 0 : -1}
        data-before={before}
        data-after={after}
        onClick={comment}
      />
      <code>
        {pieces?.map(([part, name]) => (name ? <span class={name}>{visible(part)}</span> : visible(part))) ??
          visible(text)}
      </code>
    </div>
  );
}

export function visible(text: string): ComponentChildren {
  if (!UNSEEN.test(text)) return text;
  const nameOf = (character: string): string =>
    character === "\r" ? "CR" : `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  return text.split(UNSEEN).map((part, index) => (index % 2 ? <mark key={index}>{nameOf(part)}</mark> : part));
}
