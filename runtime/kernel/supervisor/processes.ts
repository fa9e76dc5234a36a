import { LIMITS, type SandboxHost } from '../../contract.ts';
import { encode } from '../bytes.ts';
import type { Volume } from '../../files/volume.ts';
import { killedBy, type Exit, type Job, type JobEvent, type Stream } from '../protocol.ts';
import type { Loopback } from './loopback.ts';
import type { Pool, Runner } from './pool.ts';
import type { Scripts } from './scripts.ts';
import { openSockets } from './sockets.ts';

/** What all the processes of one command share. */
export interface Command extends Required<Omit<SandboxHost, 'jobs'>> {
  asks: boolean;
  onListen(port: number): void;
  /** Ends them all, saying why. */
  abort(reason: string): void;
}

/** Whoever started a process. */
export interface Parent {
  output(stream: Stream, bytes: Uint8Array): void;
  input(): Promise<Uint8Array | undefined>;
}

export interface Running {
  exited: Promise<Exit>;
  send(event: JobEvent): void;
}

export interface Machine {
  pool: Pool;
  loopback: Loopback;
  scripts: Scripts;
  volume: Volume;
}

/** Every process holds a copy of the files, so a large project leaves room for fewer of them. */
const ALL_COPIES_BYTES = 2 ** 31;

/** A program can catch the exception behind `process.exit` and run on. */
const WIND_DOWN_MS = 500;

export class Processes {
  readonly #machine: Machine;
  readonly #running = new Set<Running>();
  #nextPid = 100;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  killAll(): void {
    for (const running of this.#running) running.send({ type: 'signal', signal: 'SIGKILL' });
  }

  start(job: Job, parent: Parent, command: Command): Running {
    const { pool, loopback, scripts, volume } = this.#machine;
    const most = Math.min(LIMITS.processes, Math.floor(ALL_COPIES_BYTES / (volume.bytes + 1)));
    if (this.#running.size >= most) {
      command.abort(`The command was ended: the sandbox runs at most ${most} processes at once.`);
      return { exited: Promise.resolve(killedBy('SIGKILL')), send() {} };
    }

    const runner = pool.take(job.kind === 'node' ? 'node' : 'shell');
    const sockets = openSockets(loopback, runner, command.onListen);
    const children = new Map<number, Running>();
    let traps: string[] = [];
    let report: (exit: Exit) => void;
    let announced: Exit | undefined;
    let windDown: ReturnType<typeof setTimeout> | undefined;

    const finish = (exit: Exit): void => {
      if (!this.#running.delete(running)) return;
      runner.calls = undefined;
      for (const child of children.values()) child.send({ type: 'signal', signal: 'SIGKILL' });
      sockets.closeAll();
      report(exit);
    };

    const running: Running = {
      exited: new Promise((resolve) => (report = resolve)),
      send: (event) => {
        if (!this.#running.has(running)) return;
        if (event.type !== 'signal' || (event.signal !== 'SIGKILL' && traps.includes(event.signal))) {
          return runner.link.tell.event(event);
        }
        runner.terminate();
        finish(killedBy(event.signal));
      },
    };
    this.#running.add(running);

    runner.calls = {
      ...sockets.calls,
      output: parent.output,
      input: parent.input,
      mayStart: command.mayStart,
      fetchPackage: command.fetchPackage,
      traps: (signals) => (traps = signals),
      // Reported once the worker is free, so that the next command finds it warm.
      exit(exit) {
        announced ??= exit;
        windDown ??= setTimeout(() => runner.terminate(), WIND_DOWN_MS);
      },
      runChild: async (id, childJob) => {
        if (children.has(id)) throw new Error('That process is already running.');
        const child = this.start(childJob, asParent(runner, id), command);
        children.set(id, child);
        const exit = await child.exited;
        children.delete(id);
        runner.replica.flush();
        return exit;
      },
      sendChild: (id, event) => children.get(id)?.send(event),
    };

    const context = { pid: this.#nextPid++, asks: command.asks, modulesAtHand: scripts.modulesAtHand };
    void runner.link.peer
      .run(job, context)
      .catch((error: Error) => {
        const unexpected = this.#running.has(running) && !announced;
        if (unexpected) parent.output('stderr', encode(`The sandbox failed: ${error.message}\n`));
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
}

function asParent(runner: Runner, child: number): Parent {
  return {
    output: (stream, bytes) => runner.link.tell.childOutput(child, stream, bytes),
    input: () => runner.link.peer.childInput(child),
  };
}
