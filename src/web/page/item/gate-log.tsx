import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../../../store/runs/run-format";
import { request } from "../data/api";
import { showRefusal } from "../forms/dialogs";

/** The log of the command that runs now. It follows the end, until the person scrolls away from there. */
export function GateLog({ name, command, log }: Record<"name" | "command" | "log", string>): VNode {
  const ref = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) ref.current?.scrollTo(0, ref.current.scrollHeight);
  }, [log]);
  return (
    <div class="gate">
      <p class="byline">
        Running {name} <code>{command}</code>
      </p>
      <pre
        ref={ref}
        role="log"
        aria-label={`Log of ${name}`}
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          follows.current = scrollHeight - scrollTop - clientHeight < 8;
        }}
      >
        {log}
      </pre>
    </div>
  );
}

export function FailedCommand({
  item,
  name,
  how,
  command,
  excerpt,
}: Failure & { item: number; excerpt: string }): VNode {
  const [whole, setWhole] = useState<string>();
  const load = async (): Promise<void> => setWhole((await (await request(`runs/${item}/log`)).json()).log);
  return (
    <div class="gate">
      <p class="byline">
        {name} {how} <code>{command}</code>
        {whole === undefined && (
          <button type="button" class="quiet" onClick={() => load().catch(showRefusal)}>
            Show the whole log
          </button>
        )}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre role="log" aria-label={`Log of ${name}`} aria-live="off" tabIndex={0}>
        {whole ?? excerpt}
      </pre>
    </div>
  );
}
