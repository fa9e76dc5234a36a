import { md5, sha1 } from '@noble/hashes/legacy.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { scrypt } from '@noble/hashes/scrypt.js';
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import { hexToBytes } from '@noble/hashes/utils.js';

const HASHES = { md5, sha1, sha224, sha256, sha384, sha512 };

type Method = { hash: keyof typeof HASHES; c: number } | { N: number; r: number; p: number };

/** Python takes these two from OpenSSL, which Pyodide leaves out. Web frameworks hash passwords with them. */
export function deriveKey(password: string, salt: string, dkLen: number, method: Method): Uint8Array {
  const given = [hexToBytes(password), hexToBytes(salt)] as const;
  return 'hash' in method
    ? pbkdf2(HASHES[method.hash], ...given, { c: method.c, dkLen })
    : scrypt(...given, { ...method, dkLen });
}
