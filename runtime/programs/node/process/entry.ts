import { concat } from '../../../../common/bytes.ts';
import { decode, encode } from '../../../kernel/bytes.ts';
import { TYPESCRIPT_LOADERS } from '../arguments.ts';
import { path } from '../builtins/path.ts';
import { pathToFileURL } from '../builtins/url.ts';
import { redirectGeneratedImports } from '../modules/generated-code.ts';
import type { Loader } from '../modules/loader.ts';
import { SourceModule } from '../modules/module-graph.ts';
import type { Program } from '../program.ts';
import { lazily } from './process-object.ts';

/** Starts what the command line asks for. Returns a promise when that is an ES module, or has to wait for one. */
export function runEntry(program: Program, loader: Loader): Promise<unknown> | undefined {
  const { flags, run } = program.options;
  const here = path.join(program.cwd, '_');
  const preloads = (flag: string): string[] =>
    flags[flag]?.filter((name) => !TYPESCRIPT_LOADERS.test(name)) ?? [];
  if (run.kind === 'file' || run.kind === 'check')
    program.process.argv.splice(1, 0, path.resolve(program.cwd, run.path));

  loadEnvFiles(program);
  redirectGeneratedImports(loader.importerFor, here);
  for (const name of preloads('require')) loader.commonJs.moduleAt(here).require(name);
  if (preloads('import').length === 0) return runMain(program, loader);
  return (async () => {
    for (const name of preloads('import')) await loader.import(name, here);
    await runMain(program, loader);
  })();
}

function loadEnvFiles({ options, process, kernel, cwd, exit }: Program): void {
  const exists = (file: string): boolean => kernel.files.find(path.resolve(cwd, file)) !== undefined;
  const files = [
    ...(options.flags['env-file'] ?? []),
    ...(options.flags['env-file-if-exists'] ?? []).filter(exists),
  ];
  // The last file wins, and the environment beats them all.
  for (const file of files.reverse()) {
    if (!exists(file)) {
      kernel.output('stderr', encode(`node: ${file}: not found\n`));
      exit(9);
    }
    (process as unknown as NodeJS.Process).loadEnvFile(file);
  }
}

function runMain(program: Program, loader: Loader): Promise<unknown> | undefined {
  const { options, stdin, kernel, loop } = program;
  const { run } = options;
  switch (run.kind) {
    case 'answer':
      kernel.output(run.code === 0 ? 'stdout' : 'stderr', encode(run.text));
      return program.exit(run.code);
    case 'tests':
      throw new Error('node --test is started by the shell.');
    case 'eval':
      return runText(program, loader, run.source, '[eval]', run.print);
    case 'stdin': {
      const start = (bytes: Uint8Array): Promise<unknown> | undefined =>
        run.check
          ? check(program, loader, decode(bytes), '[stdin]')
          : runText(program, loader, decode(bytes), '[stdin]', run.print);
      if (stdin.ended || (kernel.inputSync && !program.job.terminal)) return start(stdin.readNow());
      if (program.job.terminal)
        kernel.output('stderr', encode('There is no REPL here. Type a script, then Ctrl-D.\n'));
      return loop.wait(stdin.readAll()).then((parts) => start(concat(parts)));
    }
    default: {
      const filename = loader.commonJs.Module._resolveFilename(path.resolve(program.cwd, run.path));
      const source = loader.read((loader.main = filename));
      if (run.kind === 'check') return check(program, loader, source, filename);
      if (!loader.isModule(filename, source)) return void loader.commonJs.Module._load(filename, null, true);
      // As in Node, a module runs from a promise, so its own promises come before its ticks.
      return Promise.resolve().then(() => loader.import(pathToFileURL(filename).href, filename));
    }
  }
}

function isModuleText({ options, compiler }: Program, source: string, name: string): boolean {
  const type = options.flags['input-type']?.at(-1);
  return type ? type === 'module' : compiler.isModule(source, name);
}

function check(program: Program, loader: Loader, source: string, name: string): undefined {
  const isModule = name.startsWith('/') ? loader.isModule(name, source) : isModuleText(program, source, name);
  if (isModule) program.compiler.parseModule(source, name);
  else program.compiler.script(source, [], { name });
}

function runText(
  program: Program,
  loader: Loader,
  text: string,
  name: string,
  print: boolean,
): Promise<unknown> | undefined {
  const { compiler, blocking, cwd } = program;
  const source = compiler.javascript(text, name);
  if (isModuleText(program, source, name)) {
    const module = new SourceModule(`${pathToFileURL(path.join(cwd, '/')).href}[eval1]`, source, loader);
    return Promise.resolve().then(() => loader.run(module));
  }
  const module = loader.commonJs.moduleAt(path.join(cwd, name));
  for (const builtin of program.builtin<{ builtinModules: string[] }>('module').builtinModules) {
    if (!(builtin in globalThis) && !builtin.includes('/'))
      lazily(globalThis, builtin, () => program.builtin(builtin), false);
  }
  const require = loader.commonJs.requireOf(module);
  Object.assign(globalThis, { module, exports: module.exports, require, __filename: name, __dirname: '.' });
  const result = compiler.global(source, { name, blocking });
  if (print) program.builtin<Console>('console').log(result);
  return undefined;
}
