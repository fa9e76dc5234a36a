import type { Program } from '../program.ts';
import type { NativePackages } from './packages.ts';

/** What the module loader asks about native code. The answers are a chunk of their own, which only packages need. */
export function nativeHooks(program: Program): NativePackages {
  const packages = (): NativePackages => program.builtin('internal/native');
  const inPackage = (path?: string): boolean => path?.includes('/node_modules/') ?? false;
  return {
    resolve: (specifier, parent, found) =>
      inPackage(found) || inPackage(parent) ? packages().resolve(specifier, parent, found) : found,
    provide: (request, parent) =>
      inPackage(parent) || inPackage(request) ? packages().provide(request, parent) : undefined,
    explain: (error, file) => (inPackage(file) ? packages().explain(error, file) : error),
    refuseAddon: (file) => packages().refuseAddon(file),
  };
}
