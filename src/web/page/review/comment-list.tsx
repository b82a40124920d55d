import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { changeComments, type LineComment, placeOf, removeComments } from "./comments";

export function CommentList({ comments }: { comments: LineComment[] }): VNode | null {
  if (comments.length === 0) return null;
  return (
    <ul class="comment-list" aria-label="Your comments">
      {comments.map((comment) => (
        <li key={comment.id}>
          <code>{placeOf(comment)}</code> {comment.text}
        </li>
      ))}
    </ul>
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
