/** Hands out a few slots. Clients take turns, so one that asks for many at once cannot keep the others waiting. */
export class FairQueue {
  /** In the order of their turns. */
  readonly #waiting = new Map<string, Set<() => void>>();
  #free: number;

  constructor(slots: number) {
    this.#free = slots;
  }

  waitingFrom(client: string): number {
    return this.#waiting.get(client)?.size ?? 0;
  }

  /** Does the work in a slot. A request that is abandoned while it waits gives up its place. */
  async run(client: string, abandoned: AbortSignal, work: () => Promise<void>): Promise<void> {
    await new Promise<void>((start, giveUp) => {
      abandoned.throwIfAborted();
      const line = this.#waiting.get(client) ?? new Set();
      this.#waiting.set(client, line.add(start));
      abandoned.addEventListener('abort', () => line.delete(start) && giveUp(abandoned.reason));
      this.#advance();
    });
    try {
      await work();
    } finally {
      this.#free++;
      this.#advance();
    }
  }

  #advance(): void {
    for (const [client, line] of this.#waiting) {
      if (this.#free === 0) return;
      const [start] = line;
      this.#waiting.delete(client);
      if (!start) continue;
      line.delete(start);
      // To the back, behind everyone who has not had a turn.
      if (line.size > 0) this.#waiting.set(client, line);
      this.#free--;
      start();
    }
  }
}
