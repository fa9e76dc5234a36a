import { sha1 } from '@noble/hashes/legacy.js';
import { sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import { toBase64 } from '../../common/bytes';

/** Strongest first. */
const ALGORITHMS = { sha512, sha384, sha256, sha1 };

/** Subresource Integrity: of the hashes listed, those of the strongest algorithm decide. With none, nothing matches. */
export function matchesIntegrity(bytes: Uint8Array, integrity: string): boolean {
  const listed = integrity.split(/\s+/);
  const strongest = Object.entries(ALGORITHMS).find(([name]) =>
    listed.some((hash) => hash.startsWith(`${name}-`)),
  );
  return strongest !== undefined && listed.includes(`${strongest[0]}-${toBase64(strongest[1](bytes))}`);
}
