/**
 * Runs Vitest suites where there are no threads, without which the real Vitest cannot start. It finds, loads and runs
 * the tests itself, with the assertions, mocks and fake timers of the project's own Vitest.
 */
import { type Options, parseOptions } from '../../../shell/options.ts';
import { path } from '../builtins/path.ts';
import type { Loader } from '../modules/loader.ts';
import type { Program } from '../program.ts';
import { type Config, findTestFiles, loadConfig } from './config.ts';
import { type Context, createContext, Refusal } from './context.ts';
import { Declarations } from './declare.ts';
import { Execution } from './execute.ts';
import { describeError, describeFile, type FileResult, hasFailed, summarize, toJson } from './report.ts';
import { Snapshots } from './snapshots.ts';
import { loadVitest, type Vitest } from './vitest.ts';

const OPTIONS = `t|testNamePattern= c|config= u|update reporter= silent testTimeout= globals passWithNoTests coverage
  v|version bail=? run watch no-coverage no-cache no-color color maxWorkers= no-file-parallelism`;

/** Puts back the globals and the environment, which files would not share under the real runner. */
function preserve(object: object): () => void {
  const before = Object.getOwnPropertyDescriptors(object);
  return () => {
    for (const key of Object.keys(object)) if (!(key in before)) Reflect.deleteProperty(object, key);
    for (const [key, descriptor] of Object.entries(before))
      if (descriptor.writable) Reflect.set(object, key, descriptor.value);
  };
}

async function runFile(
  context: Context,
  vitest: Vitest,
  config: Config,
  options: Options,
  file: string,
): Promise<FileResult> {
  const { process } = context;
  const restorers = [globalThis, process.env, console].map(preserve);
  const { exit, env, argv } = process;
  const declarations = new Declarations(context);
  const snapshots = new Snapshots(
    context,
    vitest.pretty,
    file,
    options.has('u') ? 'all' : env.CI ? 'none' : 'new',
  );
  const pattern = options.get('t');
  const rules = {
    timeout: options.integer('testTimeout') ?? config.timeout,
    retry: 0,
    namePattern: pattern ? new RegExp(pattern) : undefined,
  };
  const api = vitest.forFile({ file, config, declarations: declarations.api, snapshots, rules });
  const execution = new Execution(context, api, rules);
  const errors: unknown[] = [];
  const uncaught = (error: unknown): unknown =>
    (execution.running.interrupt ?? errors.push.bind(errors))(error);
  process.on('uncaughtException', uncaught).on('unhandledRejection', uncaught);
  process.exit = (code) => {
    throw new Error(`process.exit was called with ${code}`);
  };
  Object.assign(globalThis, api.globals);
  if (options.has('silent'))
    for (const method of ['log', 'info', 'warn', 'error', 'debug'] as const) console[method] = () => {};
  try {
    for (const module of [...config.setupFiles, file])
      await api.modules.import(module, path.join(config.root, '_'));
    await declarations.finish();
    errors.push(...(await execution.run(declarations.root)));
    if (execution.results.length === 0) errors.push(new Error('The file holds no tests.'));
    snapshots.save();
  } catch (error) {
    errors.push(error);
  }
  api.tearDown();
  // A rejection that nothing handled is reported a turn later.
  await new Promise((resolve) => context.timers.setTimeout(resolve, 0));
  Object.assign(process, { exit, env, argv })
    .off('uncaughtException', uncaught)
    .off('unhandledRejection', uncaught);
  for (const restore of restorers) restore();
  return { file, results: execution.results, errors, snapshotsWritten: snapshots.written };
}

function chooseFiles(context: Context, config: Config, filters: string[]): string[] {
  const fits = (file: string, filter: string): boolean =>
    file.startsWith(path.resolve(context.process.cwd(), filter)) ||
    file.toLowerCase().includes(filter.toLowerCase());
  return findTestFiles(context, config)
    .filter((file) => filters.length === 0 || filters.some((filter) => fits(file, filter)))
    .sort();
}

async function run(context: Context, args: string[]): Promise<number> {
  const { process, notes } = context;
  const options = parseOptions(
    args.filter((arg) => !arg.endsWith('=false')),
    OPTIONS,
  );
  const json = options.get('reporter') === 'json';
  const say = (text: string): unknown => (json ? process.stderr : process.stdout).write(text);
  const manifest = context.requireFrom(path.join(process.cwd(), '_')).resolve('vitest/package.json');
  const { version } = JSON.parse(context.fs.readFileSync(manifest, 'utf8')) as { version: string };
  if (options.has('v')) return Number(!process.stdout.write(`${version}\n`));

  Object.assign(process.env, { NODE_ENV: process.env.NODE_ENV ?? 'test', VITEST: 'true', MODE: 'test' });
  const config = await loadConfig(context, options.get('c'));
  config.globals ||= options.has('globals');
  Object.assign(process.env, config.env);
  const filters = options.operands.slice(/^(run|watch|dev)$/.test(options.operands[0] ?? '') ? 1 : 0);
  const files = chooseFiles(context, config, filters);
  if (files.length === 0 && !options.has('passWithNoTests'))
    throw new Refusal(`No test files found${filters.length > 0 ? ` for ${filters.join(', ')}` : ''}.`);

  const vitest = await loadVitest(context, manifest);
  say(
    `Tabwright's test runner is standing in for vitest ${version}, which needs threads that this page lacks. It uses that package's own expect and vi.\n\n`,
  );
  if (options.has('coverage')) notes.add('Coverage was not measured.');
  if (options.has('watch')) notes.add('The tests ran once: the stand-in does not watch.');
  const verbose = options.get('reporter') === 'verbose';
  const describe = (error: unknown): string => describeError(context, vitest.pretty, config.root, error);
  const results: FileResult[] = [];
  for (const file of files) {
    const result = await runFile(context, vitest, config, options, file);
    results.push(result);
    say(describeFile(result, config.root, verbose, describe));
    if (options.has('bail') && hasFailed(result)) break;
  }
  say(summarize(results) + [...notes].map((note) => `Note: ${note}\n`).join(''));
  if (json) process.stdout.write(`${toJson(results, describe)}\n`);
  return results.some(hasFailed) ? 1 : 0;
}

export function create(program: Program, loader: Loader): { main(): Promise<void> } {
  return {
    async main() {
      const args = program.process.argv.slice(1);
      const context = createContext(program, loader);
      const code = await run(context, args).catch((error: unknown) => {
        const isPlain = error instanceof Refusal || 'status' in Object(error);
        program.process.stderr.write(
          `vitest (Tabwright's stand-in): ${isPlain ? (error as Error).message : context.util.inspect(error)}\n`,
        );
        return 1;
      });
      // Tests may have left timers or servers running.
      context.timers.setImmediate(() => context.process.exit(code));
    },
  };
}
