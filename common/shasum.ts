import { toBase64 } from './bytes.ts';

/** Old packages have only a SHA-1, in hex. */
export function integrityOfShasum(shasum: string): string {
  return `sha1-${toBase64(Uint8Array.from(shasum.match(/../g) ?? [], (pair) => parseInt(pair, 16)))}`;
}
