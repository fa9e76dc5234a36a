import { encode } from '../../../kernel/bytes.ts';
import { stackSwitching } from '../emscripten.ts';
import type { Answer, Result, SystemCalls } from './calls.ts';
import type { System } from './system.ts';
import { Children, signalName, type ChildRequest } from './children.ts';
import { deriveKey } from './key-derivation.ts';
import { Socket } from './socket.ts';
import { ByteQueue, PipeEnd } from './streams.ts';
import { historyOf, zoneNamed } from '../../zones.ts';

/** Results below this carry an error's number: the C library would turn a small negative one into -1. */
const ERROR_BASE = -10_000;

/** Where a type has its `tp_clear`. */
const TYPE_CLEAR = 96;

export const CANNOT_WAIT =
  'threads, child processes and sockets need a browser in which WebAssembly can wait (JSPI), such as Chrome 137 or later.';

/**
 * What the C library has no import for. library/kernel.py sends these as JSON through `system()`, the one import
 * that takes text and for which Python lets other threads run.
 */
export function requests(system: System): SystemCalls<'requests'> {
  const { job, kernel, memory, scheduler, descriptors, interpreter } = system;
  const children = new Children(system);
  const woken = new Set<number>();
  const traps = new Set<string>();
  let alarm: ReturnType<typeof setTimeout> | undefined;

  const ifCanWait = (work: () => Answer): Answer =>
    stackSwitching ? work() : (system.explain(CANNOT_WAIT), 'ENOSYS');

  /** An answer that is more than a number comes as a pipe to read it from. */
  function pipeOf(bytes: Uint8Array): number {
    const queue = new ByteQueue();
    queue.push(bytes);
    queue.ended = true;
    return descriptors.add(new PipeEnd(queue, 'read'));
  }

  const handlers = {
    pid: () => kernel.pid,
    useLinuxErrors: interpreter.useLinuxErrors,
    /** Of a type, by its address. */
    dropClear: (type: number) => memory.setInt(type + TYPE_CLEAR, 0),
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
    signalMain: (signal: number) => scheduler.signal(signal),
    alarm(signal: number, milliseconds: number) {
      clearTimeout(alarm);
      if (milliseconds) alarm = setTimeout(() => scheduler.signal(signal), milliseconds);
    },
    deriveKey: (...given: Parameters<typeof deriveKey>) => pipeOf(deriveKey(...given)),
    setZone(name: string | null) {
      if (name === null) delete job.env.TZ;
      else job.env.TZ = name;
    },
    zoneNames: () => pipeOf(encode(['UTC', ...Intl.supportedValuesOf('timeZone')].join(' '))),
    zoneHistory(name: string) {
      try {
        return pipeOf(encode(historyOf(zoneNamed(name))));
      } catch {
        return 'ENOENT';
      }
    },
    memoryInUse: () => interpreter.c.sbrk(0) >>> 10,
    /** A socket that listens, or connects, at a name in place of a port. Nothing outside Python learns of it. */
    namedSocket(action: 'listen' | 'connect', name: string) {
      const socket = new Socket(system);
      return ifCanWait(() => scheduler.after(socket[action](name), () => descriptors.add(socket)));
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
