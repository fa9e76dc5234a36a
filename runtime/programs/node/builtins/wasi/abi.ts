/** The numbers and layouts of WASI preview 1. */
import type { Stat } from '../../../../files/files.ts';

export const ERRNO: Record<string, number | undefined> = {
  ...{ EACCES: 2, EAGAIN: 6, EBADF: 8, EBUSY: 10, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29, EISDIR: 31 },
  ...{ ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOSPC: 51, ENOSYS: 52, ENOTDIR: 54 },
  ...{ ENOTEMPTY: 55, EPERM: 63, EPIPE: 64, EROFS: 69, ESPIPE: 70, ENOTCAPABLE: 76 },
};

export const FILE_TYPE = { stream: 2, folder: 3, file: 4, symlink: 7 } as const;
export const OPEN_FLAG = { create: 1, folder: 2, exclusive: 4, truncate: 8 } as const;
export const RIGHT = { read: 2n, write: 64n, all: 2n ** 30n - 1n } as const;
export const APPEND = 1;
export const FOLLOW_LINKS = 1;

/** A system call. It returns nothing when it has worked, and otherwise the error's name; or it throws the error. */
export type Call = (...args: never[]) => unknown;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** A program's memory. Its buffer is another one each time that it has grown. */
export class Memory {
  source?: WebAssembly.Memory;
  #view: DataView = new DataView(new ArrayBuffer(0));

  get view(): DataView {
    const buffer = this.source?.buffer ?? this.#view.buffer;
    return buffer === this.#view.buffer ? this.#view : (this.#view = new DataView(buffer));
  }

  /** Addresses arrive as signed numbers. */
  bytes(at: number, length: number): Uint8Array {
    return new Uint8Array(this.view.buffer, at >>> 0, length >>> 0);
  }

  /** From a copy, as a decoder refuses shared memory. */
  text(at: number, length: number): string {
    return decoder.decode(this.bytes(at, length).slice());
  }

  /** Writes as much as there is room for, and returns how much that was. */
  putText(at: number, room: number, text: string): number {
    const bytes = encoder.encode(text).subarray(0, room);
    this.bytes(at, room).set(bytes);
    return bytes.length;
  }

  put32(at: number, value: number): undefined {
    this.view.setUint32(at >>> 0, value, true);
  }

  put64(at: number, value: number | bigint): undefined {
    this.view.setBigUint64(at >>> 0, BigInt(value), true);
  }

  /** The buffers that a list of iovecs names. */
  vectors(at: number, count: number): Uint8Array[] {
    const word = (index: number): number => this.view.getUint32((at >>> 0) + 4 * index, true);
    return Array.from({ length: count }, (_, index) => this.bytes(word(2 * index), word(2 * index + 1)));
  }

  putStat(at: number, stat?: Stat): undefined {
    const time = BigInt(Math.floor(stat?.mtimeMs ?? 0)) * 1_000_000n;
    const fields = [
      1,
      stat?.ino ?? 0,
      FILE_TYPE[stat?.kind ?? 'stream'],
      1,
      stat?.size ?? 0,
      time,
      time,
      time,
    ];
    fields.forEach((value, index) => this.put64(at + 8 * index, value));
  }
}
