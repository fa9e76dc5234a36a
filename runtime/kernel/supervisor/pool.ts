import type { Volume } from '../../files/volume.ts';
import type { SystemCalls, WorkerApi } from '../protocol.ts';
import { connect, type Link } from '../../../common/rpc.ts';
import type { WorkerStart } from '../worker/starter.ts';
import { checkCall } from './check-call.ts';
import { Replica } from './replica.ts';
import type { Scripts } from './scripts.ts';

/** Shells and programs never share a worker, so a program cannot tamper with a later command's shell. */
export type Role = 'shell' | 'node';

/** The calls that only make sense from a running job. */
export type JobCalls = Omit<SystemCalls, 'scripts' | 'write'>;

const MAX_IDLE = 3;

/** A worker with a copy of the files. */
export class Runner {
  readonly role: Role;
  readonly replica: Replica;
  /** Set while a job runs. */
  calls?: JobCalls;
  readonly #worker: Worker;
  readonly #link: Link<WorkerApi>;

  constructor(role: Role, url: string, start: WorkerStart, volume: Volume, scripts: Scripts) {
    const { port1, port2 } = new MessageChannel();
    this.role = role;
    this.#worker = new Worker(url, { name: role });
    this.#worker.postMessage(start, [port2]);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#link.close(new Error(event.message || 'A worker did not start.'));
    };
    const always: Omit<SystemCalls, keyof JobCalls> = {
      scripts: (names) => scripts.get(names),
      write: (write) => this.calls && this.replica.accept(write),
    };
    const route = (_: unknown, name: string): unknown =>
      always[name as keyof typeof always] ?? this.calls?.[name as keyof JobCalls];
    this.#link = connect<WorkerApi>(
      port1,
      new Proxy({}, { get: route, getOwnPropertyDescriptor: () => ({ configurable: true }) }) as SystemCalls,
      checkCall,
    );
    this.replica = new Replica(volume, (writes) => this.#link.peer.sync(writes));
  }

  /** Whatever the worker hears next, it has first heard of every write that led to it. */
  get link(): Link<WorkerApi> {
    this.replica.flush();
    return this.#link;
  }

  terminate(): void {
    this.#worker.terminate();
    this.#link.close(new Error('The worker was ended.'));
  }
}

/** Keeps workers warm, with their code loaded and their files current, so that a command starts at once. */
export class Pool {
  readonly #url: string;
  readonly #start: WorkerStart;
  readonly #volume: Volume;
  readonly #scripts: Scripts;
  readonly #all = new Set<Runner>();
  readonly #idle: Record<Role, Runner[]> = { shell: [], node: [] };

  constructor(starter: string, start: WorkerStart, volume: Volume, scripts: Scripts) {
    this.#url = URL.createObjectURL(new Blob([starter], { type: 'text/javascript' }));
    this.#start = start;
    this.#volume = volume;
    this.#scripts = scripts;
  }

  touch(path: string): void {
    for (const runner of this.#all) runner.replica.touch(path);
  }

  /** Resolves once a worker of this role is ready. */
  async warm(role: Role): Promise<void> {
    if (this.#idle[role].length > 0) return;
    const runner = this.#create(role);
    this.#idle[role].push(runner);
    await runner.link.peer.prepare(role);
  }

  /** The most recently used worker, whose code is the most optimized. */
  take(role: Role): Runner {
    return this.#idle[role].pop() ?? this.#create(role);
  }

  release(runner: Runner): void {
    const idle = this.#idle[runner.role];
    idle.push(runner);
    if (idle.length > MAX_IDLE) this.discard(idle.shift() as Runner);
  }

  discard(runner: Runner): void {
    runner.terminate();
    this.#all.delete(runner);
    // After the exit has been reported. If this fails, so will the next job, which then says why.
    setTimeout(() => this.warm(runner.role).catch(() => {}));
  }

  #create(role: Role): Runner {
    const runner = new Runner(role, this.#url, this.#start, this.#volume, this.#scripts);
    this.#all.add(runner);
    return runner;
  }
}
