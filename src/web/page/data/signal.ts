import { useLayoutEffect, useState } from "preact/hooks";

/** A value shared across the page. */
export class Signal<T> {
  value: T;
  private readonly listeners = new Set<() => void>();

  constructor(value: T) {
    this.value = value;
  }

  set(value: T): void {
    if (value === this.value) return;
    this.value = value;
    for (const listener of this.listeners) listener();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

export function useSignal<T>(signal: Signal<T>): T {
  const [, setSeen] = useState({});
  useLayoutEffect(() => signal.subscribe(() => setSeen({})), [signal]);
  return signal.value;
}
