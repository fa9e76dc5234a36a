import type * as Module from 'node:module';
import { hasThreads } from '../../npm/substitutes/table.ts';
import type { Program } from '../program.ts';
import { esbuildProcesses } from './esbuild.ts';
import { jestResolver } from './jest-resolver.ts';

/** Answers a `require` made by the package in `folder`, or leaves it to the usual rules. */
type Provider = (request: string, folder: string, program: Program) => unknown;

/** By package name: the modules that the runtime supplies to that package alone. */
export const PROVIDED: Record<string, Provider> = {
  'jest-resolve': (request, _, program) =>
    request === 'unrs-resolver' && !hasThreads() ? jestResolver(program) : undefined,
  'better-sqlite3'(request, _folder, program) {
    const addon = (): unknown => program.builtin<{ addon: unknown }>('internal/sqlite').addon;
    // Before version 13, it has the `bindings` package find its addon.
    if (request === 'bindings') return addon;
    return request.endsWith('.node') ? addon() : undefined;
  },
  // It falls back on @swc/wasm by itself, but first requires its binding where nothing catches the failure.
  '@swc/core': (request, folder, program) =>
    request === './binding'
      ? program.builtin<typeof Module>('module').createRequire(`${folder}/index.js`)('@swc/wasm')
      : undefined,
  'esbuild-wasm'(request, folder, program) {
    if (request === 'child_process') return esbuildProcesses(program, folder);
    // Without threads, esbuild makes its synchronous calls through `execFileSync`.
    return request === 'worker_threads' ? null : undefined;
  },
};
