import { Readable, Writable } from 'readable-stream';
import { concat } from '../../../../common/bytes.ts';
import { NO_BYTES } from '../../bytes.ts';
import type { Child } from '../../kernel.ts';
import {
  SIGNALS,
  type Exit,
  type JobEvent,
  type Launch,
  type NodeJob,
  type ShellJob,
  type Stream,
} from '../../protocol.ts';
import { ERRORS, type ErrorCode } from '../../system-error.ts';
import { runToEnd } from '../blocking/run-to-end.ts';
import { abortError, codedError, invalidType, named, unavailable } from '../errors.ts';
import { addChannel } from '../process/ipc.ts';
import type { Callback, Program } from '../program.ts';
import { Buffer, bytesOf } from './buffer.ts';
import { EventEmitter } from './events.ts';
import { pathOf } from './fs/operations.ts';
import { path } from './path.ts';

type Stdio = string | number | { fd?: number } | null | undefined;

interface Options {
  cwd?: string | URL;
  env?: Record<string, unknown>;
  shell?: boolean | string;
  stdio?: string | Stdio[];
  input?: unknown;
  encoding?: BufferEncoding | 'buffer';
  timeout?: number;
  killSignal?: string;
  maxBuffer?: number;
  signal?: AbortSignal;
  silent?: boolean;
  execArgv?: string[];
}

interface Request {
  file: string;
  args: string[];
  options: Options;
  callback?: Callback;
}

const MAX_BUFFER = 1024 * 1024;
const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** Takes `(file, args?, options?, callback?)` apart. */
function requestOf([file, ...rest]: unknown[], defaults?: Options): Request {
  if (typeof file !== 'string' && !(file instanceof URL)) throw invalidType('file', 'of type string', file);
  const options = rest.find((arg) => typeof arg === 'object' && arg && !Array.isArray(arg));
  const callback = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
  return {
    file: pathOf(file),
    args: rest.find(Array.isArray)?.map(String) ?? [],
    options: { ...defaults, ...Object(options) },
    callback,
  };
}

/** For each of the three streams: a pipe, nothing, or one of the parent's descriptors. */
function stdioOf({ stdio }: Options): ('pipe' | 'ignore' | number)[] {
  return [0, 1, 2].map((fd) => {
    const given = (typeof stdio === 'string' ? stdio : stdio?.[fd]) ?? 'pipe';
    if (given === 'inherit') return fd;
    if (typeof given === 'string') return given === 'ignore' ? 'ignore' : 'pipe';
    const number = typeof given === 'number' ? given : given.fd;
    if (typeof number !== 'number') throw unavailable('Giving a child a stream that has no descriptor');
    return number;
  });
}

function spawnError(code: ErrorCode, call: string, { file, args }: Request): Error {
  const syscall = `${call} ${file}`;
  return Object.assign(new Error(`${syscall} ${code}`), {
    errno: -ERRORS[code][0],
    code,
    syscall,
    path: file,
    spawnargs: args,
  });
}

const decoded = (bytes: Uint8Array, { encoding }: Options): string | Buffer =>
  encoding && encoding !== 'buffer' ? Buffer.from(bytes).toString(encoding) : Buffer.from(bytes);

const commandLine = ({ file, args }: Request): string => [file, ...args].join(' ');

export function create(program: Program): object {
  const { kernel, loop, process } = program;
  const fs = program.builtin<typeof import('node:fs')>('fs');
  const caller = { engine: program, files: kernel.files, pid: kernel.pid, deadline: Infinity };
  let nextPid = kernel.pid * 100;

  /** Undefined when there is no such program, or no such folder. */
  function jobOf(request: Request): ((stdin: Launch['stdin']) => NodeJob | ShellJob) | undefined {
    program.checkAlive();
    const { file, args, options } = request;
    const cwd = path.resolve(program.cwd, pathOf(options.cwd ?? ''));
    const variables = Object.entries(options.env ?? process.env).filter(([, value]) => value !== undefined);
    const env = Object.fromEntries(variables.map(([name, value]) => [name, String(value)]));
    const shell =
      (command: string) =>
      (stdin: Launch['stdin']): ShellJob => ({ kind: 'shell', command, cwd, env, stdin });
    if (kernel.files.find(cwd)?.inode.kind !== 'folder') return undefined;
    if (options.shell) return shell(commandLine(request));
    if ((file === 'node' || file === process.execPath) && !args.includes('--test')) {
      const messages = options.stdio?.includes('ipc') ? 'ipc' : undefined;
      return (stdin) => ({ kind: 'node', args, cwd, env, stdin, messages });
    }
    const lookUp = shell(`command -v ${quote(file)}`)({ bytes: NO_BYTES, ended: true });
    return runToEnd(lookUp, { ...caller, output() {} }).code === 0
      ? shell([file, ...args].map(quote).join(' '))
      : undefined;
  }

  class ChildProcess extends EventEmitter {
    pid?: number;
    stdin: Writable | null;
    stdout: Readable | null;
    stderr: Readable | null;
    stdio: unknown[];
    spawnfile: string;
    spawnargs: string[];
    exitCode: number | null = null;
    signalCode: string | null = null;
    killed = false;
    readonly #handle = loop.handle();
    /** Null ends the input. */
    readonly #input: (Uint8Array | null)[] = [];
    readonly #unsent: JobEvent[] = [];
    #onInput?: () => void;
    #child?: Child;

    constructor(request: Request) {
      super();
      const { options } = request;
      const [input, output, errors] = stdioOf(options);
      const feed = (bytes: Uint8Array | null, done: () => void): void => {
        this.#input.push(bytes && new Uint8Array(bytes));
        this.#onInput?.();
        done();
      };
      const pipe = (kind: unknown): Readable | null => (kind === 'pipe' ? new Readable({ read() {} }) : null);
      this.stdin =
        input === 'pipe'
          ? new Writable({ write: (bytes, _, done) => feed(bytes, done), final: (done) => feed(null, done) })
          : null;
      this.stdio = [this.stdin, (this.stdout = pipe(output)), (this.stderr = pipe(errors))];
      this.spawnfile = request.file;
      this.spawnargs = [request.file, ...request.args];
      if (input === 'ignore') this.#input.push(null);
      else if (typeof input === 'number' && (input !== 0 || program.stdin.ended))
        this.#input.push(fs.readFileSync(input), null);

      const makeJob = jobOf(request);
      if (makeJob) this.pid = ++nextPid;
      const receive = options.stdio?.includes('ipc')
        ? addChannel(this, program, (json) => this.#send({ type: 'message', json }))
        : undefined;
      const deliver = (stream: Stream, bytes: Uint8Array): void => {
        if (stream === 'message') return receive?.(Buffer.from(bytes).toString() || null);
        const to = stream === 'stdout' ? output : errors;
        if (typeof to === 'number') fs.writeSync(to, bytes);
        else this[stream]?.push(Buffer.from(bytes));
      };
      // A moment later, so that input written straight away is there for a child that reads it synchronously.
      loop.defer(() => {
        if (!makeJob) return this.#fail(spawnError('ENOENT', 'spawn', request));
        const ready = this.#input.splice(0);
        const job = makeJob({
          bytes: concat(ready.filter((part) => part !== null)),
          ended: ready.includes(null),
        });
        this.#child = kernel.spawn(job, {
          output: (stream, bytes) => loop.defer(() => deliver(stream, bytes)),
          input: async () =>
            input === 0
              ? program.stdin.read().then((bytes) => (bytes.length > 0 ? bytes : undefined))
              : this.#read(),
        });
        for (const event of this.#unsent) this.#child.send(event);
        void this.#child.exited.then((exit) => loop.defer(() => (receive?.(null), this.#finish(exit))));
        this.emit('spawn');
      });
      this.#limit(options);
    }

    kill(given: string | number = 'SIGTERM'): boolean {
      if (this.exitCode !== null || this.signalCode !== null) return false;
      const signal = Object.keys(SIGNALS).find((name) => name === given || SIGNALS[name] === given);
      if (!signal && given !== 0)
        throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${given}`);
      if (signal) this.#send({ type: 'signal', signal });
      return (this.killed = true);
    }

    ref(): void {
      this.#handle.ref();
    }

    unref(): void {
      this.#handle.unref();
    }

    #limit({ timeout, killSignal, signal }: Options): void {
      const timer = timeout ? setTimeout(() => this.kill(killSignal), timeout) : undefined;
      const abort = (): unknown => this.kill(killSignal) && this.emit('error', abortError(signal));
      if (signal?.aborted) loop.nextTick(abort);
      signal?.addEventListener('abort', abort);
      this.once('close', () => clearTimeout(timer));
    }

    #send(event: JobEvent): void {
      if (this.#child) this.#child.send(event);
      else this.#unsent.push(event);
    }

    async #read(): Promise<Uint8Array | undefined> {
      while (this.#input.length === 0) await new Promise<void>((resolve) => (this.#onInput = resolve));
      return this.#input.shift() ?? undefined;
    }

    #fail(error: Error): void {
      this.exitCode = Reflect.get(error, 'errno');
      this.#close();
      this.emit('error', error);
    }

    #finish({ code, signal }: Exit): void {
      [this.exitCode, this.signalCode] = signal ? [null, signal] : [code, null];
      this.#close();
      this.emit('exit', this.exitCode, this.signalCode);
    }

    #close(): void {
      this.#handle.close();
      this.stdin?.destroy();
      for (const stream of [this.stdout, this.stderr]) stream?.push(null);
      loop.nextTick(() => {
        for (const stream of [this.stdout, this.stderr])
          if (stream?.listenerCount('readable') === 0) stream.resume();
      });
      loop.defer(() => this.emit('close', this.exitCode, this.signalCode));
    }
  }

  function execFile(request: Request): ChildProcess {
    const { options, callback } = request;
    const child = new ChildProcess({ ...request, options: { ...options, stdio: 'pipe' } });
    const streams = ['stdout', 'stderr'] as const;
    const parts = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    let failure: Error | undefined;
    for (const name of streams) {
      let room = options.maxBuffer ?? MAX_BUFFER;
      if (options.encoding && options.encoding !== 'buffer') child[name]?.setEncoding(options.encoding);
      child[name]?.on('data', (chunk: string | Buffer) => {
        const bytes = bytesOf(chunk, options.encoding);
        parts[name].push(bytes.subarray(0, Math.max(room, 0)));
        if ((room -= bytes.length) >= 0) return;
        failure ??= codedError(
          RangeError,
          'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
          `${name} maxBuffer length exceeded`,
        );
        child.kill(options.killSignal);
      });
    }
    child.on('error', (error) => (failure ??= error));
    child.on('close', (code, signal) => {
      const [stdout, stderr] = streams.map((name) => decoded(concat(parts[name]), options));
      const cmd = commandLine(request);
      if (code !== 0)
        failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
          code,
          killed: child.killed,
          signal,
        });
      callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout, stderr);
    });
    return child;
  }

  function spawnSync(request: Request): Record<string, unknown> {
    const { options } = request;
    const [input, ...targets] = stdioOf(options);
    const makeJob = jobOf(request);
    if (!makeJob) {
      return {
        error: spawnError('ENOENT', 'spawnSync', request),
        status: null,
        signal: null,
        output: null,
        pid: 0,
        stdout: null,
        stderr: null,
      };
    }
    const parts: Uint8Array[][] = [[], []];
    const output = (stream: Stream, bytes: Uint8Array): void => {
      const at = stream === 'stdout' ? 0 : 1;
      const target = targets[at];
      if (typeof target === 'number') fs.writeSync(target, bytes);
      else if (target === 'pipe') parts[at]?.push(new Uint8Array(bytes));
    };
    const inherited =
      typeof input === 'number' && (input !== 0 || program.stdin.ended) ? fs.readFileSync(input) : NO_BYTES;
    const bytes = options.input == null ? inherited : new Uint8Array(bytesOf(options.input));
    const deadline = performance.now() + (options.timeout || Infinity);
    const { code, signal, late } = runToEnd(makeJob({ bytes, ended: true }), { ...caller, output, deadline });

    const whole = parts.map(concat);
    const [stdout, stderr] = whole.map((all, at) => (targets[at] === 'pipe' ? decoded(all, options) : null));
    const tooMuch = whole.some((all) => all.length > (options.maxBuffer ?? MAX_BUFFER));
    const error =
      late || tooMuch
        ? { error: spawnError(late ? 'ETIMEDOUT' : 'ENOBUFS', 'spawnSync', request) }
        : undefined;
    return {
      ...error,
      status: signal ? null : code,
      signal: signal ?? null,
      output: [null, stdout, stderr],
      pid: ++nextPid,
      stdout,
      stderr,
    };
  }

  function execFileSync(request: Request): unknown {
    const { error, ...result } = spawnSync(request);
    if (!request.options.stdio && result.stderr) process.stderr.write(result.stderr as string);
    if (!error && result.status === 0) return result.stdout;
    const said = String(result.stderr ?? '');
    throw Object.assign(
      error ?? new Error(`Command failed: ${commandLine(request)}${said && `\n${said}`}`),
      result,
    );
  }

  function withPromise(defaults: Options): Callback {
    const promised = (...args: unknown[]): object => {
      let child: ChildProcess | undefined;
      const promise = new Promise((resolve, reject) => {
        const callback: Callback = (error, stdout, stderr) =>
          error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
        child = execFile({ ...requestOf(args, defaults), callback });
      });
      return Object.assign(promise, { child });
    };
    return Object.assign((...args: unknown[]) => execFile(requestOf(args, defaults)), {
      [Symbol.for('nodejs.util.promisify.custom')]: promised,
    });
  }

  return {
    ...named({ ChildProcess }),
    spawn: (...args: unknown[]) => new ChildProcess(requestOf(args)),
    exec: withPromise({ shell: true, encoding: 'utf8' }),
    execFile: withPromise({ encoding: 'utf8' }),
    spawnSync: (...args: unknown[]) => spawnSync(requestOf(args)),
    execSync: (...args: unknown[]) => execFileSync(requestOf(args, { shell: true })),
    execFileSync: (...args: unknown[]) => execFileSync(requestOf(args)),
    fork(...given: unknown[]) {
      const { file, args, options } = requestOf(given);
      const execArgv = options.execArgv ?? (program.options.run.kind === 'eval' ? [] : process.execArgv);
      const each = typeof options.stdio === 'string' ? options.stdio : options.silent ? 'pipe' : 'inherit';
      const stdio = Array.isArray(options.stdio) ? options.stdio : [each, each, each, 'ipc'];
      return new ChildProcess({
        file: 'node',
        args: [...execArgv, file, ...args],
        options: { ...options, stdio, shell: false },
      });
    },
  };
}
