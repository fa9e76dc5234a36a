import type { AnyFunction, Context, Exports } from './context.ts';
import type { Marks, Suite, Test } from './declare.ts';

export interface Result {
  /** The suites that hold it, then its own name. */
  names: string[];
  status: 'passed' | 'failed' | 'skipped' | 'todo';
  errors: unknown[];
}

export interface Running {
  names: string[];
  /** Run after the test's hooks, last first. */
  cleanups: AnyFunction[];
  onFailed: AnyFunction[];
  /** Fails the step under way, for an error that nothing caught. */
  interrupt?(error: unknown): void;
}

/** What `expect` and `vi` need done around one test. */
export interface Lifecycle {
  /** Returns the argument that Vitest gives tests and hooks. */
  beforeTest(running: Running): Exports | undefined;
  /** Returns the errors that `expect` has kept, such as a wrong count of assertions. */
  afterTest(): Promise<unknown[]>;
}

export interface Rules {
  timeout: number;
  retry: number;
  namePattern?: RegExp;
}

/** Thrown by `context.skip()`. */
export class Skipped extends Error {}

const isSuite = (node: Test | Suite): node is Suite => 'children' in node;
const hasOnly = (node: Test | Suite): boolean =>
  !!node.only || (isSuite(node) && node.children.some(hasOnly));

/** Runs the tests of one file, one after another. */
export class Execution {
  readonly results: Result[] = [];
  running: Running = { names: [], cleanups: [], onFailed: [] };
  readonly #context: Context;
  readonly #lifecycle: Lifecycle;
  readonly #rules: Rules;

  constructor(context: Context, lifecycle: Lifecycle, rules: Rules) {
    this.#context = context;
    this.#lifecycle = lifecycle;
    this.#rules = rules;
  }

  /** Returns the errors of `afterAll` hooks, which belong to no test. */
  async run(root: Suite): Promise<unknown[]> {
    this.#choose(root, [], hasOnly(root), {});
    return this.#runSuite([root], []);
  }

  /** Marks as skipped whatever `only`, `skip` or the name pattern leaves out. */
  #choose(suite: Suite, names: string[], narrowed: boolean, inherited: Marks): void {
    for (const child of suite.children) {
      const path = [...names, child.name];
      child.skip ||= inherited.skip || (narrowed && !hasOnly(child));
      child.todo ||= inherited.todo;
      child.timeout ??= inherited.timeout;
      if (isSuite(child)) this.#choose(child, path, child.children.some(hasOnly), child);
      else child.skip ||= this.#rules.namePattern?.test(path.join(' ')) === false;
    }
    suite.skip = suite.children.every((child) => child.skip || child.todo);
  }

  #call(
    body: AnyFunction,
    argument: unknown,
    kind: 'Test' | 'Hook',
    timeout = this.#rules.timeout,
  ): Promise<unknown> {
    const { timers } = this.#context;
    let timer: NodeJS.Timeout | undefined;
    return new Promise((resolve, reject) => {
      const late = new Error(
        `${kind} timed out in ${timeout}ms. Pass a longer timeout as its last argument, if it needs one.`,
      );
      if (timeout > 0 && timeout < 2 ** 31) timer = timers.setTimeout(() => reject(late), timeout);
      this.running.interrupt = reject;
      Promise.resolve(body(argument)).then(resolve, reject);
    }).finally(() => {
      timers.clearTimeout(timer);
      this.running.interrupt = undefined;
    });
  }

  /** A function that a `before` hook returns is its cleanup, and `after` hooks run last first. */
  async #runHooks(
    suites: Suite[],
    kind: keyof Suite['hooks'],
    argument: unknown,
    cleanups: AnyFunction[],
  ): Promise<unknown[]> {
    const isAfter = kind.startsWith('after');
    const hooks = (isAfter ? suites.toReversed() : suites).flatMap((suite) =>
      isAfter ? suite.hooks[kind].toReversed() : suite.hooks[kind],
    );
    const errors: unknown[] = [];
    for (const { body, timeout } of isAfter
      ? [...hooks, ...cleanups.toReversed().map((cleanup) => ({ body: cleanup, timeout: undefined }))]
      : hooks) {
      try {
        const result = await this.#call(body, argument, 'Hook', timeout);
        if (!isAfter && typeof result === 'function') cleanups.push(result as AnyFunction);
      } catch (error) {
        errors.push(error);
        if (!isAfter) break;
      }
    }
    return errors;
  }

  async #runSuite(suites: Suite[], setUpErrors: unknown[]): Promise<unknown[]> {
    const suite = suites.at(-1) as Suite;
    const cleanups: AnyFunction[] = [];
    const active = !suite.skip && setUpErrors.length === 0;
    const errors = active ? await this.#runHooks([suite], 'beforeAll', undefined, cleanups) : setUpErrors;
    // A suite that could not be set up fails, and its tests are skipped.
    const stray = active ? [...errors] : [];
    for (const child of suite.children) {
      const names = [...suites.slice(1), child].map(({ name }) => name);
      if (isSuite(child)) stray.push(...(await this.#runSuite([...suites, child], errors)));
      else if (child.skip || child.todo || errors.length > 0)
        this.results.push({ names, status: child.todo && !child.skip ? 'todo' : 'skipped', errors: [] });
      else this.results.push(await this.#runTest(suites, child, names, child.retry ?? this.#rules.retry));
    }
    return active ? [...stray, ...(await this.#runHooks([suite], 'afterAll', undefined, cleanups))] : stray;
  }

  async #runTest(suites: Suite[], test: Test, names: string[], retries: number): Promise<Result> {
    const running: Running = (this.running = { names, cleanups: [], onFailed: [] });
    const argument = this.#lifecycle.beforeTest(running);
    const errors = await this.#runHooks(suites, 'beforeEach', argument, running.cleanups);
    if (errors.length === 0 && test.body) {
      const failures = await this.#call(test.body, argument, 'Test', test.timeout).then(
        () => this.#lifecycle.afterTest(),
        (error: unknown) => [error],
      );
      errors.push(
        ...(!test.fails
          ? failures
          : failures.length > 0
            ? []
            : [new Error('The test was expected to fail, but passed.')]),
      );
    }
    errors.push(...(await this.#runHooks(suites, 'afterEach', argument, running.cleanups)));
    if (errors.some((error) => error instanceof Skipped)) return { names, status: 'skipped', errors: [] };
    if (errors.length === 0) return { names, status: 'passed', errors };
    errors.push(...(await this.#runHooks([], 'afterEach', argument, running.onFailed)));
    return retries > 0
      ? this.#runTest(suites, test, names, retries - 1)
      : { names, status: 'failed', errors };
  }
}
