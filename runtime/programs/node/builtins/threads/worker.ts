import { Readable, Writable } from 'readable-stream';
import { NO_BYTES } from '../../../../kernel/bytes.ts';
import type { Child } from '../../../../kernel/kernel.ts';
import type { Exit, NodeJob, Stream } from '../../../../kernel/protocol.ts';
import { Pipe } from '../../../../shell/pipe.ts';
import { parseNodeArguments } from '../../arguments.ts';
import { codedError, invalidType } from '../../errors.ts';
import type { Handle } from '../../process/event-loop.ts';
import type { Program } from '../../program.ts';
import { Buffer } from '../buffer.ts';
import { EventEmitter } from '../events.ts';
import { path } from '../path.ts';
import { fileURLToPath } from '../url.ts';
import { pack, type Envelope } from './envelope.ts';
import { MessagePort, type Group } from './ports.ts';

export interface WorkerOptions {
  argv?: unknown[];
  execArgv?: string[];
  env?: Record<string, unknown> | symbol;
  eval?: boolean;
  name?: string;
  stdin?: boolean;
  stdout?: boolean;
  stderr?: boolean;
  workerData?: unknown;
  transferList?: unknown[];
  resourceLimits?: object;
}

/** What a thread is started with. */
export interface ThreadStart {
  id: number;
  name?: string;
  counts: Int32Array;
  /** Holds a Gift. */
  gift: Envelope<number>;
}

export interface Gift {
  parentPort: MessagePort;
  workerData: unknown;
  environment: Map<unknown, unknown>;
}

/** Node's own names. napi-rs looks for them, to keep its threads from holding the process open. */
const HANDLE = Symbol('kHandle');
const PUBLIC_PORT = Symbol('kPublicPort');

/** On a thread's `message` stream, this says that it has started. Anything else is the error that ended it. */
export const ONLINE = NO_BYTES;

export class Worker extends EventEmitter {
  threadId: number;
  readonly threadName?: string;
  readonly resourceLimits: object;
  readonly stdin: Writable | null;
  readonly stdout = new Readable({ read() {} });
  readonly stderr = new Readable({ read() {} });
  readonly [HANDLE]: Handle;
  readonly [PUBLIC_PORT]: MessagePort;
  readonly #program: Program;
  readonly #child: Child;
  #exited = false;

  constructor(
    group: Group,
    start: Omit<ThreadStart, 'gift'> & Pick<Gift, 'environment'>,
    file: unknown,
    options: WorkerOptions,
  ) {
    super();
    const program = (this.#program = group.program);
    const { kernel, loop, process } = program;
    const args = argumentsFor(program, file, options);
    const port = (this[PUBLIC_PORT] = new MessagePort(group));
    const { environment, ...identity } = start;
    const gift: Gift = {
      parentPort: new MessagePort(group, port),
      workerData: options.workerData,
      environment,
    };
    const moving = (options.transferList ?? []).filter((item) => item instanceof MessagePort);
    const { value, ports } = pack(gift, [gift.parentPort, ...moving]);
    const transfer = options.transferList?.filter((item) => item instanceof ArrayBuffer);
    // Cloned here, so that what cannot be cloned throws from the constructor.
    const thread = {
      ...identity,
      gift: MessagePort.seal({ value: structuredClone(value, { transfer }), ports }),
    };

    const input = new Pipe();
    const variables = Object.entries(
      typeof options.env === 'object' && options.env ? options.env : process.env,
    );
    const job: NodeJob = {
      ...{ kind: 'node', args, cwd: program.cwd, thread: thread satisfies ThreadStart },
      env: Object.fromEntries(variables.map(([name, given]) => [name, String(given)])),
      stdin: { bytes: NO_BYTES, ended: !options.stdin },
    };
    this.#child = kernel.spawn(job, {
      output: (stream, bytes) => loop.defer(() => this.#receive(stream, bytes, options)),
      input: () => input.read(),
    });
    void this.#child.exited.then((exit) => loop.defer(() => this.#finish(exit)));

    this.threadId = start.id;
    this.threadName = options.name;
    this.resourceLimits = { ...options.resourceLimits };
    this[HANDLE] = loop.handle();
    this.stdin = options.stdin
      ? new Writable({
          write: (bytes, _, done) => done(void input.write(new Uint8Array(bytes))),
          final: (done) => done(void input.end()),
        })
      : null;
    const forward = (message: unknown): unknown => this.emit('message', message);
    const isOnlyListener = (event: string): boolean => event === 'message' && this.listenerCount(event) === 0;
    this.on('newListener', (event) => isOnlyListener(event) && port.on('message', forward));
    this.on('removeListener', (event) => isOnlyListener(event) && port.off('message', forward));
  }

  postMessage(...args: Parameters<MessagePort['postMessage']>): void {
    this[PUBLIC_PORT].postMessage(...args);
  }

  terminate(): Promise<unknown> {
    if (this.#exited) return Promise.resolve(undefined);
    this.ref();
    this.#child.send({ type: 'signal', signal: 'SIGKILL' });
    return new Promise((resolve) => this.once('exit', resolve));
  }

  ref(): void {
    this[HANDLE].ref();
    this[PUBLIC_PORT].ref();
  }

  unref(): void {
    this[HANDLE].unref();
    this[PUBLIC_PORT].unref();
  }

  #receive(stream: Stream, bytes: Uint8Array, options: WorkerOptions): void {
    const { process, builtin } = this.#program;
    if (stream !== 'message') {
      if (!options[stream]) process[stream].write(bytes);
      if (options[stream] || this[stream].readableFlowing) this[stream].push(Buffer.from(bytes));
    } else if (bytes.length === ONLINE.length) this.emit('online');
    else {
      const [error, details] = builtin<typeof import('node:v8')>('v8').deserialize(bytes);
      MessagePort.drain(this[PUBLIC_PORT]);
      this.emit('error', error instanceof Error ? Object.assign(error, details) : error);
    }
  }

  #finish({ code, signal }: Exit): void {
    MessagePort.drain(this[PUBLIC_PORT]);
    this.#exited = true;
    this.threadId = -1;
    this[HANDLE].close();
    this[PUBLIC_PORT].close();
    for (const stream of [this.stdout, this.stderr]) stream.push(null);
    this.emit('exit', signal ? 1 : code);
  }
}

/** The command line of the `node` that the thread is. */
function argumentsFor(program: Program, file: unknown, options: WorkerOptions): string[] {
  const { cwd, process } = program;
  const execArgv = options.execArgv ?? (program.options.run.kind === 'file' ? process.execArgv : []);
  if (parseNodeArguments(execArgv, {}).run.kind !== 'stdin') {
    const message = `Initiated Worker with invalid execArgv flags: ${execArgv.join(', ')}`;
    throw codedError(Error, 'ERR_WORKER_INVALID_EXEC_ARGV', message);
  }
  return [...execArgv, ...entryOf(file, options, cwd), ...(options.argv ?? []).map(String)];
}

function entryOf(file: unknown, options: WorkerOptions, cwd: string): string[] {
  if (options.eval) return ['-e', String(file), '--'];
  if (file instanceof URL)
    return file.protocol === 'data:'
      ? ['-e', `import(${JSON.stringify(file.href)})`, '--']
      : [fileURLToPath(file)];
  if (typeof file !== 'string') throw invalidType('filename', 'of type string or an instance of URL', file);
  if (/^\.{0,2}\//.test(file)) return [path.resolve(cwd, file)];
  const message = `The worker script or module filename must be an absolute path or a relative path starting with './' or '../'. Received "${file}"`;
  throw codedError(TypeError, 'ERR_WORKER_PATH', message);
}
