import {
  type CExports,
  type Emscripten,
  type EmscriptenFactory,
  type Imports,
  stackSwitching,
} from './emscripten.ts';
import { linuxErrors } from './linux-errors.ts';
import { Memory } from './memory.ts';
import type { Scheduler } from './scheduler.ts';
import { CALL_NAMES, WAITING_CALLS, type Answer, type Result, type SystemCalls } from './system/calls.ts';
import { timeSlices } from './time-slices.ts';

/** A memory never shrinks, so an interpreter that has grown past this is let go. */
const MAX_KEPT_BYTES = 256 * 2 ** 20;

/** Pyodide's hooks for its bridge to JavaScript, which we never start. Each answers "not mine". */
const UNUSED_HOOKS = [
  'Jsv_GetError_import',
  'JsvError_Check',
  '_maybe_connect_async',
  '_maybe_poll_async',
  '_maybe_recvfrom_async',
  '_maybe_sendto_async',
  '_try_fcntl64',
];

export interface Program {
  factory: EmscriptenFactory;
  module: WebAssembly.Module;
}

/**
 * CPython, linked to our system calls in place of Emscripten's. All that a process leaves behind lies in its memory,
 * so putting back a copy from before the first run makes it new, and keeps the code that the browser has optimized.
 */
export class Interpreter {
  /** Those of the process that is running. */
  calls?: SystemCalls;
  scheduler?: Scheduler;
  c!: CExports;
  memory!: Memory;
  emscripten!: Emscripten;
  useLinuxErrors!: (table: number) => void;
  #snapshot: [at: number, bytes: Uint8Array][] = [];

  static async create({ factory, module }: Program): Promise<Interpreter> {
    const interpreter = new Interpreter();
    let fail: (error: unknown) => void;
    const failed = new Promise<never>((_, reject) => (fail = reject));
    const created = factory({
      noInitialRun: true,
      preRun: [],
      API: { config: {}, runtimeEnv: {} },
      instantiateWasm(imports: { env: Imports }, done: (...made: object[]) => void) {
        interpreter.#link(imports.env);
        WebAssembly.instantiate(module, imports as WebAssembly.Imports)
          .then((instance) => {
            interpreter.c = instance.exports as unknown as CExports;
            done(instance, module);
          })
          .catch(fail);
      },
    });
    interpreter.emscripten = await Promise.race([created, failed]);
    interpreter.memory = new Memory(interpreter.c);
    interpreter.useLinuxErrors = linuxErrors(interpreter);
    interpreter.#takeSnapshot();
    return interpreter;
  }

  /** An extension module leaves traces in the linker, which no snapshot holds. */
  get reusable(): boolean {
    const linked = Object.keys(this.emscripten.LDSO.loadedLibsByName).length;
    return linked === 1 && this.memory.bytes.length <= MAX_KEPT_BYTES;
  }

  reset(): void {
    for (const [at, bytes] of this.#snapshot) this.memory.put(at, bytes);
    this.c.__stack_pointer.value = this.c.__stack_high.value;
  }

  #takeSnapshot(): void {
    const { c, memory } = this;
    const aroundStack = [
      [0, c.__stack_low.value],
      [c.__stack_high.value, c.sbrk(0)],
    ] as const;
    this.#snapshot = aroundStack.map(([from, to]) => [from, memory.bytes.slice(from, to)]);
  }

  #link(imports: Imports): void {
    for (const name of UNUSED_HOOKS) imports[name] = () => null;
    imports._Py_CheckEmscriptenSignals_Helper = timeSlices(
      () => this.scheduler?.isSliceOver() ?? false,
      () => this.scheduler?.giveWay(),
    );
    for (const name of CALL_NAMES) {
      // WASI's calls return an error's number, and Linux's its negative.
      const sign = name.startsWith('fd_') ? 1 : -1;
      const toNumber = (answer: Result): Result =>
        typeof answer === 'string' ? sign * this.#errorNumber(answer) : (answer ?? 0);
      const onError = (error: unknown): Result => {
        const { code } = error as { code?: unknown };
        if (typeof code !== 'string') throw error;
        return toNumber(code);
      };
      // The C library reads the clock as it is set up, before there is any process.
      const builtIn = imports[name];
      const call = (...args: never[]): Answer => {
        try {
          const answer = ((this.calls?.[name] ?? builtIn) as (...args: never[]) => Answer)(...args);
          return answer instanceof Promise ? answer.then(toNumber, onError) : toNumber(answer);
        } catch (error) {
          return onError(error);
        }
      };
      const linked =
        stackSwitching && WAITING_CALLS.includes(name) ? new stackSwitching.Suspending(call) : call;
      // The linker reads a function's signature from it.
      imports[name] = Object.assign(linked, builtIn);
    }
  }

  #errorNumber(code: string): number {
    // Linux's EFBIG has the number of WASI's EINTR, on which Python's buffered files try again for ever.
    return this.emscripten.ERRNO_CODES[code === 'EFBIG' ? 'ENOSPC' : code] as number;
  }
}
