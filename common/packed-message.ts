import { concat } from './bytes.ts';

/**
 * A message as bytes, for a channel that carries nothing else: its byte arrays end to end, then JSON that points
 * into them, then that JSON's length.
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();
// Taken now: in the sandbox, a program shares these globals and may replace them.
const { parse, stringify } = JSON;

export function packMessage(message: unknown): Uint8Array {
  const arrays: Uint8Array[] = [];
  let size = 0;
  // `this[key]` is the value before toJSON, which would turn a Buffer into a list of numbers.
  const json = stringify([message], function (this: Record<string, unknown>, key, value) {
    const original = this[key];
    if (original === undefined && Array.isArray(this)) return { $undefined: true };
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    if (!(original instanceof Uint8Array)) return value;
    arrays.push(original);
    return { $bytes: [size, (size += original.length)] };
  });
  const text = encoder.encode(json);
  const { length } = text;
  return concat([...arrays, text, Uint8Array.of(length >> 24, length >> 16, length >> 8, length)]);
}

/** Its byte arrays are copies. */
export function unpackMessage(bytes: Uint8Array): unknown {
  const end = bytes.length - 4;
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(end);
  const json = decoder.decode(bytes.subarray(end - length, end));
  const revive = (_: string, value: Record<string, unknown> | null): unknown => {
    if (Array.isArray(value?.$bytes)) return new Uint8Array(bytes.subarray(value.$bytes[0], value.$bytes[1]));
    if (typeof value?.$number === 'string') return Number(value.$number);
    return value?.$undefined === true ? undefined : value;
  };
  // Reviving is several times slower than parsing.
  return parse(json, json.includes('{"$') ? revive : undefined)[0];
}
