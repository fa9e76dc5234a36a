import { bytesToHex } from '@noble/hashes/utils.js';
import { hashOf } from '../harness/log/blob';

/** The same as `hashOf`, but several times faster and off the main thread where the browser can do it. */
export async function hashSoon(bytes: Uint8Array): Promise<string> {
  if (!globalThis.crypto.subtle) return hashOf(bytes);
  const digest = await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>);
  return bytesToHex(new Uint8Array(digest, 0, 16));
}
