import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { grouped } from "../../../core/counted";
import type { Failure } from "../data/api";
import { connection } from "../data/connection";
import { Signal, useSignal } from "../data/signal";
import { Icon, type IconName } from "./icon";

const toast = new Signal<{ text: string; warnings: string[] } | undefined>(undefined);

/** Says that an action worked, with its warnings. */
export function announce(text: string, { warnings = [] }: { warnings?: string[] }): void {
  toast.set({ text, warnings });
}

export function Toast(): VNode {
  const shown = useSignal(toast);
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!shown) return;
    // As a popover, it lies above an open dialog.
    ref.current?.showPopover();
    const timer = setTimeout(() => toast.set(undefined), shown.warnings.length > 0 ? 12_000 : 3000);
    return () => {
      clearTimeout(timer);
      ref.current?.hidePopover();
    };
  }, [shown]);
  return (
    <div role="status">
      <div class="toast" popover="manual" ref={ref}>
        <strong>{shown?.text}</strong>
        {shown?.warnings.map((warning) => (
          <p key={warning}>{withCode(warning)}</p>
        ))}
      </div>
    </div>
  );
}

export function Problem({ text }: { text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <p class="problem" role="alert">
      <Icon name="alert" />
      <span>{withCode(text)}</span>
    </p>
  );
}

/** It stands on the page and in each dialog, since a dialog covers the page. */
export function Outage(): VNode {
  const texts = {
    live: undefined,
    lost: "The connection is lost, so this may be out of date. Trying again…",
    locked: "The server has a new key. Open the URL that `board serve` printed, and this tab carries on.",
  };
  return <Problem text={texts[useSignal(connection)]} />;
}

/** Why a view could not be loaded, unless `Outage` says so already. */
export function ViewProblem({ failure }: { failure: Failure | undefined }): VNode {
  const isOutage = useSignal(connection) !== "live" && (failure?.status === 0 || failure?.status === 401);
  return <Problem text={isOutage ? undefined : failure?.message} />;
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function ShowMore({ left, onClick }: { left: number; onClick(): void }): VNode | null {
  if (left <= 0) return null;
  return (
    <button type="button" class="quiet more" onClick={onClick}>
      {grouped(left)} more
    </button>
  );
}

/** The board's own messages put commands in backticks. */
export function withCode(text: string): ComponentChildren {
  return text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
