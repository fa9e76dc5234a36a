import { decode, encode } from '../../../../kernel/bytes.ts';
import { borrowing, bytesAt, intAt, sqlite, TRANSIENT } from './engine.ts';

/** What SQLite can store. An integer is a bigint, whatever its size. */
export type Value = null | bigint | number | string | Uint8Array;

const INTEGER = 1;
const FLOAT = 2;
const TEXT = 3;
const BLOB = 4;

export const fits64Bits = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

/** From a statement's column, or from a function's argument. The two families of calls differ only in name. */
function reader(family: 'column' | 'value'): (source: number, index?: number) => Value {
  const [type, int64, double] = [
    sqlite[`${family}_type`],
    sqlite[`${family}_int64`],
    sqlite[`${family}_double`],
  ];
  const [text, blob, bytes] = [sqlite[`${family}_text`], sqlite[`${family}_blob`], sqlite[`${family}_bytes`]];
  return (source, index = 0) => {
    switch (type(source, index)) {
      case INTEGER:
        return int64(source, index);
      case FLOAT:
        return double(source, index);
      case TEXT:
        return decode(bytesAt(text(source, index), bytes(source, index)));
      case BLOB:
        return bytesAt(blob(source, index), bytes(source, index)).slice();
      default:
        return null;
    }
  };
}

export const readColumn = reader('column');
const readArgument = reader('value');

export const readArguments = (count: number, pointers: number): Value[] =>
  Array.from({ length: count }, (_, index) => readArgument(intAt(pointers + 4 * index)));

/** To a statement's parameter, given with its number, or as a function's result. */
export function writeValue(family: 'bind' | 'result', value: Value, ...target: number[]): number {
  if (value === null) return sqlite[`${family}_null`](...target);
  if (typeof value === 'bigint') return sqlite[`${family}_int64`](...target, value);
  if (typeof value === 'number') return sqlite[`${family}_double`](...target, value);
  const [kind, bytes] =
    typeof value === 'string' ? (['text', encode(value)] as const) : (['blob', value] as const);
  return borrowing(bytes, (pointer) =>
    sqlite[`${family}_${kind}`](...target, pointer, bytes.length, TRANSIENT),
  );
}

/** Undefined for what SQLite cannot store. */
export function storable(given: unknown): Value | undefined {
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  return given === null || /^(number|string|bigint)$/.test(typeof given) ? (given as Value) : undefined;
}
