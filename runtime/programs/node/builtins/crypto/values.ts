import { codedError, requireFunction } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';
import { asBuffer, bytesOf, type Buffer } from '../buffer.ts';

export type Encoding = BufferEncoding | 'buffer' | null | undefined;

export function encoded(bytes: Uint8Array, encoding?: Encoding): Buffer | string {
  return encoding && encoding !== 'buffer' ? asBuffer(bytes).toString(encoding) : asBuffer(bytes);
}

/** Most of `crypto` takes an ArrayBuffer too. */
export function binary(data: unknown, encoding?: Encoding, name?: string): Buffer {
  if (data instanceof ArrayBuffer) return asBuffer(new Uint8Array(data));
  return bytesOf(data, encoding === 'buffer' ? undefined : encoding, name);
}

/** An error with the code and the words that OpenSSL gives it in Node. */
export const opensslError = (code: string, message: string): Error =>
  Object.assign(new Error(message), { code: `ERR_OSSL_${code}` });

export const invalidState = (operation: string): Error =>
  codedError(Error, 'ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${operation}`);

/** The form of a function that answers through a callback. With `optional`, it answers at once if given none. */
export function withCallback(
  { loop }: Program,
  compute: (...args: never[]) => unknown,
  optional = false,
): Callback {
  return (...args) => {
    if (optional && typeof args.at(-1) !== 'function') return compute(...(args as never[]));
    const callback = args.pop();
    requireFunction('callback', callback);
    const result = compute(...(args as never[]));
    return loop.defer(() => callback(null, result));
  };
}
