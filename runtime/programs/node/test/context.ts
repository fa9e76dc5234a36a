import type { Timers } from '../builtins/timers.ts';
import { named, requireFunction } from '../errors.ts';
import type { Callback, Program } from '../program.ts';
import type { TestExtras } from './extras.ts';
import { MockTracker } from './mock.ts';
import type { HookName, Test, TestOptions } from './test.ts';

export const HOOKS: HookName[] = ['before', 'after', 'beforeEach', 'afterEach'];
const ASSERTIONS = `ok fail equal notEqual strictEqual notStrictEqual deepEqual notDeepEqual deepStrictEqual
  notDeepStrictEqual throws doesNotThrow rejects doesNotReject match doesNotMatch ifError partialDeepStrictEqual`.split(
  /\s+/,
);

/** What a context needs of its file. */
export interface Declarer {
  /** Those that the file has registered, besides `assert`'s. */
  assertions: Map<string, Callback>;
  subtest(parent: Test, args: unknown[]): Promise<void>;
}

export function addHook(test: Test, name: HookName, fn: unknown, options?: TestOptions): void {
  requireFunction('fn', fn);
  test.addHook(name, { fn, timeout: options?.timeout });
}

/** The `t` that a test is given. */
export class TestContext {
  readonly #test: Test;
  readonly #file: Declarer;
  readonly #program: Program;
  #mock?: MockTracker;
  #assert?: object;

  constructor(test: Test, file: Declarer, program: Program) {
    this.#test = test;
    this.#file = file;
    this.#program = program;
  }

  get name(): string {
    return this.#test.definition.name;
  }

  get fullName(): string {
    return this.#test.lineage.map((test) => test.definition.name).join(' > ');
  }

  get filePath(): string | undefined {
    return this.#program.process.argv[1];
  }

  get signal(): AbortSignal {
    return this.#test.controller.signal;
  }

  get mock(): MockTracker {
    if (!this.#mock) this.#test.cleanups.push(() => this.#mock?.reset());
    return (this.#mock ??= new MockTracker(this.#program));
  }

  /** `assert`'s functions, counted against the plan. */
  get assert(): object {
    if (this.#assert) return this.#assert;
    const assert = this.#program.builtin<Record<string, Callback>>('assert');
    const counted =
      (assertion: Callback): Callback =>
      (...args) => {
        this.#test.countAssertion();
        return assertion.apply(this, args);
      };
    const extras = (): TestExtras => this.#program.builtin('internal/test-extras');
    const all = {
      ...Object.fromEntries(ASSERTIONS.map((name) => [name, assert[name]])),
      snapshot: (value: unknown, options?: object) => extras().snapshot(this.fullName, value, options),
      fileSnapshot: (value: unknown, file: string, options?: object) =>
        extras().fileSnapshot(value, file, options),
      ...Object.fromEntries(this.#file.assertions),
    };
    return (this.#assert = Object.fromEntries(
      Object.entries(all).map(([name, assertion]) => [name, counted(assertion as Callback)]),
    ));
  }

  get passed(): boolean {
    return !this.#test.failure;
  }

  get error(): unknown {
    return this.#test.failure?.cause ?? null;
  }

  /** Calls `condition` until it no longer throws. */
  waitFor(condition: Callback, { interval = 50, timeout = 1000 } = {}): Promise<unknown> {
    requireFunction('condition', condition);
    const timers = this.#program.builtin<Timers>('internal/timers');
    let cause: unknown;
    let isOver = false;
    return new Promise((resolve, reject) => {
      const limit = timers.setTimeout(() => {
        isOver = true;
        reject(new Error('waitFor() timed out', cause === undefined ? {} : { cause }));
      }, timeout);
      async function poll(): Promise<void> {
        try {
          if (!isOver) resolve(await condition());
          timers.clearTimeout(limit);
        } catch (error) {
          cause = error;
          timers.setTimeout(poll, interval);
        }
      }
      void poll();
    });
  }

  plan(expected: number, { wait }: { wait?: boolean | number } = {}): void {
    if (this.#test.plan) throw new Error('cannot set plan more than once');
    this.#test.plan = { expected, actual: 0, wait };
  }

  diagnostic(message: unknown): void {
    this.#test.diagnostics.push(String(message));
  }

  skip(reason?: string): void {
    this.#test.skip = reason || true;
  }

  todo(reason?: string): void {
    this.#test.todo = reason || true;
  }

  runOnly(only: unknown): void {
    this.#test.runOnly = Boolean(only);
  }

  test(...args: unknown[]): Promise<void> {
    return this.#file.subtest(this.#test, args);
  }

  static {
    for (const name of HOOKS) {
      Reflect.set(this.prototype, name, function (this: TestContext, fn: unknown, options?: TestOptions) {
        addHook(this.#test, name, fn, options);
      });
    }
  }
}

named({ TestContext });
