import { coalesced } from '../../../common/queue';
import { familyOf } from '../../store/family';
import type { OpenStore } from '../../store/open';
import type { SessionRecord } from '../../store/store';
import { watchSessions } from '../../store/watch';
import { attempt } from '../kit/toast.svelte';
import { loadStore } from './load-store';

/** How long a deleted session stays restorable. It outlasts the offer to undo. */
export const UNDO_MS = 15_000;

/** The user's own sessions, kept current while the component that made this is mounted. */
export class SessionList {
  store = $state.raw<OpenStore>();
  #all = $state.raw<SessionRecord[]>();

  /** Undefined until they are read. A session's size includes its subagents'. */
  readonly sessions = $derived(
    this.#all
      ?.filter(({ parent, origin }) => !parent && origin !== 'lab')
      .map((record) => ({
        ...record,
        bytes: familyOf(record.id, this.#all ?? []).reduce((sum, { bytes }) => sum + bytes, 0),
      })),
  );

  constructor() {
    $effect(() => {
      // A tab that closed soon after a deletion has left the clearing up to whoever comes next.
      void attempt(() => this.refresh().then(() => this.purge()));
      // A run in another tab writes many times a second.
      return watchSessions(coalesced(() => attempt(() => this.refresh()), 200));
    });
  }

  async refresh(): Promise<void> {
    const store = await loadStore();
    this.#all = await store.listSessions();
    this.store = store;
  }

  async purge(): Promise<void> {
    await this.store?.purge(Date.now() - UNDO_MS);
  }
}
