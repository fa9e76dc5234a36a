import { decode, encode } from '../../kernel/bytes.ts';
import type { CExports } from './emscripten.ts';

/** The interpreter's memory. Addresses above 2 GB arrive as negative numbers, so each is made unsigned here. */
export class Memory {
  readonly #c: CExports;
  #bytes: Uint8Array;
  #view: DataView;

  constructor(c: CExports) {
    this.#c = c;
    this.#bytes = new Uint8Array(c.memory.buffer);
    this.#view = new DataView(c.memory.buffer);
  }

  get bytes(): Uint8Array {
    // Growing the memory empties the views of it.
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.#c.memory.buffer);
      this.#view = new DataView(this.#c.memory.buffer);
    }
    return this.#bytes;
  }

  get view(): DataView {
    void this.bytes;
    return this.#view;
  }

  int = (at: number): number => this.view.getInt32(at >>> 0, true);
  setInt = (at: number, value: number): void => this.view.setInt32(at >>> 0, value, true);
  short = (at: number): number => this.view.getUint16(at >>> 0, true);
  setShort = (at: number, value: number): void => this.view.setUint16(at >>> 0, value, true);
  long = (at: number): number => Number(this.view.getBigInt64(at >>> 0, true));
  setLong = (at: number, value: number): void => this.view.setBigInt64(at >>> 0, BigInt(value), true);

  /** Not a copy. */
  at = (start: number, length: number): Uint8Array =>
    this.bytes.subarray(start >>> 0, (start >>> 0) + length);
  put = (at: number, bytes: ArrayLike<number>): void => this.bytes.set(bytes, at >>> 0);
  text = (at: number): string => decode(this.bytes.subarray(at >>> 0, this.bytes.indexOf(0, at >>> 0)));

  /** The buffers that a list of `iovec` points to. */
  vectors(list: number, count: number): Uint8Array[] {
    return Array.from({ length: count }, (_, n) =>
      this.at(this.int(list + 8 * n), this.int(list + 8 * n + 4)),
    );
  }

  allocate(bytes: ArrayLike<number>): number {
    const at = this.#c.malloc(bytes.length);
    this.put(at, bytes);
    return at;
  }

  allocateText = (text: string): number => this.allocate(encode(`${text}\0`));

  allocateInts = (values: number[]): number => this.allocate(new Uint8Array(Int32Array.from(values).buffer));
}
