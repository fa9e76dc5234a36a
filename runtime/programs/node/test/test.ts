import type { Timers } from '../builtins/timers.ts';
import type { Place } from '../process/stack-traces.ts';
import type { Callback } from '../program.ts';
import type { TestEvent } from './events.ts';
import type { Failure } from './failure.ts';
import { elapsedSince } from './report.ts';

export interface TestOptions {
  skip?: boolean | string;
  todo?: boolean | string;
  only?: boolean;
  expectFailure?: unknown;
  timeout?: number;
  concurrency?: boolean | number;
  plan?: number;
  signal?: AbortSignal;
}

export type HookName = 'before' | 'after' | 'beforeEach' | 'afterEach';

export interface Hook {
  fn: Callback;
  timeout?: number;
}

/** What all the tests of one file share. */
export interface Harness {
  /** The real ones, whatever a test mocks. */
  timers: Timers;
  /** The reason to skip a test that the command line leaves out. */
  filter(test: Test): string | undefined;
  contextOf(test: Test): object;
  emit(event: TestEvent): void;
  describe(failure: Failure): NonNullable<Extract<TestEvent, { duration: number }>['failure']>;
  /** Calls a test's own code, noting that what it declares meanwhile belongs to that test. */
  within<Result>(test: Test, call: () => Result): Result;
  /** Tests whose code is under way, in the order they started. */
  active: Set<Test>;
}

export interface Definition extends TestOptions {
  kind: 'root' | 'suite' | 'test';
  name: string;
  fn?: Callback;
  place?: Place;
}

const UNFINISHED = 'test did not finish before its parent and was cancelled';

/** A test, a suite, or the file that holds them. Children run in order, and are reported in order. */
export class Test {
  readonly definition: Definition;
  readonly parent?: Test;
  readonly children: Test[] = [];
  readonly hooks: Record<HookName, Hook[]> = { before: [], after: [], beforeEach: [], afterEach: [] };
  readonly diagnostics: string[] = [];
  /** Run when the test is over, before its result is known. */
  readonly cleanups: (() => void)[] = [];
  readonly controller = new AbortController();
  readonly finished: Promise<void>;
  state: 'waiting' | 'running' | 'done' = 'waiting';
  failure?: Failure;
  skip?: string | true;
  todo?: string | true;
  /** Whether only children marked `only` may run. */
  runOnly: boolean;
  plan?: { expected: number; actual: number; wait?: boolean | number; met?(): void };
  readonly #harness: Harness;
  readonly #nesting: number;
  readonly #timeout: number;
  readonly #concurrency: number;
  #finish = (): void => {};
  #interrupt = (): void => {};
  /** A suite's body, or the `before` hooks: what its children have to wait for. */
  #preparing: Promise<unknown> = Promise.resolve();
  #accepting = false;
  #next = 0;
  #running = 0;
  #reported = 0;
  #announced = false;
  #duration = 0;

  constructor(definition: Definition, harness: Harness, parent?: Test) {
    const { concurrency, skip, todo, plan } = definition;
    this.definition = definition;
    this.parent = parent;
    this.#harness = harness;
    this.#nesting = parent ? parent.#nesting + 1 : -1;
    this.#timeout = definition.timeout ?? (parent ? parent.#timeout : Infinity);
    this.#concurrency =
      concurrency === true ? Infinity : Number(concurrency ?? (parent ? parent.#concurrency : 1)) || 1;
    this.skip = skip || harness.filter(this);
    this.runOnly = definition.kind !== 'test';
    this.todo = todo || undefined;
    if (plan !== undefined) this.plan = { expected: plan, actual: 0 };
    this.finished = new Promise((resolve) => (this.#finish = resolve));
    if (!parent) [this.state, this.#accepting] = ['running', true];
  }

  get lineage(): Test[] {
    return this.parent ? [...this.parent.lineage, this] : [];
  }

  add(definition: Definition): Test {
    const child = new Test(definition, this.#harness, this);
    this.children.push(child);
    this.countAssertion();
    if (definition.kind === 'suite' && !child.skip) child.#build();
    this.#startChildren();
    return child;
  }

  countAssertion(): void {
    if (this.plan && ++this.plan.actual >= this.plan.expected) this.plan.met?.();
  }

  addHook(name: HookName, hook: Hook): void {
    // Where the code around it is already running, there is no later "before".
    if (name === 'before' && this.state === 'running') {
      this.#preparing = Promise.all([this.#preparing, this.#runHooks([hook], this)]);
    } else this.hooks[name].push(hook);
  }

  fail(type: string, cause: unknown): void {
    this.failure ??= { type, cause };
  }

  /** Fails the test, and stops waiting for its code. */
  abort(type: string, cause: unknown): void {
    if (this.state === 'done') return;
    this.fail(type, cause);
    this.#interrupt();
  }

  /** Ends the test and all below it at once, without running any more of their code. */
  cancel(reason: string): void {
    if (this.state === 'done') return;
    this.#accepting = false;
    this.fail('cancelledByParent', reason);
    for (const child of this.children) child.cancel(reason);
    this.#conclude();
  }

  /** For the file itself, once its tests are over. */
  async runAfterHooks(): Promise<void> {
    await this.#runHooks(this.hooks.after.splice(0), this);
  }

  #build(): void {
    this.#harness.active.add(this);
    const building = this.#call(this.definition.fn, this);
    this.#preparing = Promise.resolve(building)
      .catch((cause: unknown) => this.fail('testCodeFailure', cause))
      .finally(() => this.#harness.active.delete(this));
    if (!(building instanceof Promise)) this.#harness.active.delete(this);
  }

  #startChildren(): void {
    while (this.#accepting && this.#running < this.#concurrency && this.#next < this.children.length) {
      const child = this.children[this.#next++] as Test;
      if (child.state !== 'waiting') continue;
      this.#running++;
      void child.#run(this);
      void child.finished.then(() => {
        this.#running--;
        this.#startChildren();
      });
    }
  }

  async #run(parent: Test): Promise<void> {
    await parent.#preparing;
    await this.#preparing;
    if (this.state !== 'waiting') return;
    const started = performance.now();
    const wrapped = this.definition.kind === 'test' && !this.skip;
    const above = [parent.lineage[0]?.parent ?? parent, ...parent.lineage];
    if (parent.failure?.type === 'hookFailed' && !this.skip) this.failure = parent.failure;
    this.state = 'running';
    if (this.definition.kind === 'test') this.#harness.active.add(this);

    if (wrapped && !this.failure)
      await this.#runHooks(
        above.flatMap(({ hooks }) => hooks.beforeEach),
        this,
      );
    if (!this.failure && !this.skip)
      await this.#limited(this.#timeout, 'testCodeFailure', () => this.#body());
    if (this.state !== 'running') return;
    this.#accepting = false;
    const { expected, actual } = this.plan ?? {};
    if (expected !== actual)
      this.fail('testCodeFailure', `plan expected ${expected} assertions but received ${actual}`);
    if (wrapped)
      await this.#runHooks(
        above.toReversed().flatMap(({ hooks }) => hooks.afterEach),
        this,
      );
    await this.#runHooks(this.hooks.after, this);

    for (const child of this.children) child.cancel(UNFINISHED);
    const failed = this.children.filter((child) => child.failure && !child.todo).length;
    if (failed > 0) this.fail('subtestsFailed', `${failed} subtest${failed > 1 ? 's' : ''} failed`);
    this.#duration = elapsedSince(started);
    this.#conclude();
  }

  async #body(): Promise<void> {
    if (this.definition.kind === 'suite') await this.#runHooks(this.hooks.before, this);
    this.#accepting = !this.failure;
    if (this.definition.kind === 'test') return this.#testBody();
    this.#startChildren();
    if (this.#accepting) for (const child of this.children) await child.finished;
  }

  async #testBody(): Promise<void> {
    const { fn, expectFailure } = this.definition;
    try {
      await this.#call(fn, this);
    } catch (error) {
      if (expectFailure) return;
      throw error;
    }
    if (expectFailure) return this.fail('expectedFailure', 'test was expected to fail but passed');
    for (const child of this.children) await child.finished;
    const { plan } = this;
    if (!plan?.wait || plan.actual >= plan.expected) return;
    await new Promise<void>((resolve) => {
      const timer =
        plan.wait === true ? undefined : this.#harness.timers.setTimeout(resolve, Number(plan.wait));
      plan.met = () => resolve(this.#harness.timers.clearTimeout(timer));
    });
  }

  async #runHooks(hooks: Hook[], subject: Test): Promise<void> {
    const before = this.failure;
    for (const { fn, timeout = Infinity } of hooks) {
      if (this.failure === before) await this.#limited(timeout, 'hookFailed', () => this.#call(fn, subject));
    }
  }

  /** Waits for some of the test's code, but no longer than the timeout, or until the test is aborted. */
  #limited(timeout: number, failureType: string, start: () => unknown): Promise<void> {
    const { timers } = this.#harness;
    const { signal } = this.definition;
    const outer = this.#interrupt;
    return new Promise((resolve) => {
      const onTimeout = (): void => this.abort('testTimeoutFailure', `test timed out after ${timeout}ms`);
      const onAbort = (): void => this.abort('testAborted', signal?.reason);
      const timer = timeout < Infinity ? timers.setTimeout(onTimeout, timeout).unref() : undefined;
      const end = (): void => {
        timers.clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        if (this.#interrupt === end) this.#interrupt = outer;
        resolve();
      };
      this.#interrupt = end;
      if (signal?.aborted) return onAbort();
      signal?.addEventListener('abort', onAbort);
      Promise.resolve(start()).then(end, (cause: unknown) => {
        if (this.state !== 'done') this.fail(failureType, cause);
        end();
      });
    });
  }

  /** A function that takes a second parameter says through it when it is done. Never throws; it rejects. */
  #call(fn: Callback | undefined, subject: Test): unknown {
    const context = this.#harness.contextOf(subject);
    const call = (...args: unknown[]): unknown =>
      this.#harness.within(subject, () => fn?.call(context, context, ...args));
    if (!fn || fn.length < 2) {
      try {
        return call();
      } catch (error) {
        return Promise.reject(error);
      }
    }
    return new Promise<void>((resolve, reject) => {
      const result = call((error: unknown) => (error ? reject(error) : resolve()));
      if (result instanceof Promise)
        subject.abort('callbackAndPromisePresent', 'passed a callback but also returned a Promise');
    });
  }

  #conclude(): void {
    if (this.state === 'done') return;
    this.state = 'done';
    this.#harness.active.delete(this);
    for (const cleanup of this.cleanups) cleanup();
    this.controller.abort();
    this.#finish();
    const root = this.lineage[0]?.parent;
    if (root) root.#reportChildren();
  }

  /** Reports as far as the first child that has not ended. */
  #reportChildren(): void {
    for (let child = this.children[this.#reported]; child; child = this.children[++this.#reported]) {
      child.#reportChildren();
      if (child.state !== 'done') return;
      child.#report(this.#reported + 1);
    }
  }

  #announce(): void {
    if (this.#announced || !this.parent) return;
    this.#announced = true;
    this.parent.#announce();
    this.#harness.emit({ type: 'test:start', name: this.definition.name, nesting: this.#nesting });
  }

  #report(testNumber: number): void {
    const { emit, describe } = this.#harness;
    const { name, kind, place } = this.definition;
    const nesting = this.#nesting;
    this.#announce();
    if (this.children.length > 0)
      emit({ type: 'test:plan', nesting: nesting + 1, count: this.children.length });
    emit({
      type: this.failure ? 'test:fail' : 'test:pass',
      ...{
        name,
        nesting,
        testNumber,
        duration: this.#duration,
        suite: kind === 'suite',
        skip: this.skip,
        todo: this.todo,
      },
      location: place && `${place.file}:${place.line}:${place.column}`,
      failure: this.failure && describe(this.failure),
    });
    for (const message of this.diagnostics) emit({ type: 'test:diagnostic', nesting, message });
  }
}
