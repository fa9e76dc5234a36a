import { path } from '../builtins/path.ts';
import { type AnyFunction, type Context, type Exports, NEEDS_THREADS, Refusal } from './context.ts';
import type { Config } from './config.ts';
import { type Lifecycle, type Rules, type Running, Skipped } from './execute.ts';
import { Modules } from './modules.ts';
import type { PrettyFormat, Snapshots } from './snapshots.ts';

interface FileSetting {
  file: string;
  config: Config;
  /** describe, test and the hooks. */
  declarations: Exports;
  snapshots: Snapshots;
  rules: Rules;
}

/** Vitest's API, set up for one test file. */
interface FileApi extends Lifecycle {
  modules: Modules;
  globals: Exports;
  /** Undoes the file's spies, stubs and fake timers. */
  tearDown(): void;
}

/** What the stand-in takes from the project's own Vitest. */
export interface Vitest {
  pretty: PrettyFormat;
  forFile(setting: FileSetting): FileApi;
}

interface ExpectState {
  assertionCalls: number;
  expectedAssertionsNumber: number | null;
  isExpectingAssertions: boolean;
}

interface Library extends Exports {
  vi: Record<string, AnyFunction>;
  createExpect(task: object): Record<'extend' | 'setState', AnyFunction> & { getState(): ExpectState };
}

const TIMERS = [
  'setTimeout',
  'clearTimeout',
  'setImmediate',
  'clearImmediate',
  'setInterval',
  'clearInterval',
  'Date',
  'performance',
  'hrtime',
];

/** Names what is missing when it is used, where `undefined` would only puzzle. */
function complete(api: Exports): Exports {
  return new Proxy(api, {
    get(target, key) {
      if (key in target || typeof key === 'symbol' || /^(then|__esModule|default|toJSON)$/.test(key))
        return Reflect.get(target, key);
      throw new Error(`vitest.${key} ${NEEDS_THREADS}`);
    },
  });
}

/** Every function becomes a spy, which with `keeps` still does what it did. */
function automock(
  library: Library,
  value: unknown,
  keeps: boolean,
  made = new Map<unknown, unknown>(),
): unknown {
  if (Array.isArray(value)) return keeps ? value : [];
  if (Object(value) !== value || made.has(value)) return made.get(value) ?? value;
  const copy = (typeof value === 'function' ? library.vi.fn?.(keeps ? value : undefined) : {}) as Exports;
  made.set(value, copy);
  const source = value as Exports;
  for (const key of Object.keys(source))
    if (!(key in copy)) copy[key] = automock(library, source[key], keeps, made);
  const [methods, holder] = (
    typeof value === 'function' ? [source.prototype, copy.prototype] : [Object.getPrototypeOf(value), copy]
  ) as Exports[];
  for (const [key, { value: method }] of Object.entries(
    methods && methods !== Object.prototype ? Object.getOwnPropertyDescriptors(methods) : {},
  )) {
    if (holder && key !== 'constructor' && typeof method === 'function')
      holder[key] = automock(library, method, keeps, made);
  }
  return copy;
}

function forFile(
  context: Context,
  library: Library,
  { file, config, declarations, snapshots, rules }: FileSetting,
): FileApi {
  // `expect.soft` and unawaited assertions report to the test's task.
  const task = {
    type: 'test',
    name: '',
    file: { name: path.relative(config.root, file), filepath: file },
    context: {},
    meta: {},
    result: { state: 'run', errors: [] as unknown[] },
    promises: [] as Promise<unknown>[],
    onFinished: [] as AnyFunction[],
  };
  const expect = Object.assign(library.createExpect(task), {
    addSnapshotSerializer: (serializer: unknown) => snapshots.serializers.unshift(serializer),
  });
  let running: Running | undefined;
  const onTestFinished = (cleanup: AnyFunction): unknown => running?.cleanups.unshift(cleanup);
  const onTestFailed = (handler: AnyFunction): unknown => running?.onFailed.push(handler);
  const apiFor = (from: string): Exports => {
    const { assert, expectTypeOf, assertType, chai } = library;
    const vi = viFor(from);
    return {
      ...declarations,
      expect,
      vi,
      vitest: vi,
      assert,
      expectTypeOf,
      assertType,
      chai,
      onTestFinished,
      onTestFailed,
    };
  };
  const modules: Modules = new Modules(context, {
    rename: config.rename,
    supplied: (specifier, from) => specifier === 'vitest' && complete({ ...apiFor(from), __esModule: true }),
    scope: (from) => (config.globals ? { vi: viFor(from) } : {}),
  });

  function viFor(from: string): Exports {
    const idOf = (specifier: string): string => modules.resolve(specifier, from);
    const importActual = (specifier: string): Promise<unknown> =>
      modules.importActual(idOf(specifier), `${from}?`);
    async function standIn(specifier: string, keeps: boolean): Promise<unknown> {
      const manual = keeps ? undefined : modules.manualMock(idOf(specifier), config.root);
      return manual ? importActual(manual) : automock(library, await importActual(specifier), keeps);
    }
    function mock(specifier: string, how?: AnyFunction | { spy?: boolean }): void {
      modules.mock(
        idOf(specifier),
        typeof how === 'function'
          ? () => how(() => importActual(specifier))
          : () => standIn(specifier, !!how?.spy),
      );
    }
    const unmock = (specifier: string): void => modules.mock(idOf(specifier), undefined);
    return {
      ...library.vi,
      ...{ mock, doMock: mock, unmock, doUnmock: unmock, importActual },
      importMock: (specifier: string) => standIn(specifier, false),
      mockObject: (value: unknown) => automock(library, value, false),
      resetModules: () => modules.reset(),
      setConfig: ({ testTimeout = rules.timeout }) => (rules.timeout = testTimeout),
    };
  }

  expect.extend(snapshots.matchers(() => running?.names ?? []));
  return {
    modules,
    globals: config.globals ? apiFor(file) : {},
    beforeTest(started) {
      running = started;
      Object.assign(task, {
        name: started.names.at(-1),
        result: { state: 'run', errors: [] },
        promises: [],
        onFinished: [],
      });
      expect.setState({
        assertionCalls: 0,
        isExpectingAssertions: false,
        expectedAssertionsNumber: null,
        currentTestName: started.names.join(' > '),
      });
      for (const method of config.beforeEach) library.vi[method]?.();
      function skip(condition: unknown = true): void {
        if (condition) throw new Skipped();
      }
      return { task, expect, skip, onTestFinished, onTestFailed };
    },
    async afterTest() {
      const unawaited = (await Promise.allSettled(task.promises)).flatMap((outcome) =>
        outcome.status === 'rejected' ? [outcome.reason] : [],
      );
      const { assertionCalls, expectedAssertionsNumber: wanted, isExpectingAssertions } = expect.getState();
      const miscounted =
        wanted === null ? isExpectingAssertions && assertionCalls === 0 : wanted !== assertionCalls;
      return [
        ...task.result.errors,
        ...unawaited,
        ...(miscounted
          ? [
              new Error(
                `expected number of assertions to be ${wanted ?? 'at least 1'}, but got ${assertionCalls}`,
              ),
            ]
          : []),
      ];
    },
    tearDown() {
      for (const method of ['useRealTimers', 'restoreAllMocks', 'unstubAllGlobals', 'unstubAllEnvs'])
        library.vi[method]?.();
    },
  };
}

/** A package of its own up to Vitest 4, and since then a chunk of Vitest with short export names. */
async function loadPrettyFormat({ fs, loader }: Context, manifest: string): Promise<PrettyFormat> {
  if ('@vitest/pretty-format' in JSON.parse(fs.readFileSync(manifest, 'utf8')).dependencies)
    return (await loader.import('@vitest/pretty-format', manifest)) as PrettyFormat;
  const chunks = path.join(path.dirname(manifest), 'dist/chunks');
  for (const name of fs.readdirSync(chunks).filter((one) => one.endsWith('.js'))) {
    const [, format, plugins] =
      /^export \{.* format as (\w+),.* plugins as (\w+)/m.exec(
        fs.readFileSync(path.join(chunks, name), 'utf8'),
      ) ?? [];
    const chunk = format && plugins && ((await loader.import(path.join(chunks, name), manifest)) as Exports);
    if (chunk) return { format: chunk[format], plugins: chunk[plugins] } as PrettyFormat;
  }
  throw new Refusal(`This version ${NEEDS_THREADS}`);
}

export async function loadVitest(context: Context, manifest: string): Promise<Vitest> {
  const config = {
    fakeTimers: { loopLimit: 10_000, shouldClearNativeTimers: true, toFake: TIMERS },
    expect: {},
    snapshotOptions: {},
  };
  // What `expect` and `vi` ask of the worker that the real Vitest would have started.
  Object.assign(globalThis, {
    __vitest_worker__: {
      config,
      metaEnv: context.process.env,
      providedContext: {},
      ctx: {},
      environment: { name: 'node' },
      filepath: '',
    },
  });
  const library = (await context.loader.import('vitest', manifest)) as Library;
  return {
    pretty: await loadPrettyFormat(context, manifest),
    forFile: (setting) => forFile(context, library, setting),
  };
}
