import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSignal } from "../data/signal";
import { Icon } from "../parts/icon";
import { changeComments, commentsOfItem, commentsOn, type LineComment, placeOf, removeComments } from "./comments";

/** With `item`, each can be removed, even one whose line is not on screen. */
export function CommentList({ comments, item }: { comments: LineComment[]; item?: number }): VNode | null {
  if (comments.length === 0) return null;
  return (
    <ul class="comment-list" aria-label="Your comments">
      {comments.map((comment) => (
        <li key={comment.id}>
          <code>{placeOf(comment)}</code> {comment.text}
          {item !== undefined && (
            <button
              type="button"
              class="quiet square"
              aria-label={`Remove the comment on ${placeOf(comment)}`}
              onClick={() => removeComments(item, [comment])}
            >
              <Icon name="close" />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

export function OwnComments({ item, commit }: { item: number; commit: string }): VNode {
  useSignal(commentsOfItem(item));
  const comments = commentsOn(item, commit);
  if (comments.length === 0) return <p class="byline">To comment on a line, click its number.</p>;
  return <CommentList comments={comments} item={item} />;
}

/** Comments that were never sent, since a newer commit came first. They go with its verdict only if the person says so. */
export function EarlierComments({ item, commit }: { item: number; commit: string }): VNode | null {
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

/** It has no Save button: what is typed is kept at once, and goes with the verdict. */
export function CommentEditor({ item, comment }: { item: number; comment: LineComment }): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (field.current?.value === "") field.current.focus();
  }, []);

  return (
    <div class="line-comment">
      <textarea
        ref={field}
        aria-label={`Comment on ${placeOf(comment)}`}
        placeholder="Your comment goes with your verdict"
        value={comment.text}
        onInput={({ currentTarget }) => changeComments(item, [comment], { text: currentTarget.value })}
        onKeyDown={(event) => {
          // Escape goes back to the line, where it would otherwise close the whole review.
          if (event.key !== "Escape") return;
          event.preventDefault();
          event.currentTarget.parentElement?.previousElementSibling?.querySelector("button")?.focus();
          if (comment.text === "") removeComments(item, [comment]);
        }}
      />
      <button type="button" class="quiet" onClick={() => removeComments(item, [comment])}>
        Remove
      </button>
    </div>
  );
}
