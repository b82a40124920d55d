import type { BoardVerdict } from "../../../store/mail/message-format";
import type { Card } from "../../views/card";
import { partsOf } from "../data/api";
import { Commit, HUMAN, ItemLink } from "../parts/labels";
import { CommentList } from "../review/comment-list";
import { commentsOn, sendingComments } from "../review/comments";
import { withOverride } from "./dialogs";
import { openForm } from "./form";
import { asMessage, Quoted } from "./mail-forms";

/** The verdict covers the round and the commit that were on screen, and takes along the comments on that commit. */
export function giveVerdict(card: Card, verdict: BoardVerdict): void {
  const { id, title, worker, commit, answeredByVerdict } = card;
  const to = worker ?? HUMAN;
  const name = verdict === "approved" ? "Approve" : "Request changes";
  const label = verdict === "approved" ? `Note to ${to}` : "What must change";
  const comments = commentsOn(id, commit);
  const re = answeredByVerdict.filter(({ from }) => from === to).map(({ number }) => number);

  openForm(
    name,
    {
      name: verdict,
      about: partsOf(card, "state", "commit", "assignee"),
      restsOn: () => partsOf(card, "title", "body", "ask"),
      fields: [{ name: "text", label, kind: "long", required: verdict !== "approved" && comments.length === 0 }],
      button: name,
      done: `Verdict sent to ${to}`,
      submit: (act, { text = "" }) =>
        sendingComments(id, comments, text, (whole) =>
          withOverride((force) =>
            act("send", { to, item: id, verdict, commit, re, force, ...asMessage(whole, `Review of #${id}`) }),
          ),
        ),
    },
    <>
      <p>
        <ItemLink id={id} title={title} /> <Commit id={commit} />
      </p>
      {answeredByVerdict.map((request) => (
        <Quoted key={request.number} {...request} folded={Boolean(request.request || card.run)} />
      ))}
      <CommentList comments={comments} />
    </>,
  );
}

/** For comments on work that is not up for a verdict. */
export function sendComments({ id, worker }: Card, commit: string): void {
  const to = worker ?? HUMAN;
  const comments = commentsOn(id, commit);
  openForm(
    `Send comments to ${to}`,
    {
      name: `comments ${id} ${commit}`,
      fields: [{ name: "text", label: `Note to ${to}`, kind: "long" }],
      button: "Send",
      done: `Sent to ${to}`,
      submit: (act, { text = "" }) =>
        sendingComments(id, comments, text, (body) =>
          act("send", { to, item: id, subject: `Comments on #${id} at ${commit.slice(0, 10)}`, body }),
        ),
    },
    <CommentList comments={comments} />,
  );
}
