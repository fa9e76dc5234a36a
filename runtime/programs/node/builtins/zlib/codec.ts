export interface Options {
  level?: number;
  windowBits?: number;
  memLevel?: number;
  strategy?: number;
  dictionary?: Uint8Array;
  /** Brotli's settings, by their numbers. */
  params?: Record<number, number>;
  maxOutputLength?: number;
  flush?: number;
  finishFlush?: number;
  info?: boolean;
}

/** One run of compression or decompression. `push` throws Node's errors. */
export interface Codec {
  push(bytes: Uint8Array, flush: number): void;
}

export type Emit = (bytes: Uint8Array) => void;

export const zlibError = (message: string, errno: number, code: string): Error =>
  Object.assign(new Error(message), { errno, code });

export const cutShort = (): Error => zlibError('unexpected end of file', -5, 'Z_BUF_ERROR');
