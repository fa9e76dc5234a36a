import { concat } from '../../../../common/bytes.ts';
import { NO_BYTES } from '../../../kernel/bytes.ts';
import type { Kernel } from '../../../kernel/kernel.ts';
import type { Launch } from '../../../kernel/protocol.ts';
import { systemError } from '../../../kernel/system-error.ts';

/** File descriptor 0, shared by `process.stdin` and `fs`. */
export class StandardInput {
  used = false;
  #bytes: Uint8Array;
  #ended: boolean;
  readonly #kernel: Kernel;

  constructor({ stdin }: Launch, kernel: Kernel) {
    this.#bytes = stdin.bytes;
    this.#ended = stdin.ended;
    this.#kernel = kernel;
  }

  get ended(): boolean {
    return this.#ended;
  }

  /** Up to `most` bytes, or with no number, all the rest. It blocks for them where a worker can. */
  readNow(most?: number): Uint8Array {
    this.used = true;
    const parts = [this.#bytes];
    while (!this.#ended && (most === undefined || parts.at(-1)?.length === 0)) {
      if (!this.#kernel.inputSync) {
        const why = 'waiting for input needs a cross-origin isolated page; read process.stdin';
        throw systemError('EAGAIN', why);
      }
      const more = this.#kernel.inputSync();
      if (more) parts.push(more);
      else this.#ended = true;
    }
    if (parts.length > 1) this.#bytes = concat(parts);
    const bytes = this.#bytes.subarray(0, most);
    this.#bytes = this.#bytes.subarray(bytes.length);
    return bytes;
  }

  /** Resolves once `readNow` has something, or the input has ended. */
  async arrived(): Promise<void> {
    this.used = true;
    while (this.#bytes.length === 0 && !this.#ended) {
      const bytes = await this.#kernel.input();
      this.#bytes = concat([this.#bytes, bytes ?? NO_BYTES]);
      this.#ended = !bytes;
    }
  }

  /** The next chunk, which is empty at the end. */
  async read(): Promise<Uint8Array> {
    await this.arrived();
    return this.readNow(64 * 1024);
  }

  async readAll(): Promise<Uint8Array[]> {
    const parts: Uint8Array[] = [];
    for (let bytes = await this.read(); bytes.length > 0; bytes = await this.read()) parts.push(bytes);
    return parts;
  }
}
