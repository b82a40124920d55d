import type { ComponentChildren, VNode } from "preact";
import type { ShownEntry } from "../../views/item";
import { MessageView } from "../mail/message";
import { Age, Avatar, Commit, State } from "../parts/labels";
import { Markdown } from "../parts/markdown";

type Happening = Exclude<ShownEntry, { kind: "message" }>;

export function ItemLog({ entries }: { entries: ShownEntry[] }): VNode {
  return (
    <ol class="entries">
      {entries.map((entry, index) =>
        entry.kind === "message" ? (
          <MessageView key={entry.file} message={entry} />
        ) : (
          <Event key={`${entry.at} ${index}`} entry={entry} />
        ),
      )}
    </ol>
  );
}

function Event({ entry }: { entry: Happening }): VNode {
  const text = entry.kind === "run" ? entry.body : entry.note;
  const by = entry.by ?? (entry.kind === "run" ? "run" : null);
  return (
    <li class="event" data-kind={entry.kind}>
      {entry.kind === "comment" ? <Avatar name={by} /> : <span class="dot" />}
      <div>
        <p class="byline">
          <strong>{by ?? "someone"}</strong> {deedOf(entry)} <Commit id={entry.commit} /> <Age at={entry.at} />
        </p>
        {text && entry.kind !== "run" && <Markdown text={text} />}
        {text && entry.kind === "run" && (
          <details>
            <summary>Details</summary>
            <pre>{text}</pre>
          </details>
        )}
      </div>
    </li>
  );
}

function deedOf(entry: Happening): ComponentChildren {
  if (entry.kind === "run") return <span>{entry.summary}</span>;
  if (entry.kind !== "move") return { created: "added it", comment: "commented", edit: "edited it" }[entry.kind];
  if (entry.closed) return "closed it";
  return (
    <>
      {entry.forced ? "forced" : "moved"} it to <State state={entry.to} />
    </>
  );
}
