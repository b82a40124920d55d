import type { VNode } from "preact";

export interface Field {
  name: string;
  label: string;
  kind?: "text" | "agent" | "short" | "long" | "check";
  /** Makes it a list to choose from. */
  choices?: readonly string[];
  initial?: string | undefined;
  hint?: string;
  required?: boolean;
}

interface Props {
  field: Field;
  value: string;
  isFirst: boolean;
  isBusy: boolean;
  onType(value: string): void;
}

export function Input({ field, value, isFirst, isBusy, onType }: Props): VNode {
  const { label, kind = "text", choices, hint, required } = field;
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
      {choices ? (
        <select value={value} onInput={onInput}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : kind === "long" ? (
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

export function oneIdIn(text = ""): number | undefined {
  const [id, another] = idsIn(text);
  if (another !== undefined) throw new Error(`"${text}" names several items. Give one id.`);
  return id;
}
