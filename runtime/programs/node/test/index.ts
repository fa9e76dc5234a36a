/** `node:test`. */
import { encode } from '../../../kernel/bytes.ts';
import { inspect } from '../builtins/inspect.ts';
import { path } from '../builtins/path.ts';
import type { Timers } from '../builtins/timers.ts';
import { fileURLToPath } from '../builtins/url.ts';
import { lacking } from '../errors.ts';
import { placeOf, type Place } from '../process/stack-traces.ts';
import type { Callback, Program } from '../program.ts';
import { addHook, HOOKS, TestContext, type Declarer } from './context.ts';
import type { TestExtras } from './extras.ts';
import type { TestEvent } from './events.ts';
import { describeFailure } from './failure.ts';
import { MockTracker } from './mock.ts';
import { Report } from './report.ts';
import { Test, type Definition, type Harness, type TestOptions } from './test.ts';

const NEVER_SETTLED = 'Promise resolution is still pending but the event loop has already resolved';
const NEEDS_FLAG = "'only' and 'runOnly' require the --test-only command-line option.";

export function createTestModule(program: Program): object {
  const assertions: Declarer['assertions'] = new Map();
  let file: TestFile | undefined;
  const current = (): TestFile => (file ??= new TestFile(program, assertions));
  const extras = (): TestExtras => program.builtin('internal/test-extras');

  function declarer(kind: 'test' | 'suite'): Callback {
    const marked =
      (mark?: TestOptions): Callback =>
      (...args) =>
        current().declare({ ...definitionOf(kind, args), ...mark });
    return Object.assign(marked(), {
      skip: marked({ skip: true }),
      todo: marked({ todo: true }),
      only: marked({ only: true }),
      expectFailure: marked({ expectFailure: true }),
    });
  }

  const test = declarer('test');
  const suite = declarer('suite');
  const hooks = HOOKS.map((name) => [
    name,
    (fn: unknown, options?: TestOptions) => addHook(current().parentAt(here()), name, fn, options),
  ]);
  const mock = new MockTracker(program);
  return Object.assign(test, Object.fromEntries(hooks), lacking('test', 'run'), {
    test,
    it: test,
    suite,
    describe: suite,
    mock,
    assert: { register: (name: string, assertion: Callback) => void assertions.set(name, assertion) },
    snapshot: {
      setDefaultSnapshotSerializers: (serializers: never) =>
        extras().setDefaultSnapshotSerializers(serializers),
      setResolveSnapshotPath: (resolve: never) => extras().setResolveSnapshotPath(resolve),
    },
  });
}

const here = (): Place | undefined => placeIn(new Error());

function encloses({ definition: { place: start, fn } }: Test, place?: Place): boolean {
  if (!start || place?.file !== start.file) return false;
  return place.line >= start.line && place.line < start.line + String(fn).split('\n').length;
}

function placeIn(error: unknown): Place | undefined {
  const place = placeOf(Object(error).stack);
  return place?.file.startsWith('file:') ? { ...place, file: fileURLToPath(place.file) } : place;
}

function definitionOf(kind: 'test' | 'suite', args: unknown[]): Definition {
  const fn = args.find((arg) => typeof arg === 'function') as Callback | undefined;
  const options = args.find((arg) => typeof arg === 'object') as TestOptions | undefined;
  const name = (typeof args[0] === 'string' && args[0]) || fn?.name || '<anonymous>';
  return { ...options, kind, name, fn, place: here() };
}

/** The tests of one process, and its hooks into that process's life. */
class TestFile implements Harness {
  readonly timers: Timers;
  readonly active = new Set<Test>();
  readonly emit: (event: TestEvent) => void;
  readonly #program: Program;
  readonly #root: Test;
  readonly #contexts = new WeakMap<Test, object>();
  readonly #report?: Report;
  readonly #lateErrors: string[] = [];
  readonly #declarer: Declarer;
  #calling?: Test;
  #unsent: TestEvent[] = [];

  constructor(program: Program, assertions: Declarer['assertions']) {
    this.#declarer = {
      assertions,
      subtest: (parent, args) => this.declare(definitionOf('test', args), parent),
    };
    const { process, kernel, job, options, cwd } = program;
    this.#program = program;
    this.timers = program.builtin<Timers>('internal/timers');
    if (job.messages !== 'test-events') {
      const print = (stream: 'stdout' | 'stderr', text: string): void => kernel.output(stream, encode(text));
      const terminal = job.terminal !== undefined;
      this.#report = new Report({
        flags: options.flags,
        cwd,
        env: process.env,
        terminal,
        files: kernel.files,
        print,
      });
    }
    this.emit = (event) => {
      if (this.#report) return this.#report.add(event);
      if (this.#unsent.push(event) === 1) program.loop.defer(() => this.#send());
    };
    this.#root = new Test({ kind: 'root', name: '<root>' }, this);
    process.on('uncaughtException', (error) => this.#onStray('uncaughtException', error));
    process.on('unhandledRejection', (error) => this.#onStray('unhandledRejection', error));
    process.on('beforeExit', () => this.#onIdle());
    process.on('exit', () => this.#onExit());
  }

  declare(definition: Definition, parent = this.parentAt(definition.place)): Promise<void> {
    const late = parent.state === 'done';
    const test = (late ? this.#root : parent).add(late ? { ...definition, fn: undefined } : definition);
    if (late) test.fail('parentAlreadyFinished', 'test could not be started because its parent finished');
    if (
      (definition.only || (parent.definition.kind === 'test' && parent.runOnly)) &&
      !this.#program.options.flags['test-only']
    )
      test.diagnostics.push(NEEDS_FLAG);
    if (test.parent === this.#root) void test.finished.then(() => this.#afterTopLevel());
    return parent.definition.kind === 'suite' ? Promise.resolve() : test.finished;
  }

  /**
   * Whose child a test declared at this place is. Node follows the chain of awaits to know. A browser cannot, so
   * after an await we go by whose function the place lies in.
   */
  parentAt(place?: Place): Test {
    if (this.#calling) return this.#calling;
    return [...this.active].findLast((test) => encloses(test, place)) ?? this.#root;
  }

  within<Result>(test: Test, call: () => Result): Result {
    const outer = this.#calling;
    this.#calling = test;
    try {
      return call();
    } finally {
      this.#calling = outer;
    }
  }

  filter(test: Test): string | undefined {
    const { flags } = this.#program.options;
    const { parent, definition, lineage } = test;
    if (!parent) return undefined;
    if (flags['test-only'] && !(definition.only ?? !parent.runOnly)) return "'only' option not set";
    const names = lineage.map((each) => each.definition.name);
    const matches = (pattern: string): boolean => {
      const [, source = pattern, modifiers] = /^\/(.*)\/([a-z]*)$/s.exec(pattern) ?? [];
      return [...names, names.join(' ')].some((name) => new RegExp(source, modifiers).test(name));
    };
    const unwanted = flags['test-name-pattern']?.some(matches) === false && definition.kind === 'test';
    return unwanted || flags['test-skip-pattern']?.some(matches)
      ? 'test name does not match pattern'
      : undefined;
  }

  describe = (failure: Parameters<Harness['describe']>[0]): ReturnType<Harness['describe']> =>
    describeFailure(failure, false);

  contextOf(test: Test): object {
    const context = this.#contexts.get(test) ?? new TestContext(test, this.#declarer, this.#program);
    this.#contexts.set(test, context);
    return context;
  }

  /** In batches: a message for each result would take longer than most tests do. */
  #send(): void {
    if (this.#unsent.length === 0) return;
    this.#program.kernel.output('message', encode(JSON.stringify(this.#unsent)));
    this.#unsent = [];
  }

  /** An error that nothing caught belongs to the test in whose function it was made, or else to the one running. */
  #onStray(type: string, error: unknown): void {
    const place = placeIn(error);
    const below = (test: Test): Test[] => test.children.flatMap((child) => [child, ...below(child)]);
    const started = below(this.#root).filter(({ state }) => state !== 'waiting');
    const owners = started.filter((test) => test.definition.kind === 'test' && encloses(test, place));
    const isRunning = (test: Test): boolean => test.state === 'running';
    const test = owners.findLast(isRunning) ?? owners.at(-1) ?? started.findLast(isRunning);
    if (test && isRunning(test)) return test.abort(type, error);
    if (started.length === 0) throw error;

    const { name, place: start } = test?.definition ?? {};
    const where = start && `${path.relative(this.#program.cwd, start.file)}:${start.line}:${start.column}`;
    const outcome = test ? 'and would have caused the test to fail, but instead' : 'which';
    this.#lateErrors.push(
      `Error: ${test ? `Test "${name}" at ${where}` : 'A resource'} generated asynchronous activity after the test ended. ` +
        `This activity created the error "${error instanceof Error ? error : inspect(error)}" ${outcome} triggered an ${type} event.`,
    );
  }

  /** The file's `after` hooks run when its last test ends, since they often close what keeps it alive. */
  async #afterTopLevel(): Promise<void> {
    const allDone = (): boolean => this.#root.children.at(-1)?.state === 'done';
    if (!allDone()) return;
    await new Promise((resolve) => this.timers.setImmediate(resolve));
    if (!allDone()) return;
    await this.#root.runAfterHooks();
    if (this.#program.options.flags['test-force-exit']) this.#program.loop.defer(() => this.#program.exit());
  }

  #onIdle(): void {
    for (const test of this.#root.children) test.cancel(NEVER_SETTLED);
    void this.#root.runAfterHooks();
  }

  #onExit(): void {
    const { failure, children } = this.#root;
    if (failure && !children.some((test) => test.failure === failure)) {
      const name = this.#program.process.argv[1] ?? '<root>';
      this.emit({ type: 'test:start', name, nesting: 0 });
      this.emit({
        type: 'test:fail',
        name,
        nesting: 0,
        testNumber: 0,
        duration: 0,
        failure: this.describe(failure),
      });
    }
    for (const message of this.#lateErrors) this.emit({ type: 'test:diagnostic', nesting: 0, message });
    this.#send();
    this.#report?.finish();
    const failed =
      failure || this.#lateErrors.length > 0 || children.some((test) => test.failure && !test.todo);
    if (failed) this.#program.process.exitCode = 1;
  }
}
