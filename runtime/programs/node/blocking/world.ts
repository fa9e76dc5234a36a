import type { World } from '../../../kernel/worker/chunks.ts';
import type { Faults } from '../launch.ts';
import { createPromiseClass } from './promise.ts';

export interface BlockingWorld {
  world: World;
  faults: Faults;
  /** Runs callbacks until `isDone`. 'stalled' means that what is awaited could only come from the browser. */
  run(isDone: () => boolean, deadline: number): 'done' | 'stalled' | 'late';
}

/**
 * `execSync` must run asynchronous code to its end before it returns, and the browser runs no promise callback
 * while any code is on the stack. So the child gets promises, tasks and timers of its own, which a plain loop
 * here works through. Its `async` functions become generators: ours when they are built, a program's as it loads.
 */
export function createBlockingWorld(outer: World): BlockingWorld {
  const jobs: (() => void)[] = [];
  const tasks: (() => void)[] = [];
  const rejections: (() => void)[] = [];
  const timers = new Set<{ due: number; callback(): void }>();
  const faults: Faults = { afterReports: (callback) => void tasks.push(callback) };

  const world: World = {
    ...outer,
    Promise: createPromiseClass(
      (job) => jobs.push(job),
      (reason, promise, isHandled) =>
        rejections.push(() => isHandled() || faults.onRejection?.(reason, promise as Promise<unknown>)),
    ),
    // These and `subtle` answer only through the browser's promises. git has its own code for when they are missing.
    CompressionStream: undefined,
    crypto: { getRandomValues: (bytes: Uint8Array<ArrayBuffer>) => crypto.getRandomValues(bytes) },
    queueMicrotask: (job: () => void) => void jobs.push(job),
    setImmediate: (task: () => void) => void tasks.push(task),
    setTimeout(callback: () => void, delay = 0) {
      const timer = { due: performance.now() + delay, callback };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (timer: never) => void timers.delete(timer),
  };

  function run(isDone: () => boolean, deadline: number): ReturnType<BlockingWorld['run']> {
    for (;;) {
      while (jobs.length > 0 && performance.now() <= deadline) for (const job of jobs.splice(0)) job();
      if (isDone()) return 'done';
      const now = performance.now();
      if (now > deadline) return 'late';
      // A worker cannot sleep, so waiting for a timer spins.
      const due = [...timers].filter((timer) => timer.due <= now).sort((a, b) => a.due - b.due)[0];
      const next = rejections.shift() ?? (due && timers.delete(due) ? due.callback : tasks.shift());
      if (next) next();
      else if (timers.size === 0) return 'stalled';
    }
  }

  return { world, faults, run };
}
