/** A large program that a sandbox of this page is fetching, at its first use. */
export interface Download {
  name: string;
  loaded: number;
  total: number;
}

type Listener = (current: Download | undefined) => void;

const listeners = new Set<Listener>();
let current: Download | undefined;

/** A store, as Svelte reads them. */
export const download = {
  subscribe(listener: Listener): () => void {
    listeners.add(listener);
    listener(current);
    return () => listeners.delete(listener);
  },
  set(next: Download | undefined): void {
    current = next;
    for (const listener of listeners) listener(next);
  },
};
