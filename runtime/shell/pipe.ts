import type { Input } from './host.ts';

/** How far a writer may run ahead of its reader. */
const CAPACITY = 64 * 1024;

/** A queue of bytes with one end to write to, and one to read from. */
export class Pipe implements Input {
  readonly kind: Input['kind'];
  readonly #onEmpty?: () => void;
  #chunks: Uint8Array[] = [];
  #size = 0;
  #ended = false;
  #abandoned = false;
  #waiting: (() => void)[] = [];

  /** `onEmpty` hears that a reader waits. */
  constructor(kind: Input['kind'] = 'finite', onEmpty?: () => void) {
    this.kind = kind;
    this.#onEmpty = onEmpty;
  }

  /** An input that holds these bytes and no more. */
  static of(bytes: Uint8Array = new Uint8Array()): Pipe {
    const pipe = new Pipe();
    pipe.write(bytes);
    pipe.end();
    return pipe;
  }

  /** Whether the reader has gone, as `head` does once it has its lines. */
  get abandoned(): boolean {
    return this.#abandoned;
  }

  write(bytes: Uint8Array): void {
    if (bytes.length === 0 || this.#abandoned) return;
    this.#chunks.push(bytes);
    this.#size += bytes.length;
    this.#wake();
  }

  /** Resolves once the reader has caught up, or has gone. */
  async drained(): Promise<void> {
    while (this.#size > CAPACITY) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  end(): void {
    this.#ended = true;
    this.#wake();
  }

  abandon(): void {
    this.#abandoned = true;
    this.#chunks = [];
    this.#size = 0;
    this.end();
  }

  async read(signal?: AbortSignal): Promise<Uint8Array | undefined> {
    while (this.#size === 0 && !this.#ended && !signal?.aborted) {
      this.#onEmpty?.();
      await this.#change(signal);
    }
    if (signal?.aborted) return undefined;
    const chunk = this.#chunks.shift();
    this.#size -= chunk?.length ?? 0;
    this.#wake();
    return chunk;
  }

  unread(bytes: Uint8Array): void {
    if (bytes.length === 0 || this.#abandoned) return;
    this.#chunks.unshift(bytes);
    this.#size += bytes.length;
    this.#wake();
  }

  #change(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        signal?.removeEventListener('abort', done);
        resolve();
      };
      signal?.addEventListener('abort', done);
      this.#waiting.push(done);
    });
  }

  #wake(): void {
    for (const resume of this.#waiting.splice(0)) resume();
  }
}
