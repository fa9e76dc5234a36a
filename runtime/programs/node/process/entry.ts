import { concat } from '../../../../common/bytes.ts';
import { decode, encode } from '../../../kernel/bytes.ts';
import { path } from '../builtins/path.ts';
import { fileURLToPath, pathToFileURL } from '../builtins/url.ts';
import { plainSource } from '../compile/compiler.ts';
import { redirectGeneratedImports } from '../modules/generated-code.ts';
import type { Loader } from '../modules/loader.ts';
import { SourceModule } from '../modules/module-graph.ts';
import type { Program } from '../program.ts';
import { lazily } from './process-object.ts';

/** Loaders that only add TypeScript, which runs here without them too. */
const TYPESCRIPT_LOADERS = /^(tsx|ts-node)(?=\/|$)/;

/** Starts what the command line asks for. Returns a promise when that is an ES module, or has to wait for one. */
export function runEntry(program: Program, loader: Loader): Promise<unknown> | undefined {
  const { flags, run } = program.options;
  const here = path.join(program.cwd, '_');
  const canLoad = (specifier: string): boolean => {
    const name = TYPESCRIPT_LOADERS.exec(specifier)?.[0];
    if (name === 'tsx' && typeof SharedArrayBuffer === 'undefined') return false;
    return (
      !name || !!loader.resolver.resolve({ specifier: name, parent: here, kind: 'import', extensions: [] })
    );
  };
  const preloads = (flag: string): string[] => flags[flag]?.filter(canLoad) ?? [];
  if (run.kind === 'file' || run.kind === 'check')
    program.process.argv.splice(1, 0, path.resolve(program.cwd, run.path));

  if (flags.inspect)
    program.process.emitWarning('The embedded runtime has no debugger, so --inspect does nothing.');
  if (program.job.env.NODE_V8_COVERAGE)
    program.process.emitWarning(
      "The embedded runtime cannot measure V8's coverage. Istanbul's works, as in nyc.",
    );
  loadEnvFiles(program);
  if (program.job.messages === 'loaded-files') reportLoadedFiles(program, loader);
  redirectGeneratedImports(loader.importerFor, here);
  for (const name of preloads('require')) loader.commonJs.moduleAt(here).require(name);
  for (const name of ['loader', 'experimental-loader'].flatMap(preloads)) loader.register(name, here);
  if (preloads('import').length === 0) return runMain(program, loader);
  return (async () => {
    for (const name of preloads('import')) await loader.import(name, here);
    await runMain(program, loader);
  })();
}

/** For `--watch`. */
function reportLoadedFiles({ kernel }: Program, loader: Loader): void {
  loader.hooks.add({
    load(url, context, next) {
      if (url.startsWith('file:') && !url.includes('/node_modules/'))
        kernel.output('message', encode(JSON.stringify(fileURLToPath(url))));
      return next(url, context);
    },
  });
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
    case 'check': {
      const filename = loader.commonJs.Module._resolveFilename(path.resolve(program.cwd, run.path));
      return check(program, loader, loader.read(filename), filename);
    }
    case 'file':
      return loader.runMain(path.resolve(program.cwd, run.path));
  }
}

function isModuleText({ options, compiler }: Program, source: string, name: string): boolean {
  const type = options.flags['input-type']?.at(-1);
  return type ? type.startsWith('module') : compiler.isModule(source, { name });
}

function check(program: Program, loader: Loader, source: string, name: string): undefined {
  const format = name.startsWith('/') ? loader.resolver.declaredFormat(name) : undefined;
  const isModule =
    format && format !== 'typescript' ? format.startsWith('module') : isModuleText(program, source, name);
  if (isModule) program.compiler.module(source, [], { name });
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
  const hasTypes = program.options.flags['input-type']?.at(-1)?.endsWith('typescript');
  const source = hasTypes ? compiler.stripTypes(plainSource(text), `${name}.ts`) : plainSource(text);
  if (isModuleText(program, source, name)) {
    const module = new SourceModule(`${pathToFileURL(path.join(cwd, '/')).href}[eval1]`, source, loader);
    return Promise.resolve().then(() => loader.run(module));
  }
  const module = loader.commonJs.moduleAt(path.join(cwd, name));
  for (const builtin of program.builtin<{ builtinModules: string[] }>('module').builtinModules) {
    if (!(builtin in globalThis) && !/[/:]/.test(builtin))
      lazily(globalThis, builtin, () => program.builtin(builtin), false);
  }
  const require = loader.commonJs.requireOf(module);
  Object.assign(globalThis, { module, exports: module.exports, require, __filename: name, __dirname: '.' });
  const result = compiler.global(source, { name, blocking });
  if (print) program.builtin<Console>('console').log(result);
  return undefined;
}
