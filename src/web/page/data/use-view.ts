import { useLayoutEffect, useState } from "preact/hooks";
import { type Failure, request } from "./api";
import { revision } from "./connection";

export interface Loaded<T> {
  /** The last good answer. It stays while a newer one loads or fails. */
  view?: T & { warnings?: string[] };
  failure?: Failure;
}

interface Options {
  /** For a view that changes with no event. */
  everyMs?: number | undefined;
  /** For one that never changes, such as a commit's diff. It is fetched again only after a failure. */
  isFixed?: boolean;
}

/** One of the server's views, fetched again after each change. A burst of changes costs one more request. */
export function useView<T>(address: string, { everyMs, isFixed }: Options = {}): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useLayoutEffect(() => {
    let [isWanted, isLoading, isBehind] = [true, false, false];
    const load = async (): Promise<void> => {
      isBehind = true;
      if (isLoading) return;
      isLoading = true;
      while (isBehind && isWanted) {
        isBehind = false;
        try {
          const view = await (await request(address)).json();
          if (isWanted) setLoaded({ view });
          if (isFixed) isWanted = false;
        } catch (failure) {
          if (isWanted) setLoaded(({ view }) => ({ view, failure: failure as Failure }));
        }
      }
      isLoading = false;
    };
    void load();
    const unsubscribe = revision.subscribe(load);
    const timer = everyMs && setInterval(load, everyMs);
    return () => {
      isWanted = false;
      unsubscribe();
      clearInterval(timer);
    };
  }, [address, everyMs, isFixed]);
  return loaded;
}
