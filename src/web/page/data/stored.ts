import { projectFolder } from "./project";
import { Signal } from "./signal";

const signals = new Map<string, Signal<unknown>>();

/** A value that outlives a closed dialog and a reload, for as long as the tab is open. Each project has its own. */
export function stored<T>(name: string, empty: T): Signal<T> {
  const key = `${name} ${projectFolder}`;
  const known = signals.get(key);
  if (known) return known as Signal<T>;

  const signal = new Signal<T>(JSON.parse(sessionStorage.getItem(key) ?? "null") ?? empty);
  signal.subscribe(() => {
    try {
      if (signal.value === empty) sessionStorage.removeItem(key);
      else sessionStorage.setItem(key, JSON.stringify(signal.value));
    } catch {
      // Too long to store. The signal still holds it.
    }
  });
  signals.set(key, signal as Signal<unknown>);
  return signal;
}
