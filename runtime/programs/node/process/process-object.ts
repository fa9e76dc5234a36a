import { encode } from '../../../kernel/bytes.ts';
import { SIGNALS } from '../../../kernel/protocol.ts';
import { systemError } from '../../../kernel/system-error.ts';
import { EventEmitter } from '../builtins/events.ts';
import { path } from '../builtins/path.ts';
import { invalidType, lacking, requireFunction } from '../errors.ts';
import type { Process, Program } from '../program.ts';
import { parseEnv } from './env-file.ts';
import { machineFacts } from './machine-facts.ts';
import { useSourceMaps } from './stack-traces.ts';
import { inputStream, outputStream } from './stdio.ts';
import type { SetTimeZone } from './time-zone.ts';

const EXEC_PATH = '/opt/node/bin/node';

export function createProcess(program: Program): Process {
  const { kernel, loop, options } = program;
  const process = new EventEmitter() as Process;
  let mask = 0o022;
  let exitCode: number | undefined;

  const nanoseconds = (): bigint => BigInt(Math.round(performance.now() * 1e6));
  function hrtime([seconds, nanos] = [0, 0]): number[] {
    const elapsed = nanoseconds() - BigInt(seconds * 1e9 + nanos);
    return [Number(elapsed / 1_000_000_000n), Number(elapsed % 1_000_000_000n)];
  }

  Object.assign(process, {
    ...lacking('process', 'dlopen execve setuid setgid seteuid setegid setgroups initgroups'),
    ...machineFacts(program),
    title: options.flags.title?.at(-1) ?? 'node',
    pid: kernel.pid,
    ppid: 1,
    execPath: EXEC_PATH,
    argv0: 'node',
    argv: [EXEC_PATH, ...options.args],
    execArgv: options.execArgv,
    env: environment(program),
    noDeprecation: options.flags['no-deprecation'] && true,
    cwd: () => program.cwd,
    chdir(folder: string) {
      const found = kernel.files.find(path.resolve(program.cwd, folder));
      if (found?.inode.kind === 'folder') return void (program.cwd = found.path);
      const error = systemError(found ? 'ENOTDIR' : 'ENOENT');
      throw Object.assign(error, {
        message: `${error.message}, chdir '${program.cwd}' -> '${folder}'`,
        syscall: 'chdir',
      });
    },
    exit(code?: number) {
      if (code !== undefined) process.exitCode = code;
      program.exit();
    },
    reallyExit: (code?: number) => program.exit(code),
    abort: () => program.exit(undefined, 'SIGABRT'),
    kill(pid: number, given: string | number = 'SIGTERM') {
      const signal = Object.keys(SIGNALS).find((name) => name === given || SIGNALS[name] === given);
      if (pid === kernel.pid) return (signal && deliverSignal(program, signal), true);
      // A negative number names a group, and a process takes its children with it anyway.
      if (kernel.kill(Math.abs(pid), signal)) return true;
      throw Object.assign(systemError('ESRCH'), { message: 'kill ESRCH', syscall: 'kill' });
    },
    nextTick(callback: unknown, ...args: unknown[]) {
      requireFunction('callback', callback);
      loop.nextTick(() => callback(...args));
    },
    hrtime: Object.assign(hrtime, { bigint: nanoseconds }),
    umask: (next = mask) => ([mask, (mask = next)] as const)[0],
    ...Object.fromEntries(['getuid', 'geteuid', 'getgid', 'getegid'].map((name) => [name, () => 1000])),
    getgroups: () => [1000],
    emitWarning: (...args: Parameters<typeof warningOf>) => warn(program, warningOf(...args)),
    getBuiltinModule(name: string) {
      const { isBuiltin } = program.builtin<{ isBuiltin(name: string): boolean }>('module');
      return isBuiltin(name) ? program.builtin(name.replace(/^node:/, '')) : undefined;
    },
    loadEnvFile(file = '.env') {
      const text = program.builtin<typeof import('node:fs')>('fs').readFileSync(file, 'utf8');
      for (const [name, value] of Object.entries(parseEnv(text))) process.env[name] ??= value;
    },
    setSourceMapsEnabled: (enabled: boolean) => useSourceMaps(program, enabled),
    hasUncaughtExceptionCaptureCallback: () => false,
    openStdin: () => (process as unknown as NodeJS.Process).stdin.resume(),
    ref: (handle?: { ref?(): void }) => handle?.ref?.(),
    unref: (handle?: { unref?(): void }) => handle?.unref?.(),
    _rawDebug: (...args: unknown[]) =>
      kernel.output(
        'stderr',
        encode(`${program.builtin<typeof import('node:util')>('util').format(...args)}\n`),
      ),
  });

  lazily(process, 'stdout', () => outputStream(program, 'stdout'));
  lazily(process, 'stderr', () => outputStream(program, 'stderr'));
  lazily(process, 'stdin', () => inputStream(program));
  Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });
  Object.defineProperty(process, 'sourceMapsEnabled', {
    enumerable: true,
    get: () => !!program.mappedSources,
  });
  Object.defineProperty(process, 'exitCode', {
    enumerable: true,
    get: () => exitCode,
    set(code: unknown) {
      if (
        code !== undefined &&
        code !== null &&
        (typeof code === 'boolean' || !Number.isInteger(Number(code)))
      ) {
        throw invalidType('code', 'of type number', code);
      }
      exitCode = code === undefined || code === null ? undefined : Number(code);
    },
  });

  const reportTraps = (event: string | symbol, adding: boolean): void => {
    if (typeof event !== 'string' || !(event in SIGNALS)) return;
    kernel.traps(
      Object.keys(SIGNALS).filter((name) => process.listenerCount(name) > 0 || (adding && name === event)),
    );
  };
  process.on('removeListener', (event) => reportTraps(event, false));
  process.on('newListener', (event) => reportTraps(event, true));
  return process;
}

export function deliverSignal({ process, loop, exit }: Program, signal: string): void {
  if (signal === 'SIGKILL' || process.listenerCount(signal) === 0) exit(undefined, signal);
  loop.defer(() => process.emit(signal, signal, SIGNALS[signal]));
}

/** Defines a property whose value is made on first use. */
export function lazily(target: object, key: string, make: () => unknown, enumerable = true): void {
  let made: { value: unknown } | undefined;
  const settle = (owner: object, value: unknown): unknown => {
    Reflect.defineProperty(owner, key, { value, enumerable, writable: true, configurable: true });
    return value;
  };
  // Jest copies these accessors to objects of its own.
  Object.defineProperty(target, key, {
    enumerable,
    configurable: true,
    get: () => (made ??= { value: settle(target, make()) }).value,
    set(this: object, value: unknown) {
      settle(this, value);
    },
  });
}

/** Whatever is stored in the environment becomes a string. */
function environment(program: Program): Record<string, string> {
  function changed(name: string | symbol, done: boolean): boolean {
    if (name === 'TZ') followTimeZone(program);
    return done;
  }
  return new Proxy(
    { ...program.job.env },
    {
      set: (env, name, value) => changed(name, Reflect.set(env, name, String(value))),
      deleteProperty: (env, name) => changed(name, Reflect.deleteProperty(env, name)),
    },
  );
}

export function followTimeZone(program: Program): void {
  program.builtin<SetTimeZone>('internal/time-zone')(program.process.env.TZ);
}

function warningOf(
  warning: string | Error,
  type?: string | { type?: string; code?: string; detail?: string },
  code?: string,
): Error {
  if (typeof warning !== 'string') return warning;
  const { type: name = 'Warning', ...details } = typeof type === 'object' ? type : { type, code };
  const given = Object.entries(details).filter(([, value]) => typeof value === 'string');
  return Object.assign(
    new Error(warning),
    { name: typeof name === 'string' ? name : 'Warning' },
    Object.fromEntries(given),
  );
}

function warn(
  { process, loop, kernel, options }: Program,
  warning: Error & { code?: string; detail?: string },
): void {
  const { name, code, message, detail } = warning;
  if (name === 'DeprecationWarning' && 'noDeprecation' in process && process.noDeprecation) return;
  const silenced = options.flags['disable-warning']?.some((given) => given === name || given === code);
  loop.nextTick(() => {
    if (!silenced && !options.flags['no-warnings'] && process.env.NODE_NO_WARNINGS !== '1') {
      const text = `(node:${kernel.pid}) ${code ? `[${code}] ` : ''}${name}: ${message}${detail ? `\n${detail}` : ''}\n`;
      kernel.output('stderr', encode(text));
    }
    process.emit('warning', warning);
  });
}
