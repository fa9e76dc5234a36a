import { LIMITS, type SandboxHost } from '../../contract.ts';
import type { Volume } from '../../files/volume.ts';
import { encode } from '../bytes.ts';
import {
  CHILD_PIDS,
  killedBy,
  programOf,
  type Exit,
  type Job,
  type JobEvent,
  type Offers,
} from '../protocol.ts';
import { blockingChild } from './blocking-child.ts';
import { openFiles } from './job-files.ts';
import type { Loopback } from './loopback.ts';
import { Mailboxes } from './mailboxes.ts';
import { sharedInput, type Parent, type Running } from './parent.ts';
import type { Pool, Runner } from './pool.ts';
import type { Scripts } from './scripts.ts';
import { openSockets } from './sockets.ts';

/** What all the processes of one command share. */
export interface Command extends Required<Omit<SandboxHost, 'denyRules'>> {
  offers: Offers;
  inTerminal: boolean;
  onListen(port: number): void;
  /** Ends them all, saying why. */
  abort(reason: string): void;
}

export interface Machine {
  pool: Pool;
  loopback: Loopback;
  scripts: Scripts;
  volume: Volume;
  isolated: boolean;
}

/** What the threads of one process share. */
interface Process {
  pid: number;
  mailboxes: Mailboxes;
}

/** Where every process holds a copy of the files, a large project leaves room for fewer of them. */
const ALL_COPIES_BYTES = 2 ** 31;

/** A program can catch the exception behind `process.exit` and run on. */
const WIND_DOWN_MS = 500;

const MAX_PID = 4_000_000;

export const KILL = { type: 'signal', signal: 'SIGKILL' } as const;

export class Processes {
  readonly #machine: Machine;
  /** By pid. A thread has a number of its own here, though it reports its process's. */
  readonly #running = new Map<number, Running & { job: Job }>();
  #lastPid = 0;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  killAll(): void {
    for (const running of this.#running.values()) running.send(KILL);
  }

  start(job: Job, parent: Parent, command: Command, id = this.#reservePids(), owner?: Process): Running {
    const { pool, loopback, scripts, volume } = this.#machine;
    if (this.#running.has(id)) throw new Error('That process is already running.');
    const refusal = this.#refusal(job);
    if (refusal) {
      command.abort(`The command was ended: the sandbox runs at most ${refusal} at once.`);
      return { exited: Promise.resolve(killedBy('SIGKILL')), send() {} };
    }

    const process = owner && isThread(job) ? owner : { pid: id, mailboxes: new Mailboxes() };
    const runner = pool.take(programOf(job), scriptOf(job));
    const files = openFiles(volume, runner, command);
    const onPort = (port: number, open: boolean): void => {
      if (open) command.onListen(port);
      parent.port?.(port, open);
    };
    const sockets = openSockets(loopback, () => runner.link.tell, onPort);
    const mail = process.mailboxes.open(runner.link.tell.mail);
    // The job table is for the command's own shell, and not for the shells that its programs start.
    const offers = { ...command.offers, jobs: command.offers.jobs && !owner };
    const input = sharedInput(parent);
    const children = new Map<number, Running>();
    let traps: string[] = [];
    let report: (exit: Exit) => void;
    let announced: Exit | undefined;
    let windDown: ReturnType<typeof setTimeout> | undefined;

    const isRunning = (): boolean => this.#running.get(id) === running;
    const finish = (exit: Exit): void => {
      if (!isRunning()) return;
      this.#running.delete(id);
      runner.calls = undefined;
      for (const child of children.values()) child.send(KILL);
      for (const opened of [files, sockets, mail]) opened.close();
      report(exit);
    };
    const send = (event: JobEvent): void => {
      if (!isRunning()) return;
      if (event.type !== 'signal' || (event.signal !== 'SIGKILL' && traps.includes(event.signal))) {
        return runner.link.tell.event(event);
      }
      finish(killedBy(event.signal));
      // It can now reach nothing. If it stops when asked, its worker stays warm: test runners kill theirs after each file.
      if (runner.replica || programOf(job) === 'shell') return runner.terminate();
      runner.link.tell.event(KILL);
      windDown ??= setTimeout(() => runner.terminate(), WIND_DOWN_MS);
    };
    const running = { job, send, exited: new Promise<Exit>((resolve) => (report = resolve)) };
    this.#running.set(id, running);

    const startChild = (child: number, childJob: Job, itsParent: Parent): Running => {
      const port: Parent['port'] = (number, open) => {
        if (isRunning()) runner.link.tell.childPort(child, number, open);
        parent.port?.(number, open);
      };
      const started = this.start(childJob, { ...itsParent, port }, command, child, process);
      children.set(child, started);
      void started.exited.then(() => children.delete(child));
      return started;
    };
    runner.calls = {
      ...files.calls,
      ...sockets.calls,
      ...mail.calls,
      ...blockingChild(startChild, input.readFirst),
      output: parent.output,
      input: input.read,
      inputSync: input.readFirst,
      mayStart: command.mayStart,
      fetchPackage: command.fetchPackage,
      jobs: async (method, args) => (offers.jobs ? command.jobs(method, args) : undefined),
      traps: (signals) => (traps = signals),
      // Reported once the worker is free, so that the next command finds it warm.
      exit(exit) {
        announced ??= exit;
        windDown ??= setTimeout(() => runner.terminate(), WIND_DOWN_MS);
      },
      async runChild(child, childJob) {
        const exit = await startChild(child, childJob, asParent(runner, child)).exited;
        runner.replica?.flush();
        return exit;
      },
      sendChild: (child, event) => children.get(child)?.send(event),
      kill: (pid, signal) => this.#kill(pid, signal),
    };

    const { modulesAtHand } = scripts;
    void runner.link.peer
      .run(job, { pid: process.pid, firstChildPid: this.#reservePids() + 1, offers, modulesAtHand })
      .catch((error: Error) => {
        if (isRunning() && !announced)
          parent.output('stderr', encode(`The sandbox failed: ${error.message}\n`));
        return false;
      })
      .then((fit) => {
        clearTimeout(windDown);
        if (fit) pool.release(runner);
        else pool.discard(runner);
        finish(announced ?? { code: 1 });
      });
    return running;
  }

  /** A job numbers its children itself, as it must know a child's pid at once. This gives it a range. */
  #reservePids(): number {
    do this.#lastPid = (this.#lastPid % MAX_PID) + CHILD_PIDS + 1;
    while (this.#running.has(this.#lastPid));
    return this.#lastPid;
  }

  #refusal(job: Job): string | undefined {
    const { volume, isolated } = this.#machine;
    const others = [...this.#running.values()].filter(
      (other) => isThread(other.job) === isThread(job),
    ).length;
    if (isThread(job)) return others >= LIMITS.threads ? `${LIMITS.threads} threads` : undefined;
    const limit = Math.min(
      LIMITS.processes,
      isolated ? Infinity : Math.floor(ALL_COPIES_BYTES / (volume.bytes + 1)),
    );
    return others >= limit ? `${limit} processes` : undefined;
  }

  #kill(pid: number, signal?: string): boolean {
    const target = this.#running.get(pid);
    if (!target || target.job.kind === 'terminal' || isThread(target.job)) return false;
    if (signal) target.send({ type: 'signal', signal });
    return true;
  }
}

const isThread = (job: Job): boolean => job.kind === 'node' && job.thread !== undefined;

const scriptOf = (job: Job): string | undefined =>
  job.kind === 'node' ? job.args.find((arg) => !arg.startsWith('-')) : undefined;

function asParent(runner: Runner, child: number): Parent {
  return {
    output: (stream, bytes) => runner.link.tell.childOutput(child, stream, bytes),
    input: () => runner.link.peer.childInput(child),
  };
}
