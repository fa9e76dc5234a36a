import { asBuffer, Buffer } from '../buffer.ts';
import { ERROR_TAGS, FORMAT_VERSION, REGEXP_FLAGS, TAG, VIEWS } from './v8-format.ts';

const UNCLONEABLE = /^(Promise|Weak\w+|Symbol|Generator|SharedArrayBuffer|\w+ Iterator)$/;
const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
const isIndex = (key: string): boolean => /^(0|[1-9]\d{0,8})$/.test(key);

export class Serializer {
  #bytes = Buffer.alloc(256);
  #length = 0;
  readonly #ids = new Map<object, number>();

  writeHeader(): void {
    this.#byte(TAG.version);
    this.writeUint32(FORMAT_VERSION);
  }

  releaseBuffer(): Buffer {
    const written = Buffer.from(this.#bytes.subarray(0, this.#length));
    this.#length = 0;
    return written;
  }

  writeUint32(value: number): void {
    for (; value >= 0x80; value = Math.floor(value / 0x80)) this.#byte((value & 0x7f) | 0x80);
    this.#byte(value);
  }

  writeDouble(value: number): void {
    this.#reserve(8);
    this.#length = this.#bytes.writeDoubleLE(value, this.#length);
  }

  writeRawBytes(view: ArrayBufferView): void {
    this.#reserve(view.byteLength);
    this.#bytes.set(asBuffer(view), this.#length);
    this.#length += view.byteLength;
  }

  writeValue(value: unknown): boolean {
    if (value === undefined || value === null || typeof value === 'boolean') this.#byte(TAG[`${value}`]);
    else if (typeof value === 'string') this.#string(value);
    else if (typeof value === 'number') this.#number(value);
    else if (typeof value === 'bigint') this.#bigint(TAG.bigint, value);
    else if (typeof value === 'object') this.#object(value);
    else throw new Error(`${String(value)} could not be cloned.`);
    return true;
  }

  #reserve(size: number): void {
    if (this.#length + size <= this.#bytes.length) return;
    const grown = Buffer.alloc(2 * (this.#length + size));
    grown.set(this.#bytes);
    this.#bytes = grown;
  }

  #byte(byte: number): void {
    this.#reserve(1);
    this.#bytes[this.#length++] = byte;
  }

  #tagged(tag: number, ...numbers: number[]): void {
    this.#byte(tag);
    for (const number of numbers) this.writeUint32(number);
  }

  #number(value: number): void {
    if (Object.is(value | 0, value)) return this.#tagged(TAG.int32, ((value << 1) ^ (value >> 31)) >>> 0);
    this.#byte(TAG.double);
    this.writeDouble(value);
  }

  #bigint(tag: number, value: bigint): void {
    const digits: bigint[] = [];
    for (let left = value < 0 ? -value : value; left > 0; left >>= 64n) digits.push(left);
    this.#tagged(tag, digits.length * 16 + Number(value < 0));
    this.writeRawBytes(new BigUint64Array(digits));
  }

  #string(text: string): void {
    const isWide = /[\u0100-\uffff]/.test(text);
    const size = text.length * (isWide ? 2 : 1);
    // Two-byte characters start at an even offset.
    const headerSize = 1 + Math.ceil(size.toString(2).length / 7);
    if (isWide && (this.#length + headerSize) % 2) this.#byte(TAG.padding);
    this.#tagged(isWide ? TAG.utf16 : TAG.latin1, size);
    this.#reserve(size);
    const bytes = this.#bytes;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      bytes[this.#length++] = code;
      if (isWide) bytes[this.#length++] = code >> 8;
    }
  }

  #object(value: object): void {
    const known = this.#ids.get(value);
    if (known !== undefined) return this.#tagged(TAG.reference, known);
    this.#ids.set(value, this.#ids.size);
    if (Array.isArray(value)) return this.#array(value);
    const kind = kindOf(value);
    if (UNCLONEABLE.test(kind)) throw new Error(`#<${kind}> could not be cloned.`);
    if (ArrayBuffer.isView(value)) {
      this.#tagged(TAG.hostObject, VIEWS.indexOf(Buffer.isBuffer(value) ? 'Buffer' : kind), value.byteLength);
      return this.writeRawBytes(value);
    }
    switch (kind) {
      case 'Boolean':
        return this.#byte(value.valueOf() ? TAG.boxedTrue : TAG.boxedFalse);
      case 'Date':
      case 'Number':
        this.#byte(kind === 'Date' ? TAG.date : TAG.boxedNumber);
        return this.writeDouble(Number(value));
      case 'BigInt':
        return this.#bigint(TAG.boxedBigint, value.valueOf() as bigint);
      case 'String':
        this.#byte(TAG.boxedString);
        return this.#string(String(value));
      case 'RegExp': {
        const { source, flags } = value as RegExp;
        this.#byte(TAG.regExp);
        this.#string(source);
        return this.writeUint32(
          [...flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0),
        );
      }
      case 'Map':
        return this.#members(TAG.map, [...(value as Map<unknown, unknown>)].flat(), TAG.mapEnd);
      case 'Set':
        return this.#members(TAG.set, [...(value as Set<unknown>)], TAG.setEnd);
      case 'ArrayBuffer':
        this.#tagged(TAG.arrayBuffer, (value as ArrayBuffer).byteLength);
        return this.writeRawBytes(new Uint8Array(value as ArrayBuffer));
      case 'Error':
        return this.#error(value as Error);
      default:
        this.#byte(TAG.object);
        return this.#tagged(TAG.objectEnd, this.#properties(value, Object.keys(value)));
    }
  }

  #array(array: unknown[]): void {
    const { length } = array;
    const keys = Object.keys(array);
    const isDense = length === 0 || keys[length - 1] === String(length - 1);
    this.#tagged(isDense ? TAG.denseArray : TAG.sparseArray, length);
    if (isDense) for (const item of array) this.writeValue(item);
    const count = this.#properties(array, isDense ? keys.slice(length) : keys);
    this.#tagged(isDense ? TAG.denseArrayEnd : TAG.sparseArrayEnd, count, length);
  }

  #members(tag: number, members: unknown[], endTag: number): void {
    this.#byte(tag);
    for (const member of members) this.writeValue(member);
    this.#tagged(endTag, members.length);
  }

  #properties(owner: object, keys: string[]): number {
    for (const key of keys) {
      this.writeValue(isIndex(key) ? Number(key) : key);
      this.writeValue(Reflect.get(owner, key));
    }
    return keys.length;
  }

  #error(error: Error): void {
    const field = (tag: number, value: unknown): unknown => (this.#byte(tag), this.writeValue(value));
    this.#byte(TAG.error);
    if (Object.hasOwn(ERROR_TAGS, error.name)) this.#byte(ERROR_TAGS[error.name as keyof typeof ERROR_TAGS]);
    if (Object.hasOwn(error, 'message')) field(TAG.errorMessage, String(error.message));
    if (typeof error.stack === 'string') field(TAG.errorStack, error.stack);
    if (Object.hasOwn(error, 'cause')) field(TAG.errorCause, error.cause);
    this.#byte(TAG.errorEnd);
  }
}
