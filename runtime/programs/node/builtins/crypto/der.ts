/** As much of ASN.1's DER as key files use. */
import { Buffer } from '../buffer.ts';
import { opensslError } from './values.ts';

export const TAG = {
  integer: 2,
  bits: 3,
  octets: 4,
  null: 5,
  oid: 6,
  sequence: 0x30,
  first: 0xa0,
  second: 0xa1,
};

export interface Element {
  tag: number;
  body: Buffer;
}

export const undecodable = (): Error =>
  opensslError('UNSUPPORTED', 'error:1E08010C:DECODER routines::unsupported');

export function element(tag: number, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  const size = bytesOfNumber(BigInt(body.length));
  const length = body.length < 0x80 ? [body.length] : [0x80 | size.length, ...size];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

export const sequence = (...parts: Uint8Array[]): Buffer => element(TAG.sequence, ...parts);
export const oid = (hex: string): Buffer => element(TAG.oid, Buffer.from(hex, 'hex'));
export const bitString = (bytes: Uint8Array): Buffer => element(TAG.bits, Buffer.alloc(1), bytes);

export function integer(value: bigint): Buffer {
  const bytes = bytesOfNumber(value);
  return element(TAG.integer, Buffer.alloc(bytes.readUInt8(0) >> 7), bytes);
}

export function bytesOfNumber(value: bigint, length = 0): Buffer {
  const hex = value.toString(16);
  return Buffer.from(hex.padStart(Math.max(length * 2, hex.length + (hex.length % 2)), '0'), 'hex');
}

export const numberOf = (bytes: Uint8Array): bigint => BigInt(`0x0${Buffer.from(bytes).toString('hex')}`);

/** The elements that lie side by side in these bytes. */
export function elementsOf(bytes: Buffer): Element[] {
  const found: Element[] = [];
  for (let at = 0; at < bytes.length;) {
    const [tag = 0, first = 0] = bytes.subarray(at, (at += 2));
    const length = first < 0x80 ? first : Number(numberOf(bytes.subarray(at, (at += first - 0x80))));
    if (at + length > bytes.length) throw undecodable();
    found.push({ tag, body: bytes.subarray(at, (at += length)) });
  }
  return found;
}

/** The body of the element that is reached by taking the numbered one at each level. */
export function bodyAt(bytes: Buffer, ...path: number[]): Buffer {
  return path.reduce((outer, index) => {
    const inner = elementsOf(outer)[index];
    if (!inner) throw undecodable();
    return inner.body;
  }, bytes);
}
