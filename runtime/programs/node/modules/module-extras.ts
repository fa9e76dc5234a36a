import { path } from '../builtins/path.ts';
import { fileURLToPath } from '../builtins/url.ts';
import { codedError, invalidType } from '../errors.ts';
import { useSourceMaps } from '../process/stack-traces.ts';
import type { Program } from '../program.ts';
import type { HookSet, SyncHooks } from './hooks.ts';
import { nodeModulesPaths, type Resolver } from './resolve.ts';
import type { SourceMaps } from './source-maps.ts';

/** Emitted on `process` when a program asks that imports see what it has changed on built-in modules. */
export const SYNC_BUILTINS = Symbol('syncBuiltinESMExports');

interface Links {
  resolver: Resolver;
  hooks: SyncHooks;
  register(specifier: string, parent: string, data: unknown): void;
  runMain(file: string): unknown;
}

interface RegisterOptions {
  parentURL?: string | URL;
  data?: unknown;
}

const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };

const pathOf = (place: string | URL): string =>
  String(place).startsWith('file:') ? fileURLToPath(place) : String(place);

/** The parts of `module` that have nothing to do with CommonJS. */
export function moduleExtras(program: Program, loader: Links): object {
  const sourceMaps = (): SourceMaps => program.builtin('internal/source-maps');

  function register(
    specifier: string | URL,
    second?: string | URL | RegisterOptions,
    third?: RegisterOptions,
  ): void {
    const isPlace = typeof second === 'string' || second instanceof URL;
    const { parentURL = `${program.cwd}/`, data } =
      (isPlace ? { ...third, parentURL: second } : second) ?? {};
    loader.register(String(specifier), String(parentURL), data);
  }

  function findPackageJSON(specifier: string | URL, base?: string | URL): string | undefined {
    const from = base === undefined ? program.cwd : path.dirname(pathOf(base));
    const wanted = pathOf(specifier);
    if (/^\.{0,2}(\/|$)/.test(wanted)) {
      const scope = loader.resolver.scope(path.resolve(from, wanted, '_'));
      return scope && path.join(scope.folder, 'package.json');
    }
    const name = /^(@[^/]+\/)?[^/]+/.exec(wanted)?.[0] ?? '';
    for (const modules of nodeModulesPaths(from)) {
      const found = program.kernel.files.find(path.join(modules, name, 'package.json'));
      if (found) return found.path;
    }
    throw codedError(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find package '${name}' imported from ${base}`);
  }

  function stripTypeScriptTypes(code: unknown, { sourceUrl }: { sourceUrl?: string } = {}): string {
    if (typeof code !== 'string') throw invalidType('code', 'of type string', code);
    const stripped = program.compiler.stripTypes(code, 'input.ts');
    return sourceUrl ? `${stripped}\n\n//# sourceURL=${sourceUrl}` : stripped;
  }

  return {
    register,
    registerHooks: (hooks: HookSet) => loader.hooks.add(hooks),
    runMain: (file = program.process.argv[1] as string) =>
      void loader.runMain(path.resolve(program.cwd, file)),
    syncBuiltinESMExports: () => program.process.emit(SYNC_BUILTINS),
    findPackageJSON,
    stripTypeScriptTypes,
    constants: { compileCacheStatus },
    // Compiled code is kept in the worker's memory, and never in a folder.
    enableCompileCache: () => ({ status: compileCacheStatus.DISABLED }),
    getCompileCacheDir: () => undefined,
    flushCompileCache() {},
    SourceMap: function SourceMap(...args: ConstructorParameters<SourceMaps['SourceMap']>) {
      return new (sourceMaps().SourceMap)(...args);
    },
    findSourceMap: (file?: string) => (file && program.mappedSources ? sourceMaps().find(file) : undefined),
    getSourceMapsSupport() {
      const enabled = program.mappedSources !== undefined;
      return { enabled, nodeModules: enabled, generatedCode: false };
    },
    setSourceMapsSupport: (enabled: boolean) => useSourceMaps(program, enabled),
  };
}
