import { invalidType, outOfRange } from '../../errors.ts';
import { asBuffer, Buffer } from '../buffer.ts';

/** The browser fills at most this much at a time, and no shared memory. */
const MAX_FILL_BYTES = 65_536;

export function randomFillSync<Target extends ArrayBufferView | ArrayBuffer>(
  target: Target,
  offset = 0,
  count?: number,
): Target {
  const whole = ArrayBuffer.isView(target) ? asBuffer(target) : new Uint8Array(target);
  const unit = (target as Uint8Array).BYTES_PER_ELEMENT ?? 1;
  const end = count === undefined ? whole.length : (offset + count) * unit;
  if (end > whole.length) throw outOfRange('size + offset', `<= ${whole.length}`, end);
  for (let at = offset * unit; at < end; at += MAX_FILL_BYTES)
    whole.set(crypto.getRandomValues(new Uint8Array(Math.min(MAX_FILL_BYTES, end - at))), at);
  return target;
}

export function randomBytes(size: number): Buffer {
  if (typeof size !== 'number') throw invalidType('size', 'of type number', size);
  if (!(size >= 0 && size < 2 ** 31)) throw outOfRange('size', '>= 0 && <= 2147483647', size);
  return randomFillSync(Buffer.alloc(size));
}

export function randomInt(...bounds: number[]): number {
  const [min = 0, max = 0] = bounds.length > 1 ? bounds : [0, bounds[0]];
  const range = max - min;
  if (!Number.isSafeInteger(range) || range <= 0 || range >= 2 ** 48)
    throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  for (;;) {
    const drawn = randomBytes(6).readUIntBE(0, 6);
    if (drawn < 2 ** 48 - (2 ** 48 % range)) return min + (drawn % range);
  }
}

export function uuid(version: 4 | 7): string {
  const bytes = randomBytes(16);
  if (version === 7) bytes.writeUIntBE(Date.now(), 0, 6);
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | (version << 4);
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
