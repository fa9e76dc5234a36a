import { path } from '../builtins/path.ts';
import { fileURLToPath } from '../builtins/url.ts';
import { codedError, invalidType } from '../errors.ts';
import type { Program } from '../program.ts';
import { nodeModulesPaths, type Resolver } from './resolve.ts';

const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };

const pathOf = (place: string | URL): string =>
  String(place).startsWith('file:') ? fileURLToPath(place) : String(place);

/** The parts of `module` that have nothing to do with CommonJS. */
export function moduleExtras(program: Program, resolver: Resolver): object {
  function findPackageJSON(specifier: string | URL, base?: string | URL): string | undefined {
    const from = base === undefined ? program.cwd : path.dirname(pathOf(base));
    const wanted = pathOf(specifier);
    if (/^\.{0,2}(\/|$)/.test(wanted)) {
      const scope = resolver.scope(path.resolve(from, wanted, '_'));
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
    const stripped = program.compiler.javascript(code, 'input.ts');
    return sourceUrl ? `${stripped}\n\n//# sourceURL=${sourceUrl}` : stripped;
  }

  return {
    findPackageJSON,
    stripTypeScriptTypes,
    constants: { compileCacheStatus },
    // Compiled code is kept in the worker's memory, and never in a folder.
    enableCompileCache: () => ({ status: compileCacheStatus.DISABLED }),
    getCompileCacheDir: () => undefined,
    flushCompileCache() {},
    findSourceMap: () => undefined,
    getSourceMapsSupport: () => ({ enabled: false, nodeModules: false, generatedCode: false }),
    setSourceMapsSupport() {},
  };
}
