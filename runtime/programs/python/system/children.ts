import { quote } from '../../../../common/shell-quote.ts';
import { NO_BYTES } from '../../../kernel/bytes.ts';
import type { Child, ChildStreams } from '../../../kernel/kernel.ts';
import { SIGNALS, type Exit } from '../../../kernel/protocol.ts';
import type { Answer } from './calls.ts';
import type { System } from './system.ts';
import type { Channel } from './descriptors.ts';
import { handOver, INHERITED } from './inherited.ts';

export interface ChildRequest {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** The descriptors that become its input, output and errors. */
  streams: number[];
  /** Others that it gets, and whether it also gets all that are inheritable. */
  passed: number[];
  inherit: boolean;
}

const READ_BYTES = 64 * 1024;

export const signalName = (number: number): string | undefined =>
  Object.keys(SIGNALS).find((name) => SIGNALS[name] === number);

/** As `waitpid` packs it. */
const statusOf = ({ code, signal }: Exit): number => (signal ? (SIGNALS[signal] ?? 9) : (code & 255) << 8);

/** The processes that Python has started. Each goes through the shell, whose rules on commands hold for it. */
export class Children {
  readonly #system: System;
  readonly #all = new Map<number, Child & { exit?: Exit }>();

  constructor(system: System) {
    this.#system = system;
  }

  start({ argv, cwd, env, streams, passed, inherit }: ChildRequest): number {
    const { kernel, descriptors, scheduler } = this.#system;
    const held = streams.map((fd) => descriptors.get(fd)).map((channel) => channel.hold());
    const [stdin, stdout, stderr] = held as [Channel, Channel, Channel];
    const pid = kernel.newPid();
    const others = [...new Set([...passed, ...(inherit ? descriptors.inheritable : [])])].filter(
      (fd) => fd > 2,
    );
    const handover = handOver(this.#system, pid, others);
    if (others.length > 0) env[INHERITED] = handover.value;
    let ended = false;
    const wiring: ChildStreams = {
      output(stream, bytes) {
        try {
          (stream === 'stderr' ? stderr : stdout).write(bytes);
        } catch {
          child.send({ type: 'signal', signal: 'SIGPIPE' });
        }
        scheduler.notify();
      },
      async input() {
        await scheduler.when(() => ended || stdin.readable());
        const bytes = ended ? NO_BYTES : stdin.read(READ_BYTES);
        return bytes.length > 0 ? bytes.slice() : undefined;
      },
    };
    const command = argv.map(quote).join(' ');
    const job = { kind: 'shell', command, cwd, env, stdin: { bytes: NO_BYTES, ended: false } } as const;
    const child: Child & { exit?: Exit } = kernel.spawn(job, wiring, pid);
    this.#all.set(pid, child);
    void child.exited
      .catch((): Exit => ({ code: 1 }))
      .then((exit) => {
        // The worker may have another process by now, with other files.
        if (scheduler.stopped) return;
        ended = true;
        child.exit = exit;
        for (const channel of held) channel.release();
        handover.end();
        scheduler.notify();
      });
    return pid;
  }

  /** Answers with a child that has ended, or with 0. Any will do for a `pid` below 1. */
  wait(pid: number, milliseconds: number): Answer {
    const meant = [...this.#all].filter(([own]) => own === pid || pid < 1);
    if (meant.length === 0) return 'ECHILD';
    const ended = (): number => meant.find(([, { exit }]) => exit)?.[0] ?? 0;
    return this.#system.scheduler.wait(() => ended() > 0, milliseconds, ended);
  }

  collect(pid: number): Answer {
    const exit = this.#all.get(pid)?.exit;
    this.#all.delete(pid);
    return exit ? statusOf(exit) : 'ECHILD';
  }

  kill(pid: number, number: number): Answer {
    const signal = signalName(number);
    if (number && !signal) return 'EINVAL';
    const child = this.#all.get(pid);
    if (!child) return this.#system.kernel.kill(pid, signal) ? 0 : 'ESRCH';
    if (signal) child.send({ type: 'signal', signal });
  }
}
