import type { AnyFunction, Context, Exports } from './context.ts';
import { complete, type FileApi, type FileSetting, type Flavour } from './flavour.ts';
import { Modules } from './modules.ts';
import type { PrettyFormat } from './snapshots.ts';

type Methods<Name extends string> = Record<Name, AnyFunction>;

const MOCKER_METHODS = [
  'fn',
  'spyOn',
  'replaceProperty',
  'isMockFunction',
  'clearAllMocks',
  'resetAllMocks',
  'restoreAllMocks',
] as const;
const TIMER_METHODS = [
  'advanceTimersByTime',
  'advanceTimersToNextTimer',
  'runAllTimers',
  'runOnlyPendingTimers',
].flatMap((name) => [name, `${name}Async`]);
const CLOCK_METHODS = [
  'runAllTicks',
  'clearAllTimers',
  'getTimerCount',
  'setSystemTime',
  'getRealSystemTime',
  'now',
  'useFakeTimers',
  'useRealTimers',
];

interface Packages {
  expect: Methods<'extend' | 'setState' | 'getState'> & {
    extractExpectedAssertionsErrors(): { error: unknown }[];
  };
  ModuleMocker: new (
    global: object,
  ) => Methods<(typeof MOCKER_METHODS)[number] | 'getMetadata' | 'generateFromMetadata'>;
  ModernFakeTimers: new (options: object) => Methods<string>;
}

function forFile(
  context: Context,
  { expect, ModuleMocker, ModernFakeTimers }: Packages,
  { file, config, declarations, snapshots, rules }: FileSetting,
): FileApi {
  const mocker = new ModuleMocker(globalThis);
  const clock = new ModernFakeTimers({ global: globalThis, config: { fakeTimers: {} } });
  const modules: Modules = new Modules(context, {
    rename: config.rename,
    supplied: (specifier, from) =>
      specifier === '@jest/globals' && { ...declarations, expect, jest: jestFor(from) },
    scope: (from) => ({ jest: jestFor(from) }),
  });

  function automock(id: string, from: string): unknown {
    const restore = modules.reset();
    try {
      return mocker.generateFromMetadata(mocker.getMetadata(modules.requireActual(id, from)));
    } finally {
      restore();
    }
  }

  /** Each file has its own `jest`, since the names given to it are relative. */
  function jestFor(from: string): Exports {
    const idOf = (specifier: string): string => modules.resolve(specifier, from);
    const chained =
      <Args extends unknown[]>(action: (...args: Args) => unknown) =>
      (...args: Args): Exports => {
        action(...args);
        return jest;
      };
    function standIn(id: string): unknown {
      const manual = modules.manualMock(id, config.root);
      return manual ? modules.requireActual(manual, from) : automock(id, from);
    }
    const mock = chained((specifier: string, factory?: AnyFunction) =>
      modules.mock(idOf(specifier), factory ?? (() => standIn(idOf(specifier)))),
    );
    const unmock = chained((specifier: string) => modules.mock(idOf(specifier), undefined));
    const jest: Exports = complete('jest', {
      ...Object.fromEntries(
        MOCKER_METHODS.map((name) => [name, (...args: unknown[]) => mocker[name](...args)]),
      ),
      ...Object.fromEntries(
        [...TIMER_METHODS, ...CLOCK_METHODS].map((name) => [
          name,
          (...args: unknown[]) => clock[name]?.(...args) ?? jest,
        ]),
      ),
      ...{ mock, doMock: mock, unstable_mockModule: mock, unmock, dontMock: unmock },
      mocked: (value: unknown) => value,
      requireActual: (specifier: string) => modules.requireActual(idOf(specifier), from),
      requireMock: (specifier: string) =>
        modules.mocks.has(idOf(specifier)) ? modules.mocked(idOf(specifier)) : standIn(idOf(specifier)),
      createMockFromModule: (specifier: string) => automock(idOf(specifier), from),
      resetModules: chained(() => modules.reset()),
      isolateModules: chained((work: AnyFunction) => {
        const restore = modules.reset();
        try {
          work();
        } finally {
          restore();
        }
      }),
      setTimeout: chained((timeout: number) => (rules.timeout = timeout)),
      retryTimes: chained((times: number) => (rules.retry = times)),
    });
    return jest;
  }

  // A package's stand-in at the top of the project is used without being asked for.
  const rootMocks = `${config.root}/__mocks__`;
  for (const name of context.fs.existsSync(rootMocks) ? context.fs.readdirSync(rootMocks) : []) {
    const id = name.replace(/\.\w+$/, '');
    if (context.fs.existsSync(`${config.root}/node_modules/${id}/package.json`))
      modules.mock(id, () => modules.requireActual(`${rootMocks}/${name}`, file));
  }

  let names: string[] = [];
  expect.extend(snapshots.matchers(() => names));
  Object.assign(expect, {
    addSnapshotSerializer: (serializer: unknown) => snapshots.serializers.unshift(serializer),
  });
  return {
    modules,
    globals: { ...declarations, expect },
    beforeTest(running) {
      names = running.names;
      expect.extractExpectedAssertionsErrors();
      expect.setState({ currentTestName: names.join(' '), testPath: file });
      for (const method of MOCKER_METHODS) if (config.beforeEach.includes(method)) mocker[method]();
      return undefined;
    },
    afterTest: async () => expect.extractExpectedAssertionsErrors().map(({ error }) => error),
    tearDown() {
      clock.useRealTimers?.();
      mocker.restoreAllMocks();
    },
  };
}

export function loadJest(context: Context, manifest: string): Flavour {
  const require = context.requireFrom(manifest);
  const { format, plugins } = require('pretty-format') as PrettyFormat;
  const packages = {
    ...require('jest-mock'),
    ...require('@jest/fake-timers'),
    expect: require('expect').expect ?? require('expect'),
  } as Packages;
  return {
    builtOn: 'expect, jest-mock and fake timers',
    pretty: { format, plugins },
    show: (value) => format(value, { maxDepth: 1, min: true }),
    forFile: (setting) => forFile(context, packages, setting),
  };
}
