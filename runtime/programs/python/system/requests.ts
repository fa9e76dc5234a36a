import { stackSwitching } from '../emscripten.ts';
import type { Answer, Result, System, SystemCalls } from './calls.ts';
import { Children, signalName, type ChildRequest } from './children.ts';
import { deriveKey } from './key-derivation.ts';
import { Socket } from './socket.ts';
import { ByteQueue, PipeEnd } from './streams.ts';

/** Results below this carry an error's number: the C library would turn a small negative one into -1. */
const ERROR_BASE = -10_000;

export const CANNOT_WAIT =
  'threads, child processes and sockets need a browser in which WebAssembly can wait (JSPI), such as Chrome 137 or later.';

/**
 * What the C library has no import for. library/kernel.py sends these as JSON through `system()`, the one import
 * that takes text and for which Python lets other threads run.
 */
export function requests(system: System): SystemCalls<'requests'> {
  const { kernel, memory, scheduler, descriptors, interpreter } = system;
  const children = new Children(system);
  const woken = new Set<number>();
  const traps = new Set<string>();
  let alarm: ReturnType<typeof setTimeout> | undefined;

  const ifCanWait = (work: () => Answer): Answer =>
    stackSwitching ? work() : (system.explain(CANNOT_WAIT), 'ENOSYS');

  const handlers = {
    pid: () => kernel.pid,
    useLinuxErrors: interpreter.useLinuxErrors,
    hasThreads: () => Number(stackSwitching !== undefined),
    startThread: (thread: number, callable: number) =>
      ifCanWait(() => scheduler.startThread(thread, callable)),
    /** Waits until another thread wakes this one, or has just done so. Null is no limit. */
    park(milliseconds: number | null) {
      const thread = scheduler.current;
      return scheduler.wait(
        () => woken.has(thread),
        milliseconds ?? Infinity,
        () => void woken.delete(thread),
      );
    },
    wake: (thread: number) => void woken.add(thread),
    spawn: (request: ChildRequest) => ifCanWait(() => children.start(request)),
    wait: (pid: number, hang: boolean) => children.wait(pid, hang ? Infinity : 0),
    collect: (pid: number) => children.collect(pid),
    kill: (pid: number, signal: number) => children.kill(pid, signal),
    trap(signal: number, trapped: boolean) {
      traps[trapped ? 'add' : 'delete'](signalName(signal) ?? '');
      kernel.traps([...traps]);
    },
    alarm(signal: number, milliseconds: number) {
      clearTimeout(alarm);
      if (milliseconds) alarm = setTimeout(() => scheduler.signal(signal), milliseconds);
    },
    /** Answers with a pipe to read the key from. */
    deriveKey(...given: Parameters<typeof deriveKey>) {
      const key = new ByteQueue();
      key.push(deriveKey(...given));
      key.ended = true;
      return descriptors.add(new PipeEnd(key, 'read'));
    },
    /** Both descriptors, in one number. */
    socketPair: () => Socket.pair(system).reduce((both, socket) => (both << 16) | descriptors.add(socket), 0),
  } satisfies Record<string, (...args: never[]) => Answer>;

  const encoded = (answer: Result): Result =>
    typeof answer === 'string' ? ERROR_BASE - (interpreter.emscripten.ERRNO_CODES[answer] as number) : answer;

  return {
    _emscripten_system(text) {
      const request = memory.text(text);
      if (!request.startsWith('["')) return 'ENOSYS';
      const [name, ...args] = JSON.parse(request) as [keyof typeof handlers, ...never[]];
      const answer = (handlers[name] as (...given: never[]) => Answer)(...args);
      return answer instanceof Promise ? answer.then(encoded) : encoded(answer);
    },
  };
}
