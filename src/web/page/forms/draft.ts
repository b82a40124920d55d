import type { Seen } from "../../../core/rules/seen";
import { type Act, actingOn, Failure } from "../data/api";
import type { Signal } from "../data/signal";
import { stored } from "../data/stored";

export type Values = Record<string, string>;

/** What a form is about. */
export interface Topic {
  name: string;
  /** The question, commit or round. Each has a draft of its own, so that no text fills the form of the next. */
  about?: Seen;
  /** The fields of an item that the action rests on. If one changes, the form shows it, and can then be sent again. */
  restsOn?(typed: Values): Seen;
}

interface Saved {
  /** Only the fields that the person has changed. */
  typed: Values;
  /** The marks of `restsOn` from when the typing began, which may be long before this form was opened. */
  seen: Seen;
  /** The id of the request, from the first try until one is known to have worked. */
  id?: string | undefined;
}

const EMPTY: Saved = { typed: {}, seen: {} };

/** What is typed into a form. It outlives a closed dialog and a reload, until it is sent or discarded. */
export class Draft {
  readonly saved: Signal<Saved>;
  private readonly topic: Topic;

  constructor(topic: Topic) {
    this.topic = topic;
    this.saved = stored(`draft ${topic.name} ${JSON.stringify(topic.about ?? {})}`, EMPTY);
  }

  /** `undefined` puts the field back as the form began. */
  type(name: string, value: string | undefined): void {
    const { [name]: _, ...others } = this.saved.value.typed;
    const typed = value === undefined ? others : { ...others, [name]: value };
    this.update({ typed, seen: this.marksFor(typed) });
  }

  discard(): void {
    this.saved.set(EMPTY);
  }

  /** A result of `undefined` means that the person backed out, and the draft stays. */
  async send<T>(submit: (act: Act) => Promise<T | undefined>): Promise<T | undefined> {
    const { typed, id = crypto.randomUUID() } = this.saved.value;
    this.update({ id });
    // The answer may come late, when the form has been opened again and holds newer text.
    const isSameRequest = (): boolean => this.saved.value.id === id;

    try {
      const result = await submit(actingOn({ ...this.topic.about, ...this.marksFor(typed) }, id));
      if (result === undefined || !isSameRequest()) return result;
      if (this.saved.value.typed === typed) this.discard();
      else this.update({ id: undefined });
      return result;
    } catch (error) {
      if (error instanceof Failure && error.details.isIdUsed && isSameRequest()) this.update({ id: undefined });
      throw error;
    }
  }

  /** The person has now been shown these values. */
  acknowledge(seen: Seen): void {
    this.update({ seen: { ...this.saved.value.seen, ...seen } });
  }

  private marksFor(typed: Values): Seen {
    const atOpening = Object.entries(this.topic.restsOn?.(typed) ?? {});
    return Object.fromEntries(atOpening.map(([name, mark]) => [name, this.saved.value.seen[name] ?? mark]));
  }

  private update(changes: Partial<Saved>): void {
    this.saved.set({ ...this.saved.value, ...changes });
  }
}
