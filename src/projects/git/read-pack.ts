import { bytesToHex } from '@noble/hashes/utils.js';
import { unzlibSync } from 'fflate';
import { readOffset, viewOf } from '../../../runtime/programs/git/index-file';
import { LIMITS } from '../../sandbox/sandbox';
import {
  HASH_BYTES,
  OBJECT_TYPES,
  type GitObject,
  type ObjectType,
} from '../../../runtime/programs/git/objects';

// The formats are described in git's gitformat-pack(5). isomorphic-git reads packs too, but tells nothing of
// which object is a delta on which, and a pack cannot be rewritten without that.

export const INDEX_SIGNATURE = 0xff744f63;
export const [OFFSET_DELTA, REF_DELTA] = [6, 7];
/** Neighbouring versions share their bases, so a few are kept unpacked. */
const MAX_CACHE_BYTES = 64 * 2 ** 20;

export interface PackEntry {
  oid: string;
  /** One of the object types, or of the two kinds of delta. */
  kind: number;
  /** Of `deflated`, once it is inflated. */
  size: number;
  deflated: Uint8Array;
  base?: PackEntry;
}

export class Pack {
  /** In the order of the file. */
  readonly entries = new Map<string, PackEntry>();
  readonly #cache = new Map<PackEntry, Uint8Array>();
  #cachedBytes = 0;

  constructor(pack: Uint8Array, index: Uint8Array) {
    const listed = parsePackIndex(index).sort((a, b) => a.offset - b.offset);
    const atOffset = new Map<number, PackEntry>();
    const bases = new Map<PackEntry, number | string>();
    for (const [position, { oid, offset }] of listed.entries()) {
      const first = pack[offset] ?? 0;
      const kind = (first >> 4) & 7;
      const [more, headerEnd] = first & 0x80 ? readSize(pack, offset + 1) : [0, offset + 1];
      const [distance, start] =
        kind === OFFSET_DELTA
          ? readOffset(pack, headerEnd)
          : [0, headerEnd + (kind === REF_DELTA ? HASH_BYTES : 0)];
      const end = listed[position + 1]?.offset ?? pack.length - HASH_BYTES;
      const entry = { oid, kind, size: more * 16 + (first & 15), deflated: pack.subarray(start, end) };
      this.entries.set(oid, entry);
      atOffset.set(offset, entry);
      if (kind === OFFSET_DELTA) bases.set(entry, offset - distance);
      if (kind === REF_DELTA) bases.set(entry, bytesToHex(pack.subarray(headerEnd, start)));
    }
    for (const [entry, base] of bases)
      entry.base = typeof base === 'number' ? atOffset.get(base) : this.entries.get(base);
  }

  typeOf(entry: PackEntry): ObjectType {
    let whole = entry;
    for (let steps = 0; whole.base && steps < this.entries.size; steps++) whole = whole.base;
    const type = OBJECT_TYPES[whole.kind - 1];
    if (!type) throw new Error('a delta in a pack has no base');
    return type;
  }

  read(entry: PackEntry): GitObject {
    const type = this.typeOf(entry);
    const deltas: PackEntry[] = [];
    let from = entry;
    for (; from.base && !this.#cache.has(from); from = from.base) deltas.push(from);
    let bytes = this.#cache.get(from) ?? this.#remember(from, inflate(from));
    for (const delta of deltas.reverse()) bytes = this.#remember(delta, applyDelta(bytes, inflate(delta)));
    return { type, bytes };
  }

  #remember(entry: PackEntry, bytes: Uint8Array): Uint8Array {
    for (const [oldest, { length }] of this.#cachedBytes > MAX_CACHE_BYTES ? this.#cache : []) {
      this.#cache.delete(oldest);
      if ((this.#cachedBytes -= length) < MAX_CACHE_BYTES / 2) break;
    }
    this.#cachedBytes += bytes.length;
    this.#cache.set(entry, bytes);
    return bytes;
  }
}

function parsePackIndex(index: Uint8Array): { oid: string; offset: number }[] {
  const view = viewOf(index);
  if (view.getUint32(0) !== INDEX_SIGNATURE || view.getUint32(4) !== 2)
    throw new Error("a pack's index is not of version 2");
  const names = 8 + 256 * 4;
  const count = view.getUint32(names - 4);
  // After the names and the checksums. A pack that fits in a workspace needs no 64-bit offsets.
  const offsets = names + count * (HASH_BYTES + 4);
  return Array.from({ length: count }, (_, at) => ({
    oid: bytesToHex(index.subarray(names + at * HASH_BYTES, names + (at + 1) * HASH_BYTES)),
    offset: view.getUint32(offsets + at * 4),
  }));
}

function readSize(bytes: Uint8Array, start: number): [size: number, end: number] {
  let [size, at] = [0, start];
  do size += ((bytes[at] ?? 0) & 0x7f) * 128 ** (at - start);
  while ((bytes[at++] ?? 0) & 0x80);
  return [size, at];
}

function allocate(size: number): Uint8Array<ArrayBuffer> {
  if (size > LIMITS.workspaceBytes) throw new Error('an object is larger than a workspace');
  return new Uint8Array(size);
}

function inflate({ deflated, size }: PackEntry): Uint8Array {
  return unzlibSync(deflated, { out: allocate(size) });
}

/** Each instruction inserts the bytes that follow it, or copies a stretch of the base. */
function applyDelta(base: Uint8Array, delta: Uint8Array): Uint8Array {
  const [size, start] = readSize(delta, readSize(delta, 0)[1]);
  const result = allocate(size);
  let at = start;
  const operand = (present: number, length: number): number => {
    let value = 0;
    for (let byte = 0; byte < length; byte++)
      if (present & (1 << byte)) value += (delta[at++] ?? 0) * 256 ** byte;
    return value;
  };
  for (let filled = 0; at < delta.length;) {
    const instruction = delta[at++] ?? 0;
    const from = instruction & 0x80 ? operand(instruction, 4) : undefined;
    const piece =
      from === undefined
        ? delta.subarray(at, (at += instruction))
        : base.subarray(from, from + (operand(instruction >> 4, 3) || 0x10000));
    result.set(piece, filled);
    filled += piece.length;
  }
  return result;
}
