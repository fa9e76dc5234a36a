import { concat } from '../../../../common/bytes.ts';
import { NO_BYTES } from '../../../kernel/bytes.ts';
import { systemError } from '../../../kernel/system-error.ts';
import { stackSwitching } from '../emscripten.ts';
import type { System } from './system.ts';
import { Channel, type Status } from './descriptors.ts';

/** Bytes on their way to a reader. It has no limit, so a write never waits. */
export class ByteQueue {
  ended = false;
  /** The reader has gone. */
  abandoned = false;
  readonly #parts: Uint8Array[] = [];

  get ready(): boolean {
    return this.#parts.length > 0 || this.ended;
  }

  push(bytes: Uint8Array): void {
    if (this.abandoned) throw systemError('EPIPE');
    if (bytes.length > 0) this.#parts.push(bytes);
  }

  take(length: number, peek = false): Uint8Array {
    let count = 0;
    for (let size = 0; size < length && count < this.#parts.length;)
      size += (this.#parts[count++] as Uint8Array).length;
    const taken = this.#parts.splice(0, count);
    const bytes = count > 1 ? concat(taken) : (taken[0] ?? NO_BYTES);
    const kept = peek ? bytes : bytes.subarray(length);
    if (kept.length > 0) this.#parts.unshift(kept);
    return bytes.subarray(0, length);
  }
}

export class PipeEnd extends Channel {
  readonly #queue: ByteQueue;

  constructor(queue: ByteQueue, end: 'read' | 'write') {
    super();
    this.#queue = queue;
    this.flags = end === 'read' ? 0 : 1;
  }

  get #writes(): boolean {
    return (this.flags & 1) === 1;
  }

  status = (): Status => ({ kind: 'pipe' });
  override readable = (): boolean => !this.#writes && this.#queue.ready;
  read = (length: number): Uint8Array => this.#queue.take(length);
  write = (bytes: Uint8Array): void => this.#queue.push(bytes);

  override close(): void {
    this.#queue[this.#writes ? 'ended' : 'abandoned'] = true;
  }
}

/** It asks for input only when a thread waits for some, so what Python does not read is left for the next command. */
export class StandardInput extends Channel {
  wasRead = false;
  readonly #system: System;
  readonly #queue = new ByteQueue();
  #asking = false;

  constructor(system: System) {
    super();
    const { stdin, interactive } = system.job;
    this.#system = system;
    this.#queue.push(stdin.bytes);
    this.#queue.ended = stdin.ended;
    this.isTerminal = interactive;
    this.flags = 0;
  }

  status = (): Status => ({ kind: this.isTerminal ? 'device' : 'pipe' });
  write(): void {}

  override readable(): boolean {
    const { kernel, scheduler } = this.#system;
    if (this.#queue.ready || this.#asking) return this.#queue.ready;
    if (stackSwitching) {
      this.#asking = true;
      void kernel
        .input()
        .catch(() => undefined)
        .then((bytes) => this.#receive(bytes))
        .then(scheduler.notify);
    } else if (kernel.inputSync) this.#receive(kernel.inputSync());
    return this.#queue.ready;
  }

  read(length: number): Uint8Array {
    this.wasRead = true;
    return this.#queue.take(length);
  }

  #receive(bytes: Uint8Array | undefined): void {
    this.#asking = false;
    if (bytes) this.#queue.push(bytes);
    else this.#queue.ended = true;
  }
}

export class StandardOutput extends Channel {
  readonly write: (bytes: Uint8Array) => void;

  constructor({ kernel, job }: System, stream: 'stdout' | 'stderr') {
    super();
    this.write = (bytes) => kernel.output(stream, bytes);
    this.isTerminal = job.terminal !== undefined;
    this.flags = 1;
  }

  status = (): Status => ({ kind: this.isTerminal ? 'device' : 'pipe' });
  override readable = (): boolean => false;
  read = (): Uint8Array => NO_BYTES;
}

const MAX_RANDOM_BYTES = 65_536;
const random = (length: number): Uint8Array =>
  crypto.getRandomValues(new Uint8Array(Math.min(length, MAX_RANDOM_BYTES)));

export const DEVICES: Record<string, Channel['read']> = {
  '/dev/null': () => NO_BYTES,
  '/dev/zero': (length) => new Uint8Array(length),
  '/dev/random': random,
  '/dev/urandom': random,
};

export class Device extends Channel {
  readonly read: Channel['read'];

  constructor(read: Channel['read']) {
    super();
    this.read = read;
  }

  status = (): Status => ({ kind: 'device', mode: 0o666 });
  write(): void {}
}
