import { sha1 } from '@noble/hashes/legacy.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { zlibSync } from 'fflate';
import { concat, toLatin1 } from '../../../common/bytes.ts';
import { decode, encode } from '../../shell/text.ts';

/** In the order of their numbers in a pack, from 1. */
export const OBJECT_TYPES = ['commit', 'tree', 'blob', 'tag'] as const;
export type ObjectType = (typeof OBJECT_TYPES)[number];

export interface GitObject {
  type: ObjectType;
  bytes: Uint8Array;
}

export interface TreeEntry {
  name: string;
  mode: number;
  oid: string;
}

export const [TREE, SYMLINK, SUBMODULE] = [0o40000, 0o120000, 0o160000];
export const HASH_BYTES = 20;

const headerOf = ({ type, bytes }: GitObject): Uint8Array => encode(`${type} ${bytes.length}\0`);

export function blobId(bytes: Uint8Array): string {
  const header = headerOf({ type: 'blob', bytes });
  return bytesToHex(sha1.create().update(header).update(bytes).digest());
}

/** As it is stored in a file of its own. */
export function looseObject(object: GitObject): Uint8Array {
  return zlibSync(concat([headerOf(object), object.bytes]));
}

/** Given a similar tree that is `known`, it leaves out the entries at the start and the end that both have. */
export function parseTree(bytes: Uint8Array, known: Uint8Array = new Uint8Array()): TreeEntry[] {
  let [first, last] = [0, bytes.length];
  while (first < last && bytes[first] === known[first]) first++;
  while (last > first && bytes[last - 1] === known[known.length - bytes.length + last - 1]) last--;

  const entries: TreeEntry[] = [];
  // The entry that begins where the common end does is read too: in `known`, those bytes may end a longer one.
  for (let at = 0; at <= last && at < bytes.length;) {
    let mode = 0;
    for (; at < bytes.length && bytes[at] !== 0x20; at++) mode = mode * 8 + (bytes[at] ?? 0) - 0x30;
    const [nameStart, nameEnd] = [at + 1, bytes.indexOf(0, at)];
    if (nameEnd < 0) throw new Error('a tree is cut short');
    at = nameEnd + 1 + HASH_BYTES;
    if (at <= first) continue;
    const oid = bytesToHex(bytes.subarray(nameEnd + 1, at));
    entries.push({ name: decode(bytes.subarray(nameStart, nameEnd)), mode, oid });
  }
  return entries;
}

export function parseCommit(bytes: Uint8Array): { tree: string; parents: string[] } {
  const [, tree, parents = ''] = /^tree (\w{40})\n((?:parent \w{40}\n)*)/.exec(toLatin1(bytes)) ?? [];
  if (!tree) throw new Error('a commit names no tree');
  return { tree, parents: parents.match(/\w{40}/g) ?? [] };
}
