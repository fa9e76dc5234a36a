/** A job that was started with `&`, or a program in some shell's foreground. */
export interface ProcessInfo {
  pid: number;
  /** The N of `%N`. Only a job has one. */
  job?: number;
  command: string;
  /** The command lines of the programs that it is running, such as Vite's under `npm run dev`. */
  programs: string[];
  /** What those programs take for their own process ids, and may have written to a file. */
  aliases: number[];
  ports: number[];
  /** Set once it has ended. */
  status?: number;
  killed?: boolean;
}

/** What a shell asks of the table. The table may be in another worker, so all of it is plain data. */
export interface JobCalls {
  start(command: string, kind: 'job' | 'program'): ProcessInfo;
  /** The signal that some shell sent it, or 0 once it has ended without one. */
  signalled(pid: number): Promise<number>;
  setPrograms(pid: number, programs: string[]): void;
  alias(pid: number, programPid: number): void;
  setPort(pid: number, port: number, open: boolean): void;
  ended(pid: number, status: number): void;
  list(): ProcessInfo[];
  /** Resolves once it has ended, and so has given up its ports. */
  kill(pid: number, signal: number): Promise<void>;
  /** The status of the first of them to end. */
  wait(pids: number[]): Promise<number>;
  output(pid: number): string | undefined;
  /** The shell has run its last command, and stays only for its jobs. */
  idle(status: number): void;
}

/** The command or terminal that a shell runs for. */
export interface JobOwner {
  output?(): string;
  /** Ends the whole shell, for when it does not answer a signal. */
  kill?(): Promise<void>;
  onIdle?(status: number): void;
  /** The processes that the shell is waiting for. */
  awaited?: number[];
}

interface Row {
  info: ProcessInfo;
  owner: JobOwner;
  signal: Deferred;
  exit: Deferred;
}

const FIRST_PID = 1001;
const KILLED = 137;
const KILL_DEADLINE_MS = 3_000;

/** The jobs and programs of any number of shells, so that each of them can list and end those of the others. */
export class JobTable {
  readonly #rows = new Map<number, Row>();
  readonly #onChange: () => void;
  #nextPid = FIRST_PID;

  constructor(onChange: () => void = () => {}) {
    this.#onChange = onChange;
  }

  rows(): { info: ProcessInfo; owner: JobOwner }[] {
    return [...this.#rows.values()];
  }

  callsFor(owner: JobOwner): JobCalls {
    return {
      start: (command, kind) => this.#start(owner, command, kind),
      signalled: async (pid) => this.#rows.get(pid)?.signal.promise ?? 0,
      setPrograms: (pid, programs) => void Object.assign(this.#rows.get(pid)?.info ?? {}, { programs }),
      alias: (pid, programPid) => void this.#rows.get(pid)?.info.aliases.push(programPid),
      setPort: (pid, port, open) => {
        for (const { info } of this.#rows.values()) info.ports = info.ports.filter((open) => open !== port);
        if (open) this.#rows.get(pid)?.info.ports.push(port);
      },
      ended: (pid, status) => this.#end(pid, status),
      list: () => this.rows().map(({ info }) => ({ ...info })),
      kill: (pid, signal) => this.#kill(pid, signal),
      wait: (pids) => {
        owner.awaited = pids;
        return Promise.race(pids.map(async (pid) => this.#rows.get(pid)?.exit.promise ?? 0));
      },
      output: (pid) => this.#rows.get(pid)?.owner.output?.(),
      idle: (status) => owner.onIdle?.(status),
    };
  }

  /** For a shell that is gone, and could not say what became of its processes. */
  endAllOf(owner: JobOwner, status = KILLED): void {
    for (const [pid, row] of this.#rows) if (row.owner === owner) this.#end(pid, status);
  }

  #start(owner: JobOwner, command: string, kind: 'job' | 'program'): ProcessInfo {
    const info: ProcessInfo = { pid: this.#nextPid++, command, programs: [], aliases: [], ports: [] };
    if (kind === 'job') {
      // As in bash, a number is free again once its job has ended. Until it is taken, that job can be looked up.
      const jobs = this.rows().flatMap((row) => (row.info.job ? [row.info] : []));
      info.job = Math.max(0, ...jobs.map(({ job = 0, status }) => (status === undefined ? job : 0))) + 1;
      for (const { pid, job } of jobs) if (job === info.job) this.#rows.delete(pid);
    }
    this.#rows.set(info.pid, { info, owner, signal: deferred(), exit: deferred() });
    return info;
  }

  #end(pid: number, status: number): void {
    const row = this.#rows.get(pid);
    if (!row || row.info.status !== undefined) return;
    Object.assign(row.info, { status, programs: [], aliases: [], ports: [] });
    row.signal.resolve(0);
    row.exit.resolve(status);
    if (row.info.job) this.#onChange();
    else this.#rows.delete(pid);
  }

  async #kill(pid: number, signal: number): Promise<void> {
    const row = this.#rows.get(pid);
    if (!row || row.info.status !== undefined) return;
    row.info.killed = true;
    row.signal.resolve(signal);
    const force = async (): Promise<void> => {
      await row.owner.kill?.().catch(() => {});
      this.#end(pid, KILLED);
    };
    const deadline = setTimeout(force, KILL_DEADLINE_MS);
    await row.exit.promise;
    clearTimeout(deadline);
  }
}

/** The calls in the form that crosses a port: a host's `jobs`. */
export function byName(calls: JobCalls): (method: string, args: unknown[]) => Promise<unknown> {
  return async (method, args) => Reflect.apply(calls[method as keyof JobCalls], calls, args);
}

interface Deferred {
  promise: Promise<number>;
  resolve(value: number): void;
}

function deferred(): Deferred {
  let resolve!: Deferred['resolve'];
  const promise = new Promise<number>((given) => (resolve = given));
  return { promise, resolve };
}
