import type { Loader } from '../modules/loader.ts';
import type { Program } from '../program.ts';

export type AnyFunction = (...args: unknown[]) => unknown;
export type Exports = Record<string, unknown>;

/** What every part of the stand-in works with: the Node program that it runs in, and the run's remarks. */
export interface Context {
  loader: Loader;
  fs: typeof import('node:fs');
  util: typeof import('node:util');
  process: NodeJS.Process;
  /** Taken before a test can fake them. */
  timers: Pick<typeof import('node:timers'), 'setTimeout' | 'clearTimeout' | 'setImmediate'>;
  requireFrom(file: string): NodeJS.Require;
  /** Things that the real runner would have done, said once at the end. */
  notes: Set<string>;
}

export const NEEDS_THREADS =
  'needs the real Vitest, which runs in the embedded runtime only on a cross-origin isolated page.';

/** Ends the run with a message, and without a stack. */
export class Refusal extends Error {}

export function createContext(program: Program, loader: Loader): Context {
  return {
    loader,
    fs: program.builtin('fs'),
    util: program.builtin('util'),
    process: program.process as unknown as NodeJS.Process,
    timers: { ...program.builtin<Context['timers']>('timers') },
    requireFrom: program.builtin<typeof import('node:module')>('module').createRequire,
    notes: new Set(),
  };
}
