import { Readable, Writable } from 'readable-stream';
import { concat, ownBytes } from '../../../../../common/bytes.ts';
import { NO_BYTES } from '../../../../kernel/bytes.ts';
import type { Child } from '../../../../kernel/kernel.ts';
import type { Exit, JobEvent, Stream } from '../../../../kernel/protocol.ts';
import { abortError, codedError } from '../../errors.ts';
import type { Handle } from '../../process/event-loop.ts';
import { addChannel } from '../../process/ipc.ts';
import type { Program } from '../../program.ts';
import { Buffer } from '../buffer.ts';
import { EventEmitter } from '../events.ts';
import { jobOf, type Parent } from './parent.ts';
import { announced, signalNamed, spawnError, stdioOf, type Options, type Request } from './request.ts';

export class ChildProcess extends EventEmitter {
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
  readonly #loop: Program['loop'];
  readonly #handle: Handle;
  /** Null ends the input. */
  readonly #input: (Uint8Array | null)[] = [];
  readonly #unsent: JobEvent[] = [];
  #onInput?: () => void;
  #child?: Child;

  constructor(parent: Parent, request: Request) {
    super();
    const { program, fs } = parent;
    const { kernel, loop } = program;
    this.#loop = loop;
    this.#handle = loop.handle();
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
    if (options.stdio?.includes('ipc')) this.stdio.push(null);
    this.spawnfile = request.file;
    this.spawnargs = [request.file, ...request.args];
    if (input === 'ignore') this.#input.push(null);
    else if (typeof input === 'number' && (input !== 0 || program.stdin.ended))
      this.#input.push(fs.readFileSync(input), null);

    const makeJob = jobOf(parent, announced(request, program.process.env, this));
    if (makeJob) this.pid = kernel.newPid();
    const receive = options.stdio?.includes('ipc')
      ? addChannel(this, program, options.serialization === 'advanced', (bytes) =>
          this.#send({ type: 'message', bytes: ownBytes(bytes) }),
        )
      : undefined;
    const deliver = (stream: Stream, bytes: Uint8Array): void => {
      if (stream === 'message') return receive?.(bytes);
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
      this.#child = kernel.spawn(
        job,
        {
          output: (stream, bytes) => loop.defer(() => deliver(stream, bytes)),
          input: async () =>
            input === 0
              ? program.stdin.read().then((bytes) => (bytes.length > 0 ? bytes : undefined))
              : this.#read(),
        },
        this.pid,
      );
      for (const event of this.#unsent) this.#child.send(event);
      void this.#child.exited.then((exit) => loop.defer(() => (receive?.(NO_BYTES), this.#finish(exit))));
      this.emit('spawn');
    });
    this.#limit(options);
  }

  /** Only there to be wrapped: see `announced`. */
  spawn(): void {}

  kill(given: string | number = 'SIGTERM'): boolean {
    if (this.exitCode !== null || this.signalCode !== null) return false;
    const signal = signalNamed(given);
    if (!signal && given !== 0) throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${given}`);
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
    if (signal?.aborted) this.#loop.nextTick(abort);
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
    this.#loop.nextTick(() => {
      for (const stream of [this.stdout, this.stderr])
        if (stream?.listenerCount('readable') === 0) stream.resume();
    });
    this.#loop.defer(() => this.emit('close', this.exitCode, this.signalCode));
  }
}
