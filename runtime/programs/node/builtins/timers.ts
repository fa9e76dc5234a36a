import { abortError, lacking, named, requireFunction } from '../errors.ts';
import type { Timer } from '../process/event-loop.ts';
import type { Callback, Program } from '../program.ts';

const MAX_DELAY = 2 ** 31 - 1;

interface WaitOptions {
  signal?: AbortSignal;
  ref?: boolean;
}

export interface Timers {
  setTimeout(callback: unknown, delay?: number, ...args: unknown[]): { unref(): unknown };
  setInterval(callback: unknown, delay?: number, ...args: unknown[]): { unref(): unknown };
  setImmediate(callback: unknown, ...args: unknown[]): { unref(): unknown };
  clearTimeout(timer: unknown): void;
  clearInterval(timer: unknown): void;
  clearImmediate(timer: unknown): void;
}

export function createTimers({ loop }: Program): Timers {
  /** Only timeouts whose number was asked for. */
  const byNumber = new Map<number, Timeout>();
  let lastNumber = 0;

  class Timeout {
    _idleTimeout: number;
    _destroyed = false;
    readonly #timer: Timer;
    readonly #number = ++lastNumber;

    constructor(callback: unknown, given: unknown, args: unknown[], repeats: boolean) {
      requireFunction('callback', callback);
      const delay = Number(given);
      this._idleTimeout = delay >= 1 && delay <= MAX_DELAY ? Math.trunc(delay) : 1;
      const run = (): void => {
        if (repeats) this.refresh();
        else byNumber.delete(this.#number);
        callback.apply(this, args);
      };
      this.#timer = { due: 0, refed: true, run };
      this.refresh();
    }

    refresh(): this {
      loop.remove(this.#timer);
      this.#timer.due = performance.now() + this._idleTimeout;
      if (!this._destroyed) loop.addTimer(this.#timer);
      return this;
    }

    ref(): this {
      return this.#setRefed(true);
    }

    unref(): this {
      return this.#setRefed(false);
    }

    hasRef(): boolean {
      return this.#timer.refed;
    }

    close(): this {
      this._destroyed = true;
      byNumber.delete(this.#number);
      loop.remove(this.#timer);
      return this;
    }

    [Symbol.toPrimitive](): number {
      byNumber.set(this.#number, this);
      return this.#number;
    }

    #setRefed(refed: boolean): this {
      const waiting = loop.remove(this.#timer);
      this.#timer.refed = refed;
      if (waiting) loop.addTimer(this.#timer);
      return this;
    }
  }

  class Immediate {
    readonly #timer: Timer;

    constructor(callback: unknown, args: unknown[]) {
      requireFunction('callback', callback);
      this.#timer = { due: 0, refed: true, run: () => callback.apply(this, args) };
      loop.addImmediate(this.#timer);
    }

    ref(): this {
      this.#timer.refed = true;
      return this;
    }

    unref(): this {
      this.#timer.refed = false;
      return this;
    }

    hasRef(): boolean {
      return this.#timer.refed;
    }

    close(): void {
      loop.remove(this.#timer);
    }
  }

  named({ Timeout, Immediate });
  const clearTimeout = (timer: unknown): void =>
    void (
      timer instanceof Timeout ? timer : typeof timer !== 'object' ? byNumber.get(Number(timer)) : undefined
    )?.close();
  const timers: Timers = {
    setTimeout: (callback, delay, ...args) => new Timeout(callback, delay, args, false),
    setInterval: (callback, delay, ...args) => new Timeout(callback, delay, args, true),
    setImmediate: (callback, ...args) => new Immediate(callback, args),
    clearTimeout,
    clearInterval: clearTimeout,
    clearImmediate: (immediate) => void (immediate instanceof Immediate && immediate.close()),
  };
  const promises = promisedTimers({ ...timers });
  for (const name of ['setTimeout', 'setImmediate'] as const) {
    Object.defineProperty(timers[name], Symbol.for('nodejs.util.promisify.custom'), {
      value: promises[name],
    });
  }
  return Object.assign(timers, { promises }, lacking('timers', 'active enroll unenroll'));
}

/** `timers/promises` on top of any timers, real or mocked. */
export function promisedTimers(
  timers: Timers,
): Record<'setTimeout' | 'setImmediate' | 'setInterval' | 'scheduler', unknown> {
  function wait(
    start: (done: Callback) => { unref(): unknown },
    value: unknown,
    { signal, ref }: WaitOptions = {},
  ): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError(signal);
      const cancel = (): void => {
        timers.clearTimeout(timer);
        timers.clearImmediate(timer);
        reject(abortError(signal));
      };
      const timer = start(() => {
        signal?.removeEventListener('abort', cancel);
        resolve(value);
      });
      if (ref === false) timer.unref();
      signal?.addEventListener('abort', cancel);
    });
  }
  const setTimeout = (delay?: number, value?: unknown, options?: WaitOptions): Promise<unknown> =>
    wait((done) => timers.setTimeout(done, delay), value, options);
  const setImmediate = (value?: unknown, options?: WaitOptions): Promise<unknown> =>
    wait(timers.setImmediate, value, options);
  async function* setInterval(
    delay?: number,
    value?: unknown,
    options?: WaitOptions,
  ): AsyncGenerator<unknown> {
    for (;;) yield await setTimeout(delay, value, options);
  }
  const scheduler = {
    wait: (delay: number, options?: WaitOptions) => setTimeout(delay, undefined, options),
    yield: () => setImmediate(),
  };
  return { setTimeout, setImmediate, setInterval, scheduler };
}
