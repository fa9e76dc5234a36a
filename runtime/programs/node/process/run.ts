/** The life of one `node` process, from its arguments to its exit code. */
import { encode } from '../../../kernel/bytes.ts';
import { killedBy, type Exit } from '../../../kernel/protocol.ts';
import { parseNodeArguments } from '../arguments.ts';
import { BUILTIN_NAMES, builtinsOf } from '../builtins/index.ts';
import { inspect } from '../builtins/inspect.ts';
import type { Threads } from '../builtins/threads/index.ts';
import { codedError } from '../errors.ts';
import type { Surroundings } from '../launch.ts';
import { Loader } from '../modules/loader.ts';
import type { Program } from '../program.ts';
import { crashReport } from './crash-report.ts';
import { runEntry } from './entry.ts';
import { EventLoop } from './event-loop.ts';
import { installGlobals } from './globals.ts';
import { openParentChannel } from './ipc.ts';
import streamProcess from './next-tick.cjs';
import { createProcess, deliverSignal } from './process-object.ts';
import { installStackTraces } from './stack-traces.ts';
import { StandardInput } from './standard-input.ts';

/** Thrown to unwind the stack, since a worker cannot stop in the middle of a call. */
const EXITED = Symbol('process.exit');
const UNSETTLED_TOP_LEVEL_AWAIT = 13;

export function runProcess(surroundings: Surroundings): Promise<Exit> {
  const { job, kernel, faults } = surroundings;
  let state: 'running' | 'exiting' | 'exited' = 'running';
  let entryPending = false;
  let report: (exit: Exit) => void;

  function exit(code?: number, signal?: string): never {
    if (state === 'running' && !signal) {
      state = 'exiting';
      if (code !== undefined) process.exitCode = code;
      loop.attempt(() => process.emit('exit', process.exitCode ?? 0));
      for (const cleanup of program.cleanups) loop.attempt(cleanup);
    }
    if (state !== 'exited') {
      state = 'exited';
      loop.stop();
      const outcome = signal ? killedBy(signal) : { code: (process.exitCode ?? 0) & 0xff };
      const result = { ...outcome, readInput: program.stdin.used };
      kernel.exit(result);
      // Promises of this process may still be queued, and must not run, or fail, in the next one.
      setImmediate(() => faults.afterReports(() => report(result)));
    }
    throw EXITED;
  }

  /** For calls from outside the program, where there is no stack to unwind. */
  function contained(action: () => void): void {
    try {
      if (state !== 'exited') action();
    } catch (error) {
      if (error !== EXITED) contained(() => crash(error, 7));
    }
  }

  const threads = (): Threads => program.builtin('internal/threads');

  function crash(error: unknown, code = 1): void {
    if (job.thread) threads().reportCrash(error);
    else kernel.output('stderr', encode(crashReport(program, error)));
    process.exitCode = code;
    exit();
  }

  function onError(error: unknown, origin = 'uncaughtException'): void {
    contained(() => {
      process.emit('uncaughtExceptionMonitor', error, origin);
      if (state === 'exiting' || !process.emit('uncaughtException', error, origin)) crash(error);
    });
  }

  function onRejection(reason: unknown, promise: Promise<unknown>): void {
    const mode = program.options.flags['unhandled-rejections']?.at(-1);
    if (process.emit('unhandledRejection', reason, promise) || mode === 'none') return;
    if (mode === 'warn') return process.emitWarning(inspect(reason), 'UnhandledPromiseRejectionWarning');
    onError(reason instanceof Error ? reason : unhandled(reason), 'unhandledRejection');
  }

  function onIdle(): void {
    const before = loop.activity;
    loop.run(() => process.emit('beforeExit', process.exitCode ?? 0));
    // Listeners may have found more to do, at once or from a promise.
    setImmediate(() => {
      if (loop.activity === before)
        contained(() => exit(process.exitCode ?? (entryPending ? UNSETTLED_TOP_LEVEL_AWAIT : 0)));
    });
  }

  const loop = new EventLoop({ onError, onIdle, afterReports: faults.afterReports });
  const program = {
    ...surroundings,
    options: parseNodeArguments(job.args, job.env),
    loop,
    stdin: new StandardInput(job, kernel),
    cwd: kernel.files.find(job.cwd)?.path ?? job.cwd,
    cleanups: [] as Program['cleanups'],
    exit,
    checkAlive() {
      if (state === 'exited') throw EXITED;
    },
  } as Program;
  const process = (program.process = createProcess(program));
  const loader = new Loader(program, BUILTIN_NAMES);
  program.builtin = builtinsOf(program, loader);

  streamProcess.nextTick = (process as unknown as NodeJS.Process).nextTick;
  faults.onError = onError;
  faults.onRejection = (reason, promise) => loop.run(() => onRejection(reason, promise));
  const receive = job.messages?.startsWith('ipc') ? openParentChannel(program) : undefined;
  kernel.onEvent((event) => {
    if (event.type === 'signal') contained(() => deliverSignal(program, event.signal));
    if (event.type === 'message') receive?.(event.bytes);
  });
  installStackTraces(program);
  installGlobals(program);
  if (job.thread) threads();

  return new Promise((resolve) => {
    report = resolve;
    // From a task of its own, so that no promise of the program's runs before its ticks.
    setImmediate(() =>
      loop.run(() => {
        const pending = runEntry(program, loader);
        entryPending = pending !== undefined;
        pending?.finally(() => (entryPending = false)).catch(onError);
      }),
    );
  });
}

function unhandled(reason: unknown): Error {
  const message =
    'This error originated either by throwing inside of an async function without a catch block, or by rejecting ' +
    `a promise which was not handled with .catch(). The promise rejected with the reason "${typeof reason === 'string' ? reason : inspect(reason)}".`;
  return codedError(Error, 'ERR_UNHANDLED_REJECTION', message);
}
