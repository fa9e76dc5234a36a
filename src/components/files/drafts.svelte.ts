import { SvelteMap } from 'svelte/reactivity';
import * as z from 'zod';
import { Draft } from '../../projects/draft';

/** A session's unsaved edits, by path. They outlast the pane and, through localStorage, the page. */
export class Drafts extends SvelteMap<string, Draft> {
  readonly #key: string;
  #stored = '[]';

  constructor(session: string) {
    super();
    this.#key = `tabwright.drafts.${session}`;
    try {
      this.#stored = localStorage.getItem(this.#key) ?? '[]';
      const drafts = z.array(z.tuple([z.string(), Draft])).parse(JSON.parse(this.#stored));
      for (const [path, draft] of drafts) this.set(path, draft);
    } catch {
      // No storage, or nothing readable in it.
    }
  }

  /** Answers whether the drafts are now safe from the page closing. */
  store(): boolean {
    const json = JSON.stringify([...this]);
    try {
      // A tab with no edits of its own must not wipe out another's.
      if (json === this.#stored) return true;
      if (this.size > 0) localStorage.setItem(this.#key, json);
      else localStorage.removeItem(this.#key);
      this.#stored = json;
      return true;
    } catch {
      return this.size === 0;
    }
  }
}

const bySession: Record<string, Drafts> = {};

export function draftsOf(session: string): Drafts {
  return (bySession[session] ??= new Drafts(session));
}
