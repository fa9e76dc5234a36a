import { SvelteMap } from 'svelte/reactivity';
import * as z from 'zod';
import { browserStorage } from '../../../common/web-storage';
import { Draft } from '../../projects/draft';

const Stored = z.array(z.tuple([z.string(), Draft])).catch([]);

/** A session's unsaved edits, by path. They outlast the pane and, through localStorage, the page. */
export class Drafts extends SvelteMap<string, Draft> {
  readonly #key: string;
  #stored: string;

  constructor(session: string) {
    super();
    this.#key = `tabwright.drafts.${session}`;
    for (const [path, draft] of Stored.parse(browserStorage.get(this.#key))) this.set(path, draft);
    this.#stored = JSON.stringify([...this]);
  }

  /** Answers whether the drafts are now safe from the page closing. */
  store(): boolean {
    const json = JSON.stringify([...this]);
    // A tab with no edits of its own must not wipe out another's.
    if (json === this.#stored) return true;
    if (browserStorage.setText(this.#key, this.size > 0 ? json : undefined)) this.#stored = json;
    return json === this.#stored || this.size === 0;
  }
}

const bySession: Record<string, Drafts> = {};

export function draftsOf(session: string): Drafts {
  return (bySession[session] ??= new Drafts(session));
}
