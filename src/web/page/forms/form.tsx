import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { News } from "../../../core/rules/seen";
import { type Act, Failure } from "../data/api";
import { useSignal } from "../data/signal";
import { Modal } from "../parts/modal";
import { announce, Problem } from "../parts/notices";
import { openDialog, showRefusal } from "./dialogs";
import { Draft, type Topic, type Values } from "./draft";
import { type Field, Input } from "./input";

export interface FormSpec extends Topic {
  fields: Field[];
  button: string;
  /** What to say once it has worked. */
  done: string;
  /** `typed` holds only the fields that the person changed. A result of `undefined` leaves the form open. */
  submit(act: Act, values: Values, typed: Values): Promise<{ warnings?: string[] } | undefined>;
}

const OUTDATED = "Sending again will not help. Close this form, and look at the latest first.";

export function openForm(title: string, spec: FormSpec, intro?: ComponentChildren): void {
  openDialog((close) => (
    <Modal kind="form" title={title} onClose={close}>
      <Form spec={spec} close={close} intro={intro} />
    </Modal>
  ));
}

/** Without `close`, it stands in the page. */
export function Form({ spec, close, intro }: { spec: FormSpec; close?(): void; intro?: ComponentChildren }): VNode {
  const draft = new Draft(spec);
  const { typed } = useSignal(draft.saved);
  const form = useRef<HTMLFormElement>(null);
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Error>();

  const initial = Object.fromEntries(spec.fields.map((field) => [field.name, field.initial ?? ""]));
  const values = { ...initial, ...typed };
  const type = (name: string, value: string): void => draft.type(name, value === initial[name] ? undefined : value);

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    setProblem(undefined);
    try {
      const result = await draft.send((act) => spec.submit(act, values, typed));
      if (!result) return;
      close?.();
      announce(spec.done, result);
    } catch (error) {
      // The person may have closed the form while it waited, and must still learn that nothing was done.
      if (!form.current) return showRefusal(error as Error);
      setProblem(error as Error);
      draft.acknowledge(Object.fromEntries(editsIn(error, spec).map(({ name, mark }) => [name, mark])));
    } finally {
      setBusy(false);
    }
  };
  const discard = (): void => {
    draft.discard();
    close?.();
  };

  return (
    <form
      ref={form}
      onSubmit={submit}
      onKeyDown={({ key, metaKey, ctrlKey, repeat }) =>
        key === "Enter" && (metaKey || ctrlKey) && !repeat && form.current?.requestSubmit()
      }
    >
      <div class="dialog-body fields">
        {intro && <div class="intro">{intro}</div>}
        {spec.fields.map((field, index) => (
          <Input
            key={field.name}
            field={field}
            value={values[field.name] ?? ""}
            isFirst={close !== undefined && index === 0}
            isBusy={isBusy}
            onType={(value) => type(field.name, value)}
          />
        ))}
      </div>
      <div class="dialog-foot">
        <Problem text={problem?.message} />
        {isOutdated(problem, spec) && <p class="byline">{OUTDATED}</p>}
        {editsIn(problem, spec).map(({ key, value }) => (
          <Edited key={key} name={key} value={value} onTake={key in initial ? () => type(key, value) : undefined} />
        ))}
        {close && (
          <button type="button" class="quiet" onClick={discard}>
            Discard
          </button>
        )}
        <button type="submit" class="primary" aria-disabled={isBusy} title="Ctrl+Enter">
          {spec.button}
        </button>
      </div>
    </form>
  );
}

function newsIn(error: unknown): News[] {
  return error instanceof Failure ? (error.details.news ?? []) : [];
}

/** The very thing that the form is about has changed, such as the commit under review. */
function isOutdated(error: unknown, { about = {} }: Topic): boolean {
  return newsIn(error).some(({ name }) => name in about);
}

/** The fields that someone else edited, where that alone is why the action was refused. */
function editsIn(error: unknown, topic: Topic): (NonNullable<News["field"]> & { name: string })[] {
  return isOutdated(error, topic) ? [] : newsIn(error).flatMap(({ name, field }) => (field ? { name, ...field } : []));
}

function Edited({ name, value, onTake }: { name: string; value: string; onTake: (() => void) | undefined }): VNode {
  return (
    <section class="edited" aria-label={`The new ${name}`}>
      <p class="byline">
        The {name} is now as below.{" "}
        {onTake ? "Saving again replaces it with yours." : "Send again if you still mean it."}
        {onTake && (
          <button type="button" class="quiet" onClick={onTake}>
            Drop mine
          </button>
        )}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0}>{value || "(empty)"}</pre>
    </section>
  );
}
