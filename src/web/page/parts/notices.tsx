import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { grouped } from "../../../core/counted";
import { Signal, useSignal } from "../data/signal";
import { Icon, type IconName } from "./icon";
import { HUMAN } from "./labels";

const toast = new Signal<{ text: string; warnings: string[] } | undefined>(undefined);

/** Says that an action worked, with its warnings. The page shows the person's unread mail anyway. */
export function announce(text: string, { warnings = [] }: { warnings?: string[] }): void {
  toast.set({ text, warnings: warnings.filter((warning) => !warning.startsWith(`${HUMAN} has `)) });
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
