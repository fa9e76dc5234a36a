import type { Program } from '../../program.ts';

/**
 * The process that this code serves. Each process runs its own copy of the chunk, and programs construct and
 * subclass these classes themselves, so the process cannot be an argument.
 */
export const host = {} as Pick<Program, 'loop' | 'kernel' | 'builtin'> & { cwd(): string };

/** Returns a function that runs callbacks with the `AsyncLocalStorage` stores of now. */
export function currentContext(): (callback: () => void) => void {
  return host.loop.bind((callback: () => void) => callback());
}

/** A timer that does not keep the process alive. Returns the function that cancels it. */
export function backgroundTimer(milliseconds: number, run: () => void): () => void {
  const timer = { due: performance.now() + milliseconds, refed: false, run };
  host.loop.addTimer(timer);
  return () => void host.loop.remove(timer);
}
