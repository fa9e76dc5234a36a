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

  /** Up to `most` bytes, or with no number, all the rest. A worker cannot block until more arrives. */
  readNow(most?: number): Uint8Array {
    this.used = true;
    if (!this.#ended && (most === undefined || this.#bytes.length === 0)) {
      throw systemError(
        'EAGAIN',
        'the embedded runtime cannot block on input that has not ended; read process.stdin',
      );
    }
    const bytes = this.#bytes.subarray(0, most);
    this.#bytes = this.#bytes.subarray(bytes.length);
    return bytes;
  }

  /** The next chunk, which is empty at the end. */
  async read(): Promise<Uint8Array> {
    this.used = true;
    while (this.#bytes.length === 0 && !this.#ended) {
      const bytes = await this.#kernel.input();
      this.#bytes = bytes ?? NO_BYTES;
      this.#ended = !bytes;
    }
    return this.readNow(64 * 1024);
  }

  async readAll(): Promise<Uint8Array[]> {
    const parts: Uint8Array[] = [];
    for (let bytes = await this.read(); bytes.length > 0; bytes = await this.read()) parts.push(bytes);
    return parts;
  }
}
