import { asBuffer, Buffer } from '../buffer.ts';
import { ERROR_TAGS, FORMAT_VERSION, REGEXP_FLAGS, TAG, VIEWS } from './v8-format.ts';

const unreadable = (why = ''): Error => new Error(`Unable to deserialize cloned data${why}.`);

const ERROR_FIELDS: Record<number, string> = {
  [TAG.errorMessage]: 'message',
  [TAG.errorStack]: 'stack',
  [TAG.errorCause]: 'cause',
};

export class Deserializer {
  readonly #bytes: Buffer;
  #at = 0;
  #version = 0;
  /** In the order in which they began, which is how a reference names one. */
  readonly #objects: object[] = [];

  constructor(bytes: ArrayBufferView) {
    this.#bytes = asBuffer(bytes);
  }

  readHeader(): boolean {
    if (this.#bytes[this.#at++] === TAG.version) this.#version = this.readUint32();
    if (this.#version < 13 || this.#version > FORMAT_VERSION)
      throw unreadable(' due to invalid or unsupported version');
    return true;
  }

  getWireFormatVersion(): number {
    return this.#version;
  }

  readUint32(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 0x80) {
      const byte = this.#byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  readDouble(): number {
    return this.readRawBytes(8).readDoubleLE();
  }

  readRawBytes(length: number): Buffer {
    if (this.#at + length > this.#bytes.length) throw unreadable();
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }

  readValue(): unknown {
    const tag = this.#byte();
    switch (tag) {
      case TAG.padding:
        return this.readValue();
      case TAG.undefined:
        return undefined;
      case TAG.null:
        return null;
      case TAG.true:
      case TAG.false:
        return tag === TAG.true;
      case TAG.int32: {
        const zigzag = this.readUint32();
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
      case TAG.uint32:
        return this.readUint32();
      case TAG.double:
        return this.readDouble();
      case TAG.bigint:
        return this.#bigint();
      case TAG.utf8:
        return this.#sized().toString();
      case TAG.latin1:
        return this.#sized().toString('latin1');
      case TAG.utf16:
        return this.#sized().toString('utf16le');
      case TAG.reference:
        return this.#objects[this.readUint32()];
      case TAG.object:
        return this.#properties(this.#keep({}), TAG.objectEnd);
      case TAG.denseArray:
      case TAG.sparseArray:
        return this.#array(tag === TAG.denseArray);
      case TAG.map: {
        const map = this.#keep(new Map());
        this.#until(TAG.mapEnd, () => map.set(this.readValue(), this.readValue()));
        return map;
      }
      case TAG.set: {
        const set = this.#keep(new Set());
        this.#until(TAG.setEnd, () => set.add(this.readValue()));
        return set;
      }
      case TAG.error:
        return this.#error();
      default:
        return this.#keep(this.#leaf(tag));
    }
  }

  /** An object that holds no other. */
  #leaf(tag: number): object {
    switch (tag) {
      case TAG.date:
        return new Date(this.readDouble());
      case TAG.boxedTrue:
      case TAG.boxedFalse:
        return Object(tag === TAG.boxedTrue);
      case TAG.boxedNumber:
        return Object(this.readDouble());
      case TAG.boxedBigint:
        return Object(this.#bigint());
      case TAG.boxedString:
        return Object(this.readValue());
      case TAG.regExp: {
        const [source, bits] = [String(this.readValue()), this.readUint32()];
        return new RegExp(source, [...REGEXP_FLAGS].filter((_, bit) => bits & (1 << bit)).join(''));
      }
      case TAG.arrayBuffer:
        return new Uint8Array(this.#sized()).buffer;
      case TAG.hostObject: {
        const name = VIEWS[this.readUint32()];
        if (!name) throw unreadable();
        const { buffer } = new Uint8Array(this.#sized());
        return name === 'Buffer' ? Buffer.from(buffer) : new (Reflect.get(globalThis, name))(buffer);
      }
      default:
        throw unreadable();
    }
  }

  #byte(): number {
    const byte = this.#bytes[this.#at++];
    if (byte === undefined) throw unreadable();
    return byte;
  }

  #skips(tag: number): boolean {
    return this.#bytes[this.#at] === tag && ++this.#at > 0;
  }

  #sized(): Buffer {
    return this.readRawBytes(this.readUint32());
  }

  #keep<Kept extends object>(object: Kept): Kept {
    this.#objects.push(object);
    return object;
  }

  #bigint(): bigint {
    const bits = this.readUint32();
    const size = this.readRawBytes(bits >> 1).reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
    return bits & 1 ? -size : size;
  }

  /** The end tag is followed by a count, which says nothing new. */
  #until(endTag: number, readOne: () => void): void {
    while (!this.#skips(endTag)) readOne();
    this.readUint32();
  }

  #properties(owner: object, endTag: number): object {
    this.#until(endTag, () => {
      const [key, value] = [String(this.readValue()), this.readValue()];
      if (key in owner)
        Object.defineProperty(owner, key, { value, writable: true, enumerable: true, configurable: true });
      else Reflect.set(owner, key, value);
    });
    return owner;
  }

  #array(isDense: boolean): unknown[] {
    const array = this.#keep<unknown[]>([]);
    const length = this.readUint32();
    for (let at = 0; isDense && at < length; at++) if (!this.#skips(TAG.hole)) array[at] = this.readValue();
    this.#properties(array, isDense ? TAG.denseArrayEnd : TAG.sparseArrayEnd);
    array.length = this.readUint32();
    return array;
  }

  #error(): Error {
    const name = Object.entries(ERROR_TAGS).find(([, tag]) => this.#skips(tag))?.[0] ?? 'Error';
    const error = this.#keep<Error>(new (Reflect.get(globalThis, name))());
    while (!this.#skips(TAG.errorEnd)) {
      const field = ERROR_FIELDS[this.#byte()];
      if (!field) throw unreadable();
      Object.defineProperty(error, field, { value: this.readValue(), writable: true, configurable: true });
    }
    return error;
  }
}
