import type { VNode } from "preact";
import { Failure } from "../data/api";
import { Signal, useSignal } from "../data/signal";
import { Modal } from "../parts/modal";
import { withCode } from "../parts/notices";

/** Kept apart from the views, so that no change on the board can take away a form that is being filled in. */
const dialogs = new Signal<VNode[]>([]);
let opened = 0;

export function openDialog(dialog: (close: () => void) => VNode): void {
  const node = dialog(() => dialogs.set(dialogs.value.filter((other) => other !== node)));
  node.key = ++opened;
  dialogs.set([...dialogs.value, node]);
}

export function Dialogs(): VNode {
  return <>{useSignal(dialogs)}</>;
}

/** Tries an action, and if a rule that may be overridden refuses it, asks first. `undefined` means "no". */
export async function withOverride<T>(attempt: (force: boolean) => Promise<T>): Promise<T | undefined> {
  try {
    return await attempt(false);
  } catch (error) {
    if (!(error instanceof Failure && error.details.overridable)) throw error;
    return (await confirm("Override this rule?", error.message, "Override")) ? attempt(true) : undefined;
  }
}

export function showRefusal(error: Error): void {
  void confirm(error instanceof Failure && error.status === 0 ? "No answer came" : "That was refused", error.message);
}

export function confirm(title: string, text: string, yes?: string): Promise<boolean> {
  return new Promise((resolve) =>
    openDialog((close) => {
      const answer = (value: boolean): void => {
        close();
        resolve(value);
      };
      return (
        <Modal kind="small" title={title} onClose={() => answer(false)}>
          <p class="dialog-body">{withCode(text)}</p>
          <div class="dialog-foot">
            <button type="button" autofocus onClick={() => answer(false)}>
              {yes ? "Cancel" : "OK"}
            </button>
            {yes && (
              <button type="button" class="primary" onClick={() => answer(true)}>
                {yes}
              </button>
            )}
          </div>
        </Modal>
      );
    }),
  );
}
