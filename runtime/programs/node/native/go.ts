import type * as Fs from 'node:fs';
import type * as Timers from 'node:timers';
import { decode } from '../../../kernel/bytes.ts';
import type { Program } from '../program.ts';

type Done = (error: unknown, result?: unknown) => void;

/** The class that Go's `wasm_exec.js` defines. */
interface Go {
  argv: string[];
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  exit(code: number): void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

export interface GoLaunch {
  module: WebAssembly.Module;
  /** The path of the `wasm_exec.js` that came with the module. */
  support: string;
  args: string[];
  cwd: string;
  onOutput(bytes: Uint8Array): void;
  onExit(): void;
  /** It has work again, because one of its timers fired. */
  onWake(): void;
}

export interface GoProgram {
  write(bytes: Uint8Array): void;
  /** Runs it until it waits for input or for a timer. */
  run(): void;
  stop(): void;
}

/**
 * Starts a Go program inside this process. Its file calls are answered at once, and it moves only within `run`,
 * so a caller can have an answer without giving way to the event loop.
 */
export function startGo(program: Program, launch: GoLaunch): GoProgram {
  const fs = program.builtin<typeof Fs>('fs');
  const timers = program.builtin<typeof Timers>('internal/timers');
  // Answering from inside a call would re-enter Go, and so deepen the stack with every file.
  const answers: (() => void)[] = [];
  const input: Uint8Array[] = [];
  let waitingRead: (() => void) | undefined;
  let stopped = false;

  function readInput(buffer: Uint8Array, offset: number, length: number, done: Done): void {
    const next = input.shift();
    waitingRead = next ? undefined : () => readInput(buffer, offset, length, done);
    if (!next) return;
    if (next.length > length) input.unshift(next.subarray(length));
    buffer.set(next.subarray(0, length), offset);
    answers.push(() => done(null, Math.min(length, next.length)));
  }

  function write(fd: number, bytes: Uint8Array, offset = 0, length = bytes.length, at?: number): number {
    if (fd > 2) return fs.writeSync(fd, bytes, offset, length, at);
    const copy = bytes.slice(offset, offset + length);
    if (fd === 1) launch.onOutput(copy);
    else program.process.stderr.write(copy);
    return length;
  }

  function call(name: string, args: unknown[]): void {
    if (name === 'read' && args[0] === 0)
      return readInput(args[1] as Uint8Array, args[2] as number, args[3] as number, args[5] as Done);
    const done = args.pop() as Done;
    try {
      const result: unknown = Reflect.apply(
        name === 'write' ? write : Reflect.get(fs, `${name}Sync`),
        fs,
        args,
      );
      answers.push(() => done(null, result));
    } catch (error) {
      answers.push(() => done(error));
    }
  }

  const files = new Proxy({ constants: fs.constants, writeSync: write } as Record<string, unknown>, {
    get: (known, name: string) => (known[name] ??= (...args: unknown[]) => call(name, args)),
  });
  const scope = Object.create(globalThis, {
    fs: { value: files },
    path: { value: program.builtin('path') },
    process: { value: Object.create(program.process, { cwd: { value: () => launch.cwd } }) },
    crypto: { value: globalThis.crypto },
    performance: { value: globalThis.performance },
  }) as { Go: new () => Go };
  const wakeLater = (resume: () => void, delay: number): unknown =>
    timers
      .setTimeout(() => {
        if (stopped) return;
        resume();
        launch.onWake();
      }, delay)
      .unref();
  const support = decode(program.kernel.files.read(launch.support));
  const surroundings = { globalThis: scope, global: scope, fs: files, setTimeout: wakeLater };
  Function(
    ...Object.keys(surroundings),
    'clearTimeout',
    support,
  )(...Object.values(surroundings), timers.clearTimeout);

  const go = new scope.Go();
  const { NO_COLOR, NODE_PATH } = program.process.env;
  go.argv = ['js', ...launch.args];
  go.env = { TMPDIR: '/tmp', ...(NO_COLOR && { NO_COLOR }), ...(NODE_PATH && { NODE_PATH }) };
  go.exit = () => {
    stopped = true;
    launch.onExit();
  };
  answers.push(() => void go.run(new WebAssembly.Instance(launch.module, go.importObject)));

  return {
    write(bytes) {
      input.push(bytes);
      waitingRead?.();
    },
    run() {
      while (!stopped && answers.length > 0) answers.shift()?.();
    },
    stop: () => void (stopped = true),
  };
}
