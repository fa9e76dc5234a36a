import { spawn, type ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { isAbsolute } from 'node:path';
import { LIMITS, WORKSPACE } from '../../sandbox';
import type { ProgramRequest } from '../../../../runtime/shell/host';
import type { Launch } from '../protocol';
import type { Paths } from './paths';
import { feed, inputFile } from './program-input';

/** These describe the container, so the shell's own values would mislead npm. */
const CONTAINER_VARIABLES = ['HOME', 'SHELL', 'TMPDIR'];

export function launchOf({ argv: [name = '', ...args], cwd, env }: ProgramRequest, paths: Paths): Launch {
  const own = Object.entries(env).filter(([key]) => !CONTAINER_VARIABLES.includes(key));
  const projectBins = (env.PATH ?? '').split(':').filter((folder) => folder.startsWith(`${WORKSPACE}/`));
  return {
    file: isAbsolute(name) ? paths.toContainer(name) : name,
    args: args.map(paths.inWord),
    cwd: paths.toContainer(cwd),
    env: {
      ...Object.fromEntries(own.map(([key, value]) => [key, paths.inWord(value)])),
      PATH: [...projectBins.map(paths.toContainer), process.env.PATH].join(':'),
    },
  };
}

/** The programs of one shell, on pipes. */
export class Programs {
  /** Those that ended stay, since what they started may still run. */
  readonly #started = new Set<ChildProcess>();
  #running = 0;
  /** One for each program that has not exited. */
  readonly exits = new Set<Promise<unknown>>();

  async run(launch: Launch, request: ProgramRequest): Promise<number> {
    const fail = (problem: string, code: number): number => {
      request.onOutput('stderr', Buffer.from(`${request.argv[0]}: ${problem}\n`));
      return code;
    };
    if (this.#running >= LIMITS.processes)
      return fail(`at most ${LIMITS.processes} programs run at once`, 126);
    this.#running++;
    const file = await inputFile(request.stdin);
    try {
      return request.signal.aborted ? 1 : await this.#spawn(launch, request, file?.descriptor);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return code === 'ENOENT' ? fail('command not found', 127) : fail(message, 126);
    } finally {
      this.#running--;
      file?.giveBackRest();
    }
  }

  endAll(): void {
    for (const child of this.#started) end(child);
  }

  async #spawn({ file, args, cwd, env }: Launch, request: ProgramRequest, input?: number): Promise<number> {
    const child = spawn(file, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio: [input ?? 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    this.#started.add(child);
    const exit = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
    this.exits.add(exit);
    void exit.then(() => this.exits.delete(exit));
    child.stdout?.on('data', (chunk: Buffer) => request.onOutput('stdout', new Uint8Array(chunk)));
    child.stderr?.on('data', (chunk: Buffer) => request.onOutput('stderr', new Uint8Array(chunk)));
    const over = new AbortController();
    if (child.stdin) void feed(request.stdin, child.stdin, over.signal);
    try {
      return await new Promise<number>((resolve, reject) => {
        const abort = (): void => {
          end(child);
          // Something that it started may have got away with its pipes.
          child.stdout?.destroy();
          child.stderr?.destroy();
        };
        request.signal.addEventListener('abort', abort, { signal: over.signal });
        child.on('error', reject);
        child.on('close', (code, signal) => resolve(code ?? 128 + constants.signals[signal ?? 'SIGKILL']));
      });
    } finally {
      over.abort();
      if (!signalGroup(child, 0)) this.#started.delete(child);
    }
  }
}

function end(child: ChildProcess): void {
  signalGroup(child, 'SIGKILL');
  child.kill('SIGKILL');
}

/** False when the group is empty, or the container has no process groups. */
function signalGroup({ pid }: ChildProcess, signal: 'SIGKILL' | 0): boolean {
  try {
    return pid !== undefined && process.kill(-pid, signal);
  } catch {
    return false;
  }
}
