import type { EventEmitter } from 'events';
import type { NodeOptions } from './arguments.ts';
import type { Surroundings } from './launch.ts';
import type { EventLoop } from './process/event-loop.ts';
import type { StandardInput } from './process/standard-input.ts';

export type Callback = (...args: unknown[]) => unknown;

export interface OutputStream extends EventEmitter {
  write(text: string | Uint8Array): boolean;
  isTTY?: boolean;
  columns?: number;
}

/** The parts of `process` that the runtime itself uses. */
export interface Process extends EventEmitter {
  argv: string[];
  execArgv: string[];
  execPath: string;
  env: Record<string, string>;
  exitCode?: number;
  stdout: OutputStream;
  stderr: OutputStream;
  mainModule?: unknown;
  emitWarning(warning: string | Error, type?: string, code?: string): void;
}

/** One running `node`, as its built-in modules see it. */
export interface Program extends Surroundings {
  options: NodeOptions;
  loop: EventLoop;
  process: Process;
  stdin: StandardInput;
  cwd: string;
  /** Set once the program has asked for it, to hear of each `spawnSync`. */
  spawnSyncBinding?: { spawn(launch: object): void };
  /** While source maps are switched on: the text of each module that names one, by its path or URL. */
  mappedSources?: Map<string, string>;
  /** Run after the program's own `exit` listeners. */
  cleanups: (() => void)[];
  /** A built-in module, by its name without `node:`. */
  builtin<Exports>(name: string): Exports;
  /** Runs the `exit` listeners, unless a signal is the cause, and unwinds the stack. */
  exit(code?: number, signal?: string): never;
  /** Throws once the process has exited, so that code which caught the unwinding can change nothing. */
  checkAlive(): void;
}
