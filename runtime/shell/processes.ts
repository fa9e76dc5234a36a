import { methodsOf, type Calls } from '../../common/rpc.ts';
import { Failure, Killed, SIGNALS, throwIfKilled } from './errors.ts';
import type { ShellRuntime } from './host.ts';
import { byName, JobTable, type JobCalls } from './job-table.ts';

/** Subshells alive at once. Far more than a script needs, far fewer than a fork bomb wants. */
const MAX_SUBSHELLS = 400;
const BUSY_MILLISECONDS = 25;

/** A row of the job table, as the shell that runs it holds it. */
export interface Process {
  pid: number;
  /** The command lines of the programs that run in it. */
  programs: string[];
}

export interface Job extends Process {
  number: number;
  done: Promise<number>;
  /** Set once it has ended. */
  status?: number;
  kill(signal: number): void;
}

/** For a call to the table whose answer nobody needs. If the table is gone, so is whoever would care. */
export const ignoreFailure = (call: Promise<unknown>): Promise<unknown> => call.catch(() => {});

/** Runs `work` with a controller of its own, which also aborts when `parent` does. */
export async function withChildSignal<T>(
  parent: AbortSignal,
  work: (controller: AbortController) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const forward = (): void => controller.abort(parent.reason);
  if (parent.aborted) forward();
  parent.addEventListener('abort', forward);
  try {
    return await work(controller);
  } finally {
    parent.removeEventListener('abort', forward);
  }
}

/** The result of `work`, unless `signal` aborts first. */
export function unlessKilled<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return withChildSignal(signal, async (child) => {
    throwIfKilled(signal);
    const aborted = new Promise<void>((resolve) => child.signal.addEventListener('abort', () => resolve()));
    await Promise.race([work, aborted]);
    throwIfKilled(signal);
    return work;
  });
}

function timerSleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(done, Math.min(milliseconds, 2 ** 31 - 1));
    function done(): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', done);
      resolve();
    }
    signal.addEventListener('abort', done);
  });
}

/** What a shell and all its descendants share: background jobs, the limit on subshells, and the clock. */
export class Processes {
  readonly jobs: Job[] = [];
  readonly table: Calls<JobCalls>;
  readonly #sleep: NonNullable<ShellRuntime['sleep']>;
  #subshells = 0;
  #overloaded = false;
  #rested = Date.now();

  constructor(runtime: ShellRuntime) {
    this.table = methodsOf(runtime.jobs ?? byName(new JobTable().callsFor({})));
    this.#sleep = runtime.sleep?.bind(runtime) ?? timerSleep;
  }

  async sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
    throwIfKilled(signal);
    await this.#sleep(milliseconds, signal);
    this.#rested = Date.now();
    throwIfKilled(signal);
  }

  /** Promises alone never let the event loop turn, so without this a busy loop could not be interrupted. */
  async yieldToEventLoop(signal: AbortSignal): Promise<void> {
    if (this.#overloaded) throw new Killed(SIGNALS.KILL);
    throwIfKilled(signal);
    if (Date.now() - this.#rested > BUSY_MILLISECONDS) await this.sleep(0, signal);
  }

  async asSubshell<T>(work: () => Promise<T>): Promise<T> {
    if (this.#subshells >= MAX_SUBSHELLS && !this.#overloaded) {
      this.#overloaded = true;
      this.killJobs(SIGNALS.KILL);
      throw new Failure(`fork: more than ${MAX_SUBSHELLS} processes at once, so all were ended`);
    }
    this.#subshells++;
    try {
      return await work();
    } finally {
      this.#subshells--;
    }
  }

  /** Lets an interactive shell carry on after a fork bomb. */
  recover(): void {
    this.#overloaded = false;
  }

  async startJob(
    command: string,
    work: (signal: AbortSignal, process: Process) => Promise<number>,
  ): Promise<Job> {
    const controller = new AbortController();
    const { process, number = 0 } = await this.#enter(command, 'job', controller);
    const job: Job = {
      ...process,
      number,
      done: work(controller.signal, process).then(async (status) => {
        await ignoreFailure(this.table.ended(process.pid, status));
        return (job.status = status);
      }),
      kill: (signal) => controller.abort(new Killed(signal)),
    };
    this.jobs.push(job);
    return job;
  }

  /** Runs a program where `ps` and `kill` find it: as part of the job that it is in, or else by itself. */
  async runProgram(
    line: string,
    job: Process | undefined,
    controller: AbortController,
    work: (pid: number) => Promise<number>,
  ): Promise<number> {
    const { pid, programs } = job ?? (await this.#enter(line, 'program', controller)).process;
    const tell = (): void => void ignoreFailure(this.table.setPrograms(pid, [...programs]));
    let status = 1;
    programs.push(line);
    tell();
    try {
      return (status = await work(pid));
    } finally {
      programs.splice(programs.indexOf(line), 1);
      if (job) tell();
      else await ignoreFailure(this.table.ended(pid, status));
    }
  }

  async #enter(
    command: string,
    kind: 'job' | 'program',
    controller: AbortController,
  ): Promise<{ process: Process; number?: number }> {
    const { pid, job } = await this.table.start(command, kind);
    const obey = (signal: number): void => void (signal && controller.abort(new Killed(signal)));
    void ignoreFailure(this.table.signalled(pid).then(obey));
    return { process: { pid, programs: [] }, number: job };
  }

  running(): Job[] {
    return this.jobs.filter((job) => job.status === undefined);
  }

  killJobs(signal: number): void {
    for (const job of this.running()) job.kill(signal);
  }

  async allEnded(): Promise<void> {
    for (let job; (job = this.running()[0]);) await job.done;
  }
}

/** From `9`, `KILL` or `SIGKILL`. */
export function signalNumber(given: string): number {
  const name = given.toUpperCase().replace(/^SIG/, '');
  const number = /^\d+$/.test(name)
    ? Number(name)
    : Object.entries(SIGNALS).find(([known]) => known === name)?.[1];
  if (number === undefined) throw new Failure(`${given}: invalid signal specification`);
  return number;
}

/** Runs `work` with a signal that aborts, as if by the numbered signal, once the time is up. */
export function withDeadline<T>(
  processes: Processes,
  parent: AbortSignal,
  milliseconds: number,
  signal: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return withChildSignal(parent, async (controller) => {
    const clock = new AbortController();
    async function ring(): Promise<void> {
      try {
        await processes.sleep(milliseconds, clock.signal);
        controller.abort(new Killed(signal));
      } catch {
        // The work ended in time.
      }
    }
    void ring();
    try {
      return await work(controller.signal);
    } finally {
      clock.abort();
    }
  });
}
