import { IMPORT, mayImport, redirectImports } from '../compile/dynamic-imports.ts';
import { placeOf } from '../process/stack-traces.ts';

type Constructor = (...args: unknown[]) => unknown;

/**
 * Packages hide `import()` from bundlers in `new Function` or `eval`, where it would reach the browser's loader.
 * This points it at ours, relative to the file that made the code.
 */
export function redirectGeneratedImports(importerFor: (parent: string) => unknown, fallback: string): void {
  const callersImporter = (): unknown => {
    const file = placeOf(new Error().stack)?.file;
    return importerFor(file && !file.startsWith('[') ? file : fallback);
  };
  const evaluate = eval;

  function redirected(made: unknown, args: unknown[]): unknown {
    if (!mayImport(String(args.at(-1)))) return made;
    return evaluate(`(${IMPORT})=>${redirectImports(`(${made})`)}`)(callersImporter());
  }

  // Written as text, since the build turns our own async functions into plain ones.
  for (const sample of [() => {}, evaluate('async()=>{}')]) {
    const prototype = Object.getPrototypeOf(sample) as { constructor: Constructor };
    const value = new Proxy(prototype.constructor, {
      apply: (native, _, args) => redirected(native(...args), args),
      construct: (native, args, target) =>
        redirected(Reflect.construct(native, args, target), args) as object,
    });
    Object.defineProperty(prototype, 'constructor', { value });
  }
  globalThis.Function = Function.prototype.constructor as FunctionConstructor;

  // Code in the global scope has no file's importer around it.
  const value = (...args: unknown[]): unknown => (callersImporter() as Constructor)(...args);
  Object.defineProperty(globalThis, IMPORT, { value, writable: true, configurable: true });
}
