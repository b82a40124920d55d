import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useDraft, type Values } from "../data/use-draft";
import { Modal } from "../parts/modal";
import { announce, Problem } from "../parts/notices";
import { openDialog } from "./dialogs";

export interface Field {
  name: string;
  label: string;
  kind?: "text" | "agent" | "short" | "long" | "check";
  initial?: string;
  hint?: string;
  required?: boolean;
}

export interface FormSpec {
  /** Names the draft. */
  id: string;
  fields: Field[];
  button: string;
  /** What to say once it has worked. */
  done: string;
  /** `typed` holds only the fields that the person touched. A result of `undefined` leaves the form open. */
  submit(values: Values, typed: Values): Promise<{ warnings?: string[] } | undefined>;
}

export function openForm(title: string, spec: FormSpec, intro?: ComponentChildren): void {
  openDialog((close) => (
    <Modal kind="form" title={title} onClose={close}>
      <Form spec={spec} close={close} intro={intro} />
    </Modal>
  ));
}

/** Without `close`, it stands in the page. */
export function Form({ spec, close, intro }: { spec: FormSpec; close?(): void; intro?: ComponentChildren }): VNode {
  const { typed, type, discard } = useDraft(spec.id);
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  const values = Object.fromEntries(spec.fields.map(({ name, initial = "" }) => [name, typed[name] ?? initial]));
  const finish = (): void => {
    discard();
    close?.();
  };
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    setProblem(undefined);
    try {
      const result = await spec.submit(values, typed);
      if (!result) return;
      finish();
      announce(spec.done, result);
    } catch (error) {
      setProblem((error as Error).message);
    } finally {
      setBusy(false);
    }
  };
  return (
    <form
      onSubmit={submit}
      onKeyDown={(event) =>
        event.key === "Enter" && (event.metaKey || event.ctrlKey) && event.currentTarget.requestSubmit()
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
        <Problem text={problem} />
      </div>
      <div class="dialog-foot">
        {close && (
          <button type="button" class="quiet" onClick={finish}>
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

interface InputProps {
  field: Field;
  value: string;
  isFirst: boolean;
  isBusy: boolean;
  onType(value: string): void;
}

function Input({ field, value, isFirst, isBusy, onType }: InputProps): VNode {
  const { label, kind = "text", hint, required } = field;
  if (kind === "check") {
    return (
      <label class="field check">
        <input type="checkbox" checked={value !== ""} onChange={(e) => onType(e.currentTarget.checked ? "yes" : "")} />
        {label}
      </label>
    );
  }
  const onInput = (event: Event): void => onType((event.target as HTMLInputElement).value);
  const shared = { value, required, placeholder: hint, autofocus: isFirst, readOnly: isBusy, onInput };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: each branch is a control
    <label class="field" data-kind={kind}>
      <span>{label}</span>
      {kind === "long" ? (
        <textarea {...shared} />
      ) : (
        <input type="text" {...shared} autocomplete="off" list={kind === "agent" ? "agents" : undefined} />
      )}
    </label>
  );
}

/** Such as "3, #4". Anything else is refused here, since JSON cannot carry it as a number. */
export function idsIn(text = ""): number[] {
  return (text.match(/[^\s,]+/g) ?? []).map((word) => {
    if (!/^#?\d+$/.test(word)) throw new Error(`"${word}" is no item id. Give a number, such as 1.`);
    return Number(word.replace("#", ""));
  });
}
