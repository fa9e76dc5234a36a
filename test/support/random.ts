/** A seeded source of choices (mulberry32). */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  /** From 0 up to, and not including, `limit`. */
  below(limit: number): number {
    let bits = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  /** Every item once, in a random order, and then all over again. */
  *deal<Item>(items: readonly Item[]): Generator<Item, never> {
    for (;;) {
      const deck = [...items];
      while (deck.length > 0) yield deck.splice(this.below(deck.length), 1)[0]!;
    }
  }
}
