import { writtenTokens, type Usage } from '../model/model';
import type { EntryOf } from './log/entry';
import type { Spent } from './pieces';

type PriceOf = (model: EntryOf<'request'>['model'], usage: Usage) => number | undefined;

const TICK_MS = 100;
/** A tick that comes later than this means that the machine slept. */
const MAX_TICK_MS = 2_000;

/** What a run has spent, its subagents included. */
export class Meter {
  readonly spent: Spent = { steps: 0, tokens: 0, cost: 0 };
  readonly #priceOf: PriceOf;
  #openQuestions = 0;

  constructor(priceOf: PriceOf) {
    this.#priceOf = priceOf;
  }

  countStep(): void {
    this.spent.steps++;
  }

  countUsage(model: EntryOf<'request'>['model'], usage: Usage): void {
    const { spent } = this;
    const cost = this.#priceOf(model, usage);
    spent.tokens += usage.input + writtenTokens(usage);
    spent.cost = spent.cost === undefined || cost === undefined ? undefined : spent.cost + cost;
  }

  async whileWaiting<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    this.#openQuestions++;
    try {
      return await ask();
    } finally {
      this.#openQuestions--;
    }
  }

  /** Calls back after `seconds` of work: waiting for the user and sleep do not count. Returns its cancel. */
  afterWorking(seconds: number, callback: () => void): () => void {
    let worked = 0;
    let last = Date.now();
    const timer = setInterval(() => {
      const elapsed = Date.now() - last;
      last += elapsed;
      if (this.#openQuestions === 0 && elapsed > 0 && elapsed < MAX_TICK_MS) worked += elapsed;
      if (worked < seconds * 1000) return;
      clearInterval(timer);
      callback();
    }, TICK_MS);
    return () => clearInterval(timer);
  }
}
