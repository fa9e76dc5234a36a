/** `worker_threads`. A thread is a `node` in a worker of its own, which shares its parent's pid and ends with it. */
import { takenAt } from '../../../../kernel/protocol.ts';
import { lacking, named } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { inspect } from '../inspect.ts';
import { MessagePort, type Group } from './ports.ts';
import { ONLINE, Worker as Thread, type Gift, type ThreadStart, type WorkerOptions } from './worker.ts';

export interface Threads {
  module: Record<string, unknown>;
  /** Hands the error that ends this thread to its parent. */
  reportCrash(error: unknown): void;
}

/** Shared memory holds two counts for each mailbox. The first pair's places hold these instead. */
const [LAST_CHANNEL, LAST_THREAD] = [0, 1];
const MAX_CHANNELS = 2 ** 17;

const NEEDS_ISOLATION =
  'This program needs threads, which the sandbox has only on a cross-origin isolated page.';

export function create(program: Program): Threads {
  const { kernel, job } = program;
  const start = job.thread as ThreadStart | undefined;
  let shared = start?.counts;

  const group: Group = {
    program,
    counts() {
      if (!kernel.mail)
        throw Object.assign(new Error(NEEDS_ISOLATION), { stack: `Error: ${NEEDS_ISOLATION}` });
      if (!shared)
        kernel.mail.share((shared = new Int32Array(new SharedArrayBuffer(4 * takenAt(2 * MAX_CHANNELS)))));
      return shared;
    },
    newMailboxes() {
      const channel = Atomics.add(group.counts(), LAST_CHANNEL, 1) + 1;
      if (channel < MAX_CHANNELS) return 2 * channel;
      throw new RangeError(`A process can transfer at most ${MAX_CHANNELS} ports in this sandbox.`);
    },
  };
  const gift = start && (MessagePort.open(group, start.gift).data as Gift);
  const environment = gift?.environment ?? new Map<unknown, unknown>();
  if (start) kernel.output('message', ONLINE);

  class Worker extends Thread {
    constructor(file: unknown, options: WorkerOptions = {}) {
      const counts = group.counts();
      const id = Atomics.add(counts, LAST_THREAD, 1) + 1;
      super(group, { id, name: options.name, counts, environment }, file, options);
    }
  }

  class MessageChannel {
    port1 = new MessagePort(group);
    port2 = new MessagePort(group, this.port1);
  }

  const untransferable = new WeakSet<object>();
  return {
    module: {
      ...lacking('worker_threads', 'BroadcastChannel moveMessagePortToContext postMessageToThread'),
      ...named({ Worker, MessageChannel }),
      MessagePort,
      SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
      isMainThread: !start,
      isInternalThread: false,
      threadId: start?.id ?? 0,
      threadName: start?.name ?? '',
      parentPort: gift?.parentPort ?? null,
      workerData: gift ? gift.workerData : null,
      resourceLimits: {},
      locks: lacking('worker_threads.locks', 'request query'),
      receiveMessageOnPort: MessagePort.take,
      getEnvironmentData: (key: unknown) => environment.get(key),
      setEnvironmentData: (key: unknown, value: unknown) =>
        void (value === undefined ? environment.delete(key) : environment.set(key, value)),
      markAsUncloneable() {},
      markAsUntransferable: (value: object) => void (Object(value) === value && untransferable.add(value)),
      isMarkedAsUntransferable: (value: object) => untransferable.has(value),
    },
    reportCrash(error) {
      const { serialize } = program.builtin<typeof import('node:v8')>('v8');
      const details = error instanceof Error ? { ...error } : undefined;
      try {
        kernel.output('message', serialize([error, details]));
      } catch {
        kernel.output('message', serialize([error instanceof Error ? error : inspect(error)]));
      }
    },
  };
}
