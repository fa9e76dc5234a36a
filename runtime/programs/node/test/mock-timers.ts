import { promisedTimers, type Timers } from '../builtins/timers.ts';
import { codedError } from '../errors.ts';
import type { Callback, Program } from '../program.ts';

interface MockTimer {
  due: number;
  interval?: number;
  run(): void;
  unref(): unknown;
}

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date'];

/** `mock.timers`: a clock that moves only when told to. */
export class MockTimers {
  readonly #program: Program;
  readonly #waiting = new Set<MockTimer>();
  #restorers?: (() => void)[];
  #now = 0;

  constructor(program: Program) {
    this.#program = program;
  }

  enable(options: string[] | { apis?: string[]; now?: number | Date } = {}): void {
    if (this.#restorers) throw invalidState('MockTimers is already enabled!');
    const { apis = APIS, now = 0 } = Array.isArray(options) ? { apis: options } : options;
    const restorers: (() => void)[] = (this.#restorers = []);
    const replace = (owner: object, name: string, value: unknown): void => {
      const original: unknown = Reflect.get(owner, name);
      Reflect.set(owner, name, value);
      restorers.push(() => Reflect.set(owner, name, original));
    };
    this.#now = Number(now);

    const timers = this.#timers();
    const promises = promisedTimers(timers);
    if (apis.includes('Date')) replace(globalThis, 'Date', this.#date());
    for (const api of (['setTimeout', 'setInterval', 'setImmediate'] as const).filter((name) =>
      apis.includes(name),
    )) {
      for (const name of [api, api.replace('set', 'clear') as keyof Timers]) {
        for (const owner of [globalThis, this.#program.builtin<object>('timers')])
          replace(owner, name, timers[name]);
      }
      replace(this.#program.builtin('timers/promises'), api, promises[api]);
    }
  }

  tick(milliseconds = 1): void {
    this.#requireEnabled();
    this.#now += milliseconds;
    for (let timer = this.#soonest(); timer && timer.due <= this.#now; timer = this.#soonest()) {
      if (timer.interval === undefined) this.#waiting.delete(timer);
      else timer.due += Math.max(timer.interval, 1);
      timer.run();
    }
  }

  runAll(): void {
    this.tick(Math.max(0, ...[...this.#waiting].map(({ due }) => due - this.#now)));
  }

  setTime(time = 0): void {
    this.#requireEnabled();
    this.#now = time;
  }

  reset(): void {
    for (const restore of this.#restorers ?? []) restore();
    this.#restorers = undefined;
    this.#waiting.clear();
  }

  #requireEnabled(): void {
    if (!this.#restorers)
      throw invalidState('You should enable MockTimers first by calling the .enable function');
  }

  #soonest(): MockTimer | undefined {
    let soonest: MockTimer | undefined;
    for (const timer of this.#waiting) if (!soonest || timer.due < soonest.due) soonest = timer;
    return soonest;
  }

  #timers(): Timers {
    const start = (callback: unknown, delay: number, args: unknown[], interval?: number): MockTimer => {
      const self = (): MockTimer => timer;
      const refresh = (): MockTimer => Object.assign(timer, { due: this.#now + delay });
      const run = (): unknown => (callback as Callback)(...args);
      const timer = {
        due: this.#now + delay,
        interval,
        run,
        ref: self,
        unref: self,
        hasRef: () => true,
        refresh,
      };
      this.#waiting.add(timer);
      return timer;
    };
    const clear = (timer: unknown): void => void this.#waiting.delete(timer as MockTimer);
    return {
      setTimeout: (callback, delay = 0, ...args) => start(callback, delay, args),
      setInterval: (callback, delay = 0, ...args) => start(callback, delay, args, delay),
      setImmediate: (callback, ...args) => start(callback, -1, args),
      ...{ clearTimeout: clear, clearInterval: clear, clearImmediate: clear },
    };
  }

  #date(): DateConstructor {
    const now = (): number => this.#now;
    return new Proxy(Date, {
      apply: () => String(new Date(now())),
      construct: (Real, args, newTarget) =>
        Reflect.construct(Real, args.length > 0 ? args : [now()], newTarget),
      get: (Real, key) => (key === 'now' ? now : Reflect.get(Real, key)),
    });
  }
}

const invalidState = (message: string): Error =>
  codedError(Error, 'ERR_INVALID_STATE', `Invalid state: ${message}`);
