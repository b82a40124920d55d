import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { appendMessage, type BoardMessage } from "../../store/mail/inbox-files";
import { abridged } from "../counted";
import { commitUnderReview, latestVerdict } from "../rules/history";
import { verdictCommand } from "../rules/next-move";
import { reviewerOf } from "../rules/run-rules";
import { HUMAN } from "../rules/states";
import { workplaceOf } from "../rules/workplace";
import { shellWord } from "../shell-word";

interface Request {
  from: string;
  at: string;
  /** What the worker has to say. */
  remarks: (string | undefined)[];
  /** The commit that the diff starts from. */
  diffBase?: string | undefined;
}

/** Asks the reviewer of an item in `ready-for-review` for its verdict, with all that it needs to find the work. */
export function requestReview(change: Change, item: BoardItem, { from, at, remarks, diffBase }: Request): BoardMessage {
  const commit = commitUnderReview(item);
  const subject = abridged(`Review item ${item.id}: ${item.title}`, 200);
  const paragraphs = [
    ...remarks,
    commit && whereToLook(item, commit, diffBase),
    `Give your verdict, with your findings as --body:\n\n    ${verdictCommand(item, from)}`,
  ];
  const head = { from, to: reviewerOf(item) ?? HUMAN, item: item.id, subject, at, commit };
  return appendMessage(change, { ...head, ask: true, request: true }, paragraphs.filter(Boolean).join("\n\n"), null);
}

function whereToLook(item: BoardItem, commit: string, diffBase: string | undefined): string {
  const place = [`Commit ${commit}`, workplaceOf(item)].filter(Boolean).join(", ");
  const [tip, reviewed] = [commit, latestVerdict(item)?.commit].map((hash) => hash && shellWord(hash.slice(0, 12)));
  const lines = [
    `${place}. ${diffBase ? "See the change with" : "The board does not know at which commit the work began. See the commits with"}:`,
    `    ${diffBase ? `git diff ${diffBase.slice(0, 12)} ${tip}` : `git log --patch ${tip}`}`,
    ...(reviewed === tip ? ["This is the commit of the last verdict."] : []),
    ...(reviewed && reviewed !== tip
      ? ["And what changed since the last verdict:", `    git diff ${reviewed} ${tip}`]
      : []),
  ];
  return lines.join("\n\n");
}
