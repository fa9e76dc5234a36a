import * as z from 'zod';
import {
  byName,
  JobTable,
  type JobCalls,
  type JobOwner,
  type ProcessInfo,
} from '../../../runtime/shell/job-table';
import type { SandboxHost } from '../../sandbox/sandbox';

export interface JobInfo {
  id: number;
  command: string;
  /** Absent while it runs. */
  exitCode?: number;
}

type CallTable = NonNullable<SandboxHost['jobs']>;

const SIGTERM = 15;
const int = z.int();
const ARGUMENTS: Record<keyof JobCalls, z.ZodType<unknown[]>> = {
  start: z.tuple([z.string(), z.enum(['job', 'program'])]),
  signalled: z.tuple([int]),
  setPrograms: z.tuple([int, z.array(z.string())]),
  alias: z.tuple([int, int]),
  setPort: z.tuple([int, int, z.boolean()]),
  ended: z.tuple([int, int]),
  list: z.tuple([]),
  kill: z.tuple([int, int]),
  wait: z.tuple([z.array(int)]),
  output: z.tuple([int]),
  idle: z.tuple([int]),
};
const Method = z.enum(Object.keys(ARGUMENTS) as (keyof JobCalls)[]);

/** A session's one job table. Each command has a fresh shell, and all of them, like the terminal, use this. */
export class Jobs {
  readonly #table = new JobTable(() => this.#onChange(this.list()));
  /** The commands whose tool call has returned. The jobs of any other are on show in its own output. */
  readonly #detached = new WeakSet<JobOwner>();
  readonly #onChange: (jobs: JobInfo[]) => void;
  readonly terminal: CallTable = this.serve({});

  constructor(onChange: (jobs: JobInfo[]) => void = () => {}) {
    this.#onChange = onChange;
  }

  /** The `jobs` of a command's host. The calls come from the sandbox, so they are checked. */
  serve(owner: JobOwner): CallTable {
    const call = byName(this.#table.callsFor(owner));
    return async (name, args) => {
      const method = Method.parse(name);
      const result = call(method, ARGUMENTS[method].parse(args));
      if (method === 'start' && this.#detached.has(owner)) this.#onChange(this.list());
      return result;
    };
  }

  /** What a command is running at present. */
  processesOf(owner: JobOwner): ProcessInfo[] {
    return this.#table
      .rows()
      .flatMap((row) => (row.owner === owner && row.info.status === undefined ? [row.info] : []));
  }

  holds(port: number): boolean {
    return this.#table.rows().some(({ info }) => info.ports.includes(port));
  }

  /** WebContainer knows only which command opened a port. It is most likely that command's newest process. */
  creditPort(owner: JobOwner, port: number): void {
    const processes = this.processesOf(owner);
    const newest = processes.findLast(({ programs }) => programs.length > 0);
    if (newest && !processes.some(({ ports }) => ports.includes(port)))
      this.#table.callsFor(owner).setPort(newest.pid, port, true);
  }

  /** Makes a job of a command that is still in the foreground, such as `npm run dev`. */
  adopt(owner: JobOwner, line: string): void {
    const calls = this.#table.callsFor(owner);
    const { pid } = calls.start(line, 'job');
    void calls
      .signalled(pid)
      .then((signal) => (signal ? owner.kill?.() : undefined))
      .catch(() => {});
  }

  detach(owner: JobOwner): void {
    this.#detached.add(owner);
    this.#onChange(this.list());
  }

  /** The command has ended, and with it all that it started. */
  release(owner: JobOwner, status?: number): void {
    this.#table.endAllOf(owner, status);
  }

  list(): JobInfo[] {
    return this.#table
      .rows()
      .flatMap(({ owner, info: { job, command, status } }) =>
        job && this.#detached.has(owner) ? [{ id: job, command, exitCode: status }] : [],
      );
  }

  output(id: number): string {
    return this.#find(id).owner.output?.() ?? '';
  }

  kill(id: number): Promise<void> {
    const { owner, info } = this.#find(id);
    return this.#table.callsFor(owner).kill(info.pid, SIGTERM);
  }

  #find(id: number): { info: ProcessInfo; owner: JobOwner } {
    const row = this.#table.rows().find(({ info }) => info.job === id);
    if (!row) throw new Error(`There is no job ${id}.`);
    return row;
  }
}
