import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./icon";
import { Outage } from "./notices";

interface Props {
  title: ComponentChildren;
  kind: "sheet" | "sheet wide" | "form" | "small";
  onClose(): void;
  children: ComponentChildren;
}

/** The browser's own modal dialog, which traps the focus, closes on Escape and hands the focus back. */
export function Modal({ title, kind, onClose, children }: Props): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current as HTMLDialogElement;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  return (
    <dialog
      ref={ref}
      class={kind}
      aria-labelledby={id}
      onCancel={(event) => {
        event.preventDefault();
        onClose();
      }}
      // Not for the second half of the double click that opened it.
      onMouseDown={(event) => event.detail < 2 && isOnBackdrop(event) && onClose()}
    >
      <div class="dialog-head">
        <h2 id={id} tabIndex={-1}>
          {title}
        </h2>
        <button type="button" class="quiet square" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
        <Outage />
      </div>
      {children}
    </dialog>
  );
}

/** The dialog itself is the target for its scrollbar too, so only the place tells them apart. */
function isOnBackdrop({ target, currentTarget, x, y }: MouseEvent): boolean {
  const { left, right, top, bottom } = (currentTarget as Element).getBoundingClientRect();
  return target === currentTarget && (x < left || x > right || y < top || y > bottom);
}
