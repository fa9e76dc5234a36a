import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

export interface HashedBytes {
  hash: string;
  bytes: Uint8Array;
}

export type ReadBlob = (hash: string) => Promise<Uint8Array | undefined>;

/** The first 128 bits of SHA-256. Not `crypto.subtle`, which pages on plain HTTP lack. */
export function hashOf(bytes: Uint8Array): string {
  return bytesToHex(sha256(bytes).subarray(0, 16));
}

export function blobOf(content: Uint8Array | string): HashedBytes {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return { hash: hashOf(bytes), bytes };
}

export async function readBlobText(readBlob: ReadBlob, hash: string): Promise<string> {
  const bytes = await readBlob(hash);
  if (!bytes) throw new Error(`The stored data ${hash} is missing from this browser.`);
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
}
