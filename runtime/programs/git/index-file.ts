import { sha1 } from '@noble/hashes/legacy.js';
import { toLatin1 } from '../../../common/bytes.ts';
import { Failure } from '../../shell/errors.ts';
import { compareText, concat, decode, encode, toHex } from '../../shell/text.ts';

export interface Blob {
  oid: string;
  /** 0o100644, 0o100755, 0o120000 for a symlink, or 0o160000 for a submodule. */
  mode: number;
  /** What the file looked like when it was hashed. While it still does, it need not be hashed again. */
  seen?: { size: number; mtime: number };
}

/** A commit's files, the index, or the working tree, by path from the top. */
export type Snapshot = Map<string, Blob>;

const SIGNATURE = 0x44495243;
const FIXED_BYTES = 62;
const paddedLength = (length: number): number => (length + 8) & ~7;

/** isomorphic-git changes the index one path at a time. Commands here work on it whole. */
export function parseIndex(bytes: Uint8Array): Snapshot {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 32 || view.getUint32(0) !== SIGNATURE || view.getUint32(4) > 3)
    throw new Failure('the index is in a format that this git cannot read; rebuild it with git reset', 128);
  const index: Snapshot = new Map();
  for (let at = 12, left = view.getUint32(8); left > 0; left--) {
    const flags = view.getUint16(at + 60);
    const start = at + FIXED_BYTES + (flags & 0x4000 ? 2 : 0);
    const end = bytes.indexOf(0, start);
    const path = decode(bytes.subarray(start, end));
    if (flags & 0x3000)
      throw new Failure(
        `${path} is in the middle of a merge, which this git cannot finish; git reset starts over`,
        128,
      );
    const seen = {
      size: view.getUint32(at + 36),
      mtime: view.getUint32(at + 8) * 1000 + Math.floor(view.getUint32(at + 12) / 1e6),
    };
    index.set(path, { oid: toHex(bytes.subarray(at + 40, at + 60)), mode: view.getUint32(at + 24), seen });
    at += paddedLength(end - at);
  }
  return index;
}

export function serializeIndex(index: Snapshot): Uint8Array {
  const header = new DataView(new ArrayBuffer(12));
  [SIGNATURE, 2, index.size].forEach((value, field) => header.setUint32(field * 4, value));
  const named = [...index].map(([path, blob]) => ({ name: toLatin1(encode(path)), path, ...blob }));
  const entries = named
    .sort((a, b) => compareText(a.name, b.name))
    .map(({ name, path, oid, mode, seen }) => {
      const entry = new Uint8Array(paddedLength(FIXED_BYTES + name.length));
      const view = new DataView(entry.buffer);
      view.setUint32(8, (seen?.mtime ?? 0) / 1000);
      view.setUint32(12, ((seen?.mtime ?? 0) % 1000) * 1e6);
      view.setUint32(24, mode);
      view.setUint32(36, seen?.size ?? 0);
      entry.set(
        (oid.match(/../g) ?? []).map((pair) => parseInt(pair, 16)),
        40,
      );
      view.setUint16(60, Math.min(name.length, 0xfff));
      entry.set(encode(path), FIXED_BYTES);
      return entry;
    });
  const body = concat([new Uint8Array(header.buffer), ...entries]);
  return concat([body, sha1(body)]);
}
