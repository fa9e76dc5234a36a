import { sha1 } from '@noble/hashes/legacy.js';
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import crc32 from 'crc-32';
import { zlibSync } from 'fflate';
import { concat } from '../../../common/bytes';
import { bytesOf } from '../../../common/encodings';
import { yieldToEventLoop } from '../../../common/pace';
import { viewOf } from '../../../runtime/programs/git/index-file';
import { OBJECT_TYPES, type GitObject } from '../../../runtime/programs/git/objects';
import { INDEX_SIGNATURE, OFFSET_DELTA, REF_DELTA, type PackEntry } from './read-pack';

export function wholeEntry(oid: string, { type, bytes }: GitObject): PackEntry {
  return { oid, kind: OBJECT_TYPES.indexOf(type) + 1, size: bytes.length, deflated: zlibSync(bytes) };
}

/** The entries are copied as they are, still deflated. The base of each delta must be among them. */
export async function writePack(
  entries: PackEntry[],
): Promise<{ name: string; pack: Uint8Array; index: Uint8Array }> {
  const parts = [concat([bytesOf('PACK'), numbers([2, entries.length])])];
  const placed = new Map<string, { offset: number; crc: number }>();
  const hash = sha1.create().update(concat(parts));
  let offset = 12;
  for (const { oid, kind, size, deflated, base } of entries) {
    const baseOffset = base && placed.get(base.oid)?.offset;
    const head = Uint8Array.from(
      !base
        ? sizeBytes(kind, size)
        : baseOffset
          ? [...sizeBytes(OFFSET_DELTA, size), ...offsetBytes(offset - baseOffset)]
          : [...sizeBytes(REF_DELTA, size), ...hexToBytes(base.oid)],
    );
    placed.set(oid, { offset, crc: crc32.buf(deflated, crc32.buf(head)) });
    parts.push(head, deflated as Uint8Array<ArrayBuffer>);
    hash.update(head).update(deflated);
    offset += head.length + deflated.length;
    await yieldToEventLoop();
  }
  const checksum = hash.digest();

  const sorted = [...placed].sort(([a], [b]) => (a < b ? -1 : 1));
  const counts = Array<number>(256).fill(0);
  for (const [position, [oid]] of sorted.entries()) counts.fill(position + 1, parseInt(oid.slice(0, 2), 16));
  const index = concat([
    numbers([INDEX_SIGNATURE, 2, ...counts]),
    ...sorted.map(([oid]) => hexToBytes(oid)),
    numbers(sorted.map(([, { crc }]) => crc)),
    numbers(sorted.map(([, place]) => place.offset)),
    checksum,
  ]);
  return {
    name: `pack-${bytesToHex(checksum)}`,
    pack: concat([...parts, checksum]),
    index: concat([index, sha1(index)]),
  };
}

function numbers(values: number[]): Uint8Array {
  const bytes = new Uint8Array(values.length * 4);
  const view = viewOf(bytes);
  values.forEach((value, at) => view.setUint32(at * 4, value));
  return bytes;
}

function sizeBytes(kind: number, size: number): number[] {
  const bytes = [(kind << 4) | (size & 15)];
  for (let rest = size >>> 4; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f);
  return bytes.map((byte, at) => (at < bytes.length - 1 ? byte | 0x80 : byte));
}

function offsetBytes(distance: number): number[] {
  const bytes = [distance & 0x7f];
  for (let rest = distance >>> 7; rest > 0; rest >>>= 7) bytes.unshift(0x80 | (--rest & 0x7f));
  return bytes;
}
