import { sha1 } from '@noble/hashes/legacy.js';
import { hexToBytes } from '@noble/hashes/utils.js';
import { toLatin1 } from '../../../common/bytes.ts';
import { Failure } from '../../shell/errors.ts';
import { compareText, concat, decode, encode, toHex } from '../../shell/text.ts';

// The format is described in git's gitformat-index(5).

export interface Blob {
  oid: string;
  /** 0o100644, 0o100755, 0o120000 for a symlink, or 0o160000 for a submodule. */
  mode: number;
  /** What the file looked like when it was hashed. While it still does, it need not be hashed again. */
  seen?: { size: number; mtime: number };
  /** Set by `git add -N`: the path is tracked, but nothing is staged. */
  intentToAdd?: boolean;
}

/** A commit's files, the index, or the working tree, by path from the top. */
export type Snapshot = Map<string, Blob>;

/** Either tells git to take the index's word for what is in the working tree. */
export interface IndexFlags {
  skipWorktree?: boolean;
  assumeUnchanged?: boolean;
}

export interface IndexEntry {
  /** In a sparse index, one that ends with a slash stands for a whole tree. */
  path: string;
  blob: Blob;
  flags: IndexFlags;
  unmerged: boolean;
}

const SIGNATURE = 0x44495243;
const FIXED_BYTES = 62;
const HASH_BYTES = 20;
const [ASSUME_UNCHANGED, EXTENDED, STAGE] = [0x8000, 0x4000, 0x3000];
const [SKIP_WORKTREE, INTENT_TO_ADD] = [0x4000, 0x2000];

const paddedLength = (length: number): number => (length + 8) & ~7;
export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** A number as version 4 of the index, and a pack's deltas, spell an offset. */
export function readOffset(bytes: Uint8Array, start: number): [value: number, end: number] {
  let [value, at] = [-1, start];
  do value = (value + 1) * 128 + ((bytes[at] ?? 0) & 0x7f);
  while ((bytes[at++] ?? 0) & 0x80);
  return [value, at];
}

/** Versions 2, 3 and 4, whole or split. `readShared` reads a file that lies beside the index. */
export async function parseIndex(
  bytes: Uint8Array,
  readShared: (name: string) => Promise<Uint8Array | undefined>,
): Promise<IndexEntry[]> {
  try {
    const { entries, link } = parseFile(bytes);
    if (!link?.subarray(0, HASH_BYTES).some(Boolean)) return entries;
    const shared = await readShared(`sharedindex.${toHex(link.subarray(0, HASH_BYTES))}`);
    return joinSplit(parseFile(shared ?? new Uint8Array()).entries, entries, link.subarray(HASH_BYTES));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Failure('fatal: the index is damaged; rebuild it with git reset', 128);
  }
}

function parseFile(bytes: Uint8Array): { entries: IndexEntry[]; link?: Uint8Array } {
  const view = viewOf(bytes);
  const version = view.getUint32(4);
  if (view.getUint32(0) !== SIGNATURE || version < 2 || version > 4) throw new RangeError('Not an index');
  const entries: IndexEntry[] = [];
  let at = 12;
  let name: Uint8Array = new Uint8Array();
  for (let left = view.getUint32(8); left > 0; left--) {
    const flags = view.getUint16(at + 60);
    const extended = flags & EXTENDED ? view.getUint16(at + FIXED_BYTES) : 0;
    const fixedEnd = at + FIXED_BYTES + (flags & EXTENDED ? 2 : 0);
    // Version 4 spells a name as the one before it, less some bytes at the end, and then what is new.
    const [dropped, start] = version === 4 ? readOffset(bytes, fixedEnd) : [name.length, fixedEnd];
    const end = bytes.indexOf(0, start);
    if (end < 0) throw new RangeError('Cut short');
    name = concat([name.subarray(0, name.length - dropped), bytes.subarray(start, end)]);
    const seen = {
      size: view.getUint32(at + 36),
      mtime: view.getUint32(at + 8) * 1000 + Math.floor(view.getUint32(at + 12) / 1e6),
    };
    const blob = { oid: toHex(bytes.subarray(at + 40, at + 60)), mode: view.getUint32(at + 24) };
    entries.push({
      path: decode(name),
      blob: extended & INTENT_TO_ADD ? { ...blob, intentToAdd: true } : { ...blob, seen },
      flags: { skipWorktree: !!(extended & SKIP_WORKTREE), assumeUnchanged: !!(flags & ASSUME_UNCHANGED) },
      unmerged: !!(flags & STAGE),
    });
    at = version === 4 ? end + 1 : at + paddedLength(end - at);
  }
  for (; at < bytes.length - HASH_BYTES; at += 8 + view.getUint32(at + 4)) {
    if (toLatin1(bytes.subarray(at, at + 4)) === 'link')
      return { entries, link: bytes.subarray(at + 8, at + 8 + view.getUint32(at + 4)) };
  }
  return { entries };
}

/** A split index holds two bitmaps over the shared entries: the deleted, then those that its own first ones replace. */
function joinSplit(shared: IndexEntry[], own: IndexEntry[], bitmaps: Uint8Array): IndexEntry[] {
  if (bitmaps.length === 0) return [...shared, ...own];
  const [deleted, end] = readBitmap(bitmaps, shared.length);
  const [replaced] = readBitmap(bitmaps.subarray(end), shared.length);
  let used = 0;
  const updated = shared.map((entry, position) =>
    replaced.has(position) ? { ...(own[used++] ?? entry), path: entry.path } : entry,
  );
  return [...updated.filter((_, position) => !deleted.has(position)), ...own.slice(used)].sort((a, b) =>
    compareText(a.path, b.path),
  );
}

/** EWAH: each marker word gives a run of equal words, and the number of literal words that follow it. */
function readBitmap(bytes: Uint8Array, size: number): [positions: Set<number>, end: number] {
  const view = viewOf(bytes);
  const end = 8 + 8 * view.getUint32(4);
  const positions = new Set<number>();
  for (let [at, position] = [8, 0]; at < end;) {
    const marker = view.getBigUint64(at);
    const runEnd = position + 64 * Number((marker >> 1n) & 0xffffffffn);
    while (marker & 1n && position < Math.min(runEnd, size)) positions.add(position++);
    [at, position] = [at + 8, runEnd];
    for (let literals = Number(marker >> 33n); literals > 0; literals--, at += 8) {
      const word = view.getBigUint64(at);
      for (let bit = 0n; bit < 64n; bit++, position++) if ((word >> bit) & 1n) positions.add(position);
    }
  }
  return [positions, end + 4];
}

/** isomorphic-git changes the index one path at a time, and drops its flags. Commands here work on it whole. */
export function serializeIndex(index: Snapshot, flagsByPath: ReadonlyMap<string, IndexFlags>): Uint8Array {
  let version = 2;
  const named = [...index].map(([path, blob]) => ({ name: toLatin1(encode(path)), path, ...blob }));
  const entries = named
    .sort((a, b) => compareText(a.name, b.name))
    .map(({ name, path, oid, mode, seen, intentToAdd }) => {
      const { skipWorktree, assumeUnchanged } = flagsByPath.get(path) ?? {};
      const extended = (skipWorktree ? SKIP_WORKTREE : 0) | (intentToAdd ? INTENT_TO_ADD : 0);
      const nameStart = FIXED_BYTES + (extended ? 2 : 0);
      const entry = new Uint8Array(paddedLength(nameStart + name.length));
      const view = viewOf(entry);
      view.setUint32(8, (seen?.mtime ?? 0) / 1000);
      view.setUint32(12, ((seen?.mtime ?? 0) % 1000) * 1e6);
      view.setUint32(24, mode);
      view.setUint32(36, seen?.size ?? 0);
      entry.set(hexToBytes(oid), 40);
      const flags = (assumeUnchanged ? ASSUME_UNCHANGED : 0) | (extended ? EXTENDED : 0);
      view.setUint16(60, flags | Math.min(name.length, 0xfff));
      if (extended) {
        view.setUint16(FIXED_BYTES, extended);
        version = 3;
      }
      entry.set(encode(path), nameStart);
      return entry;
    });
  const header = new Uint8Array(12);
  [SIGNATURE, version, index.size].forEach((value, field) => viewOf(header).setUint32(field * 4, value));
  const body = concat([header, ...entries]);
  return concat([body, sha1(body)]);
}

/** The index without the paths that `git add -N` has only announced. */
export function stagedIn(index: Snapshot): Snapshot {
  return new Map([...index].filter(([, { intentToAdd }]) => !intentToAdd));
}
