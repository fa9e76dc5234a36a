import { connect, type Link } from '../../../common/rpc.ts';
import type { Volume } from '../../files/volume.ts';
import type { BlockingServer } from '../blocking-channel.ts';
import type { BlockingCalls, ProgramName, SystemCalls, WorkerApi } from '../protocol.ts';
import type { WorkerStart } from '../worker/starter.ts';
import { checkCall } from './check-call.ts';
import { Replica } from './replica.ts';
import type { Scripts } from './scripts.ts';

/** The calls that only make sense from a running job. */
export type JobCalls = Omit<SystemCalls, 'scripts' | 'pythonArchive' | 'wake'> &
  Eventually<Omit<BlockingCalls, 'scripts' | 'kill'>>;

/** A blocked caller can wait for a promise. */
type Eventually<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

/** What every worker is made from. */
export interface Equipment {
  url: string;
  start: WorkerStart;
  volume: Volume;
  scripts: Scripts;
  /** There where the page is isolated. */
  blocking?: BlockingServer;
}

/** Enough for a test runner, its workers and a bundler's threads. */
const MAX_IDLE = 8;
/** Fresh workers kept ready, in place of those that programs have used up. */
const MAX_SPARES = 4;
const MAX_REMEMBERED_SCRIPTS = 16;
/** Each of these holds all the files, or Python and its library. */
const MAX_IDLE_LARGE = 3;

/** A worker, as the supervisor holds it. */
export class Runner {
  readonly program: ProgramName;
  /** Its copy of the files, where it cannot make blocking calls. */
  readonly replica?: Replica;
  /** Set while a job runs. */
  calls?: JobCalls;
  /** The scripts that it has run, whose code it has compiled. The latest comes last. */
  scripts: (string | undefined)[] = [];
  readonly #worker: Worker;
  readonly #link: Link<WorkerApi>;
  readonly #channel?: ReturnType<BlockingServer['open']>;

  constructor(program: ProgramName, { url, start, volume, scripts, blocking }: Equipment) {
    const always = {
      scripts: (names: string[]) => scripts.get(names),
      pythonArchive: () => scripts.pythonArchive(),
      wake: () => blocking?.serve(),
    };
    const handle = (name: string, args: unknown[]): unknown => {
      checkCall(name, args);
      const owner = name in always ? always : this.calls;
      if (!owner) throw new Error('This process has ended.');
      return Reflect.apply(Reflect.get(owner, name), owner, args);
    };
    const { port1, port2 } = new MessageChannel();
    this.program = program;
    this.#channel = blocking?.open(handle);
    this.#link = connect<WorkerApi>(port1, handle);
    this.#worker = new Worker(url, { name: program });
    this.#worker.postMessage({ ...start, memory: this.#channel?.memory } satisfies WorkerStart, [port2]);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#link.close(new Error(event.message || 'A worker did not start.'));
    };
    if (!blocking) this.replica = new Replica(volume, this.#link.peer.sync);
  }

  /** Whatever the worker hears next, it has first heard of every write that led to it. */
  get link(): Link<WorkerApi> {
    this.replica?.flush();
    return this.#link;
  }

  terminate(): void {
    this.#worker.terminate();
    this.#channel?.close();
    this.#link.close(new Error('The worker was ended.'));
  }
}

const isFresh = ({ scripts }: Runner): boolean => scripts.length === 0;

/** Keeps workers warm, with their code loaded, so that a command starts at once. */
export class Pool {
  readonly #equipment: Equipment;
  readonly #all = new Set<Runner>();
  /** The most recently used comes last. */
  #idle: Runner[] = [];
  /** Scripts whose worker could not be used again, such as a thread that was blocked when its process ended. */
  readonly #wasteful = new Set<string | undefined>();

  constructor(equipment: Equipment) {
    this.#equipment = equipment;
    if (equipment.blocking) return;
    equipment.volume.watchers.add((path) => this.#all.forEach(({ replica }) => replica?.touch(path)));
  }

  /** Adds a fresh worker for this program, and resolves once it is ready. */
  async warm(program: ProgramName): Promise<void> {
    const runner = this.#create(program);
    this.#idle.unshift(runner);
    await runner.link.peer.prepare(program);
  }

  /** The worker whose code is the most optimized for this script. A warm one is not spent on a script that wastes it. */
  take(program: ProgramName, script?: string): Runner {
    const idle = this.#idleFor(program);
    const runner =
      idle.findLast(({ scripts }) => scripts.at(-1) === script && scripts.length > 0) ??
      idle.findLast(({ scripts }) => scripts.includes(script)) ??
      (this.#wasteful.has(script) ? idle.findLast(isFresh) : idle.at(-1)) ??
      this.#create(program);
    this.#idle = this.#idle.filter((other) => other !== runner);
    runner.scripts = [...runner.scripts.filter((other) => other !== script), script].slice(
      -MAX_REMEMBERED_SCRIPTS,
    );
    return runner;
  }

  release(runner: Runner): void {
    this.#wasteful.delete(runner.scripts.at(-1));
    this.#idle.push(runner);
    const used = this.#idleFor(runner.program).filter((other) => !isFresh(other));
    if (used.length > (runner.replica || runner.program === 'python' ? MAX_IDLE_LARGE : MAX_IDLE))
      this.#end(used[0] as Runner);
  }

  discard(runner: Runner): void {
    const { program, replica, scripts } = runner;
    this.#end(runner);
    if (!replica && scripts.at(-1) !== undefined) this.#wasteful.add(scripts.at(-1));
    // After the exit has been reported. If this fails, so will the next job, which then says why.
    setTimeout(() => {
      const idle = this.#idleFor(program);
      const enough =
        replica || program !== 'node' ? idle.length > 0 : idle.filter(isFresh).length >= MAX_SPARES;
      if (!enough) this.warm(program).catch(() => {});
    });
  }

  #end(runner: Runner): void {
    runner.terminate();
    this.#all.delete(runner);
    this.#idle = this.#idle.filter((other) => other !== runner);
  }

  #idleFor(program: ProgramName): Runner[] {
    return this.#idle.filter((runner) => runner.program === program);
  }

  #create(program: ProgramName): Runner {
    const runner = new Runner(program, this.#equipment);
    this.#all.add(runner);
    return runner;
  }
}
