import * as library from 'buffer';
import { decode, encode } from '../../../kernel/bytes.ts';
import { invalidType, lacking, named } from '../errors.ts';

/** The `buffer` package, with what Node has added since, and the browser's much faster UTF-8. */
export const { Buffer } = named({ Buffer: library.Buffer });
export type Buffer = globalThis.Buffer;

const { from, isEncoding, byteLength } = Buffer as unknown as Record<string, (...args: unknown[]) => never>;
const { toString, write } = Buffer.prototype as unknown as Record<
  'toString' | 'write',
  (...args: unknown[]) => string
>;
const SHOWN_BYTES = 50;
const encoder = new TextEncoder();

const isUtf8 = (encoding: unknown): boolean =>
  encoding === undefined || encoding === 'utf8' || encoding === 'utf-8';
/** The package's base64 decoder reads both alphabets. */
const plain = (encoding: unknown): unknown => (encoding === 'base64url' ? 'base64' : encoding);

/** A Buffer on the same memory. */
export const asBuffer = (bytes: ArrayBufferView): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

Object.assign(Buffer, {
  from(value: unknown, encoding?: unknown, length?: unknown) {
    if (typeof value === 'string' && isUtf8(encoding))
      return Object.setPrototypeOf(encode(value), Buffer.prototype);
    if (typeof value === 'string' || (typeof value === 'object' && value))
      return from?.(value, plain(encoding), length);
    const error = invalidType(
      '',
      'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object',
      value,
    );
    throw Object.assign(error, { message: error.message.replace('""', 'first') });
  },
  isEncoding: (encoding: unknown) => isEncoding?.(plain(encoding)),
  byteLength: (value: unknown, encoding?: unknown) =>
    typeof value === 'string' && isUtf8(encoding)
      ? encode(value).length
      : byteLength?.(value, plain(encoding)),
  copyBytesFrom: (view: Uint8Array, offset = 0, length = view.length) =>
    Buffer.from(asBuffer(view.subarray(offset, offset + length))),
});

// Packages such as jsdom's decoder take this for the mark of an incomplete Buffer, and refuse to load.
Reflect.deleteProperty(Buffer, 'TYPED_ARRAY_SUPPORT');

Object.assign(Buffer.prototype, {
  toString(this: Buffer, encoding?: string, start = 0, end = this.length) {
    if (isUtf8(encoding)) {
      const bytes = Uint8Array.prototype.subarray.call(this, Math.max(start, 0), Math.max(end, 0));
      // The browser decodes no shared memory.
      return decode(bytes.buffer instanceof ArrayBuffer ? bytes : new Uint8Array(bytes));
    }
    const text = toString.call(this, plain(encoding), start, end);
    return encoding === 'base64url'
      ? text.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')
      : text;
  },
  write(this: Buffer, text: string, ...rest: unknown[]) {
    if (!isUtf8(rest.find((arg) => typeof arg === 'string')) || !(this.buffer instanceof ArrayBuffer))
      return write.call(this, text, ...rest.map(plain));
    const [offset = 0, length = this.length] = rest.filter((arg) => typeof arg === 'number');
    return encoder.encodeInto(text, Uint8Array.prototype.subarray.call(this, offset, offset + length))
      .written;
  },
  [Symbol.for('nodejs.util.inspect.custom')](this: Buffer) {
    const more = this.length - SHOWN_BYTES;
    const shown = this.toString('hex', 0, SHOWN_BYTES).replace(/(..)(?!$)/g, '$1 ');
    return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : ''}>`;
  },
});

// The package wants a Buffer where Node takes any Uint8Array.
for (const name of ['equals', 'copy', 'indexOf', 'lastIndexOf']) {
  const method = Reflect.get(Buffer.prototype, name) as (...args: unknown[]) => unknown;
  Reflect.set(Buffer.prototype, name, function (this: Buffer, other: unknown, ...rest: unknown[]) {
    return method.call(
      this,
      ArrayBuffer.isView(other) && !Buffer.isBuffer(other) ? asBuffer(other) : other,
      ...rest,
    );
  });
}

for (const name of Object.keys(Buffer.prototype).filter((key) => key.includes('BigUInt')))
  Reflect.set(Buffer.prototype, name.replace('UInt', 'Uint'), Reflect.get(Buffer.prototype, name));

// Undocumented, and used by parsers for their speed.
for (const encoding of ['ascii', 'base64', 'base64url', 'hex', 'latin1', 'ucs2', 'utf8'] as const) {
  Object.assign(Buffer.prototype, {
    [`${encoding}Slice`](this: Uint8Array, start?: number, end?: number) {
      return asBuffer(this).toString(encoding, start, end);
    },
    [`${encoding}Write`](this: Uint8Array, text: string, offset = 0, length = this.length - offset) {
      return asBuffer(this).write(text, offset, length, encoding);
    },
  });
}

/** What an API that takes text or bytes was given, as bytes. They may be the caller's own. */
export function bytesOf(data: unknown, encoding?: string | null, name = 'data'): Buffer {
  if (typeof data === 'string') return Buffer.from(data, (encoding ?? undefined) as BufferEncoding);
  if (ArrayBuffer.isView(data)) return asBuffer(data);
  throw invalidType(name, 'of type string or an instance of Buffer, TypedArray, or DataView', data);
}

export function createBuffer(): object {
  const { kMaxLength, SlowBuffer } = library;
  const kStringMaxLength = 2 ** 29 - 24;
  const view = (data: ArrayBuffer | Uint8Array): Uint8Array =>
    ArrayBuffer.isView(data) ? data : new Uint8Array(data);
  return {
    ...lacking('buffer', 'transcode resolveObjectURL'),
    ...{ Buffer, SlowBuffer, Blob, File, atob, btoa, kMaxLength, kStringMaxLength },
    INSPECT_MAX_BYTES: SHOWN_BYTES,
    constants: { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength },
    isAscii: (data: Uint8Array) => view(data).every((byte) => byte < 128),
    isUtf8: (data: Uint8Array) => asBuffer(encode(decode(view(data)))).equals(view(data)),
  };
}
