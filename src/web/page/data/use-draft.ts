import { useState } from "preact/hooks";
import { projectFolder } from "./project";

export type Values = Record<string, string>;

interface Draft {
  /** Only the fields that were typed in. */
  typed: Values;
  type(name: string, value: string): void;
  discard(): void;
}

/** What is typed into a form. It outlives a closed dialog and a reload, until it is sent or discarded. */
export function useDraft(id: string): Draft {
  const key = `draft ${projectFolder} ${id}`;
  const [typed, setTyped] = useState<Values>(() => JSON.parse(sessionStorage.getItem(key) ?? "{}"));
  return {
    typed,
    type(name, value) {
      setTyped((before) => {
        const after = { ...before, [name]: value };
        try {
          sessionStorage.setItem(key, JSON.stringify(after));
        } catch {
          // Too long to store. The form still holds it.
        }
        return after;
      });
    },
    discard() {
      sessionStorage.removeItem(key);
      setTyped({});
    },
  };
}
