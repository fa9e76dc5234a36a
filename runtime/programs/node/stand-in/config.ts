import picomatch from 'picomatch/posix';
import * as z from 'zod/mini';
import { path } from '../builtins/path.ts';
import { type Context, type Exports, NEEDS_THREADS, Refusal } from './context.ts';
import { Modules } from './modules.ts';

const flag = z.optional(z.boolean());
const text = z.optional(z.string());
const list = z.optional(
  z.pipe(
    z.union([z.string(), z.array(z.string())]),
    z.transform((value) => [value].flat()),
  ),
);
const aliases = z.optional(
  z.union([
    z.record(z.string(), z.string()),
    z.array(z.object({ find: z.union([z.string(), z.instanceof(RegExp)]), replacement: z.string() })),
  ]),
);

const VitestConfig = z.looseObject({
  testTimeout: z.optional(z.number()),
  setupFiles: list,
  clearMocks: flag,
  restoreMocks: flag,
  include: list,
  exclude: list,
  globals: flag,
  alias: aliases,
  mockReset: flag,
  environment: text,
  env: z.optional(z.record(z.string(), z.string())),
});
const ViteConfig = z.looseObject({
  test: z.optional(VitestConfig),
  resolve: z.optional(z.looseObject({ alias: aliases })),
  plugins: z.optional(z.array(z.unknown())),
});

const SCRIPT = '?([cm])[jt]s?(x)';
const VITEST_DEFAULTS = {
  include: [`**/*.{test,spec}.${SCRIPT}`],
  exclude: ['**/node_modules/**', '**/.git/**'],
};
/** Settings for compiling, which the stand-in does in its own way, and for coverage, which it is asked for separately. */
const NEEDLESS = /^(transform.*|coverage.*|watch.*|reporters|pool.*)$/;

export interface Config {
  root: string;
  isTestFile(file: string): boolean;
  rename(specifier: string): string;
  setupFiles: string[];
  timeout: number;
  globals: boolean;
  env?: Record<string, string>;
  /** The methods of `vi` to call before each test. */
  beforeEach: string[];
}

/** Takes the place of a build plugin, which may need native code and would not be run anyway. */
const inert: Exports = new Proxy(() => ({}), {
  get: (_, key) => (key === 'then' ? undefined : inert),
}) as unknown as Exports;

function merged(base: unknown, extra: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(extra)) return [...base, ...extra];
  if (typeof base !== 'object' || typeof extra !== 'object' || !base || !extra) return extra ?? base;
  return Object.fromEntries(
    Object.keys({ ...base, ...extra }).map((key) => [
      key,
      merged((base as Exports)[key], (extra as Exports)[key]),
    ]),
  );
}

async function loadFile(context: Context, file: string): Promise<unknown> {
  const helpers = {
    __esModule: true,
    defineConfig: (config: unknown) => config,
    mergeConfig: merged,
    loadEnv: () => ({}),
    configDefaults: VITEST_DEFAULTS,
    defaultExclude: VITEST_DEFAULTS.exclude,
  };
  const supplied = (specifier: string): unknown =>
    /^(vite|vitest\/config)$/.test(specifier)
      ? helpers
      : /^[^.].*(plugin|vite)|^vite-/.test(specifier)
        ? inert
        : undefined;
  const exports = (await new Modules(context, { rename: (specifier) => specifier, supplied }).importActual(
    file,
    `${file}?`,
  )) as Exports;
  const config = exports.__esModule ? exports.default : exports;
  return typeof config === 'function' ? config({ mode: 'test', command: 'serve' }) : config;
}

function checked(context: Context, config: unknown): z.infer<typeof VitestConfig> {
  const result = VitestConfig.safeParse(config ?? {});
  if (!result.success)
    throw new Refusal(`The stand-in cannot read this setting: ${result.error.issues[0]?.path.join('.')}`);
  const { environment = 'node', projects } = result.data;
  if (environment !== 'node') throw new Refusal(`The test environment "${environment}" ${NEEDS_THREADS}`);
  if (projects) throw new Refusal('The stand-in runs one project at a time. Run it in the folder of each.');
  const unused = Object.keys(result.data).filter(
    (key) => !(key in VitestConfig.shape) && !NEEDLESS.test(key),
  );
  if (unused.length > 0) context.notes.add(`These settings were not used: ${unused.join(', ')}.`);
  return result.data;
}

const chosen = (methods: Record<string, boolean | undefined>): string[] =>
  Object.keys(methods).filter((method) => methods[method]);

function configOf(context: Context, root: string, given: unknown): Config {
  const vite = ViteConfig.safeParse(given ?? {}).data;
  const config = checked(context, vite ? vite.test : (given as Exports).test);
  if (vite?.plugins?.length) context.notes.add('Vite plugins were not run.');
  const matches = picomatch(config.include ?? VITEST_DEFAULTS.include, {
    dot: true,
    ignore: config.exclude ?? VITEST_DEFAULTS.exclude,
  });
  const rules = [config.alias, vite?.resolve?.alias].flatMap((one = []) =>
    Array.isArray(one) ? one : Object.entries(one).map(([find, replacement]) => ({ find, replacement })),
  );
  return {
    root,
    isTestFile: (file) => matches(path.relative(root, file)),
    rename(specifier) {
      const rule = rules.find(({ find }) =>
        typeof find === 'string'
          ? `${specifier}/`.startsWith(`${find.replace(/\/$/, '')}/`)
          : find.test(specifier),
      );
      // To Vite, '/src' is the project's src.
      const renamed = rule ? specifier.replace(rule.find, rule.replacement) : specifier;
      return renamed.startsWith('/src/') ? root + renamed : renamed;
    },
    setupFiles: (config.setupFiles ?? []).map((file) =>
      context.fs.existsSync(path.resolve(root, file)) ? path.resolve(root, file) : file,
    ),
    timeout: config.testTimeout ?? 5000,
    globals: config.globals ?? false,
    env: config.env,
    beforeEach: chosen({
      clearAllMocks: config.clearMocks,
      resetAllMocks: config.mockReset,
      restoreAllMocks: config.restoreMocks,
    }),
  };
}

export async function loadConfig(context: Context, named: string | undefined): Promise<Config> {
  const { fs, process } = context;
  let root = process.cwd();
  while (root !== '/' && !fs.existsSync(path.join(root, 'package.json'))) root = path.dirname(root);
  const usual = ['vitest', 'vite'].flatMap((stem) =>
    ['js', 'ts', 'mjs', 'mts', 'cjs', 'cts', 'json'].map((extension) =>
      path.join(root, `${stem}.config.${extension}`),
    ),
  );
  const file = named ? path.resolve(process.cwd(), named) : usual.find((one) => fs.existsSync(one));
  return configOf(context, root, file && (await loadFile(context, file)));
}

export function findTestFiles(context: Context, config: Config, folder = config.root): string[] {
  return context.fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory())
      return /^(node_modules|\.git)$/.test(entry.name) ? [] : findTestFiles(context, config, file);
    return config.isTestFile(file) ? file : [];
  });
}
