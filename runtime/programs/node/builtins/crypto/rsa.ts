/** RSA and its paddings, as in RFC 8017. The browser's own answers only through promises. */
import { invert, pow } from '@noble/curves/abstract/modular.js';
import type { CHash } from '@noble/hashes/utils.js';
import { Buffer } from '../buffer.ts';
import { bytesOfNumber, element, numberOf, oid, sequence, TAG } from './der.ts';
import { hashNamed, plainHashName } from './hash.ts';
import { asPart, partOf, type Jwk } from './key-object.ts';
import { randomBytes, randomInt } from './random.ts';
import { opensslError } from './values.ts';

const SHA2_OID = '6086480165030402';
const DIGEST_OIDS: Record<string, string> = {
  ...{ md5: '2a864886f70d0205', sha1: '2b0e03021a', ripemd160: '2b24030201' },
  ...Object.fromEntries(
    'sha256 sha384 sha512 sha224 sha512-224 sha512-256 sha3-224 sha3-256 sha3-384 sha3-512'
      .split(' ')
      .map((name, at) => [name, `${SHA2_OID}0${(at + 1).toString(16)}`]),
  ),
};

const SMALL_PRIMES: bigint[] = [];
for (let n = 2n; n < 2000n; n++) if (SMALL_PRIMES.every((prime) => n % prime)) SMALL_PRIMES.push(n);
const MILLER_RABIN_ROUNDS = 20;

const tooLarge = (): Error =>
  opensslError('RSA_DATA_TOO_LARGE_FOR_KEY_SIZE', 'error:0200006E:rsa routines::data too large for key size');
const bitLength = (value: bigint): number => value.toString(2).length;
const part = (jwk: Jwk, name: string): bigint => numberOf(partOf(jwk, name));

export const modulusBits = (jwk: Jwk): number => bitLength(part(jwk, 'n'));
export const modulusBytes = (jwk: Jwk): number => Math.ceil(modulusBits(jwk) / 8);

export function isPrime(n: bigint): boolean {
  const divisor = SMALL_PRIMES.find((prime) => n % prime === 0n);
  if (n < 2n || divisor) return n === divisor;
  let odd = n - 1n;
  while (odd % 2n === 0n) odd /= 2n;
  for (let round = 0; round < MILLER_RABIN_ROUNDS; round++) {
    let x = pow(2n + (numberOf(randomBytes(32)) % (n - 3n)), odd, n);
    if (x === 1n) continue;
    for (let power = odd * 2n; x !== n - 1n && power < n - 1n; power *= 2n) x = (x * x) % n;
    if (x !== n - 1n) return false;
  }
  return true;
}

/** With its two highest bits set, so that the product of two has its full length. */
export function randomPrime(bits: number, suits = (_prime: bigint): boolean => true): bigint {
  for (;;) {
    const n =
      BigInt.asUintN(bits, numberOf(randomBytes(Math.ceil(bits / 8)))) | (3n << BigInt(bits - 2)) | 1n;
    if (isPrime(n) && suits(n)) return n;
  }
}

const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? a : gcd(b, a % b));

export function generateRsa(bits: number, e: bigint): Jwk {
  const suits = (prime: bigint): boolean => gcd(prime - 1n, e) === 1n;
  const [p, q] = [randomPrime(Math.ceil(bits / 2), suits), randomPrime(Math.floor(bits / 2), suits)];
  const d = invert(e, ((p - 1n) * (q - 1n)) / gcd(p - 1n, q - 1n));
  const numbers = { n: p * q, e, d, p, q, dp: d % (p - 1n), dq: d % (q - 1n), qi: invert(q, p) };
  return {
    kty: 'RSA',
    ...Object.fromEntries(Object.entries(numbers).map(([name, n]) => [name, asPart(bytesOfNumber(n))])),
  };
}

export function applyKey(jwk: Jwk, half: 'public' | 'private', bytes: Uint8Array): Buffer {
  const [value, n] = [numberOf(bytes), part(jwk, 'n')];
  if (value >= n)
    throw opensslError(
      'RSA_DATA_TOO_LARGE_FOR_MODULUS',
      'error:02000084:rsa routines::data too large for modulus',
    );
  if (half === 'public') return bytesOfNumber(pow(value, part(jwk, 'e'), n), modulusBytes(jwk));
  const [p, q] = [part(jwk, 'p'), part(jwk, 'q')];
  const [byP, byQ] = [pow(value % p, part(jwk, 'dp'), p), pow(value % q, part(jwk, 'dq'), q)];
  return bytesOfNumber(byQ + q * ((part(jwk, 'qi') * (byP - (byQ % p) + p)) % p), modulusBytes(jwk));
}

/** The bytes, XORed with MGF1 of the seed. */
function masked(hash: CHash, seed: Uint8Array, bytes: Uint8Array): Buffer {
  const blocks = Array.from({ length: Math.ceil(bytes.length / hash.outputLen) }, (_, counter) =>
    hash(Buffer.concat([seed, bytesOfNumber(BigInt(counter), 4)])),
  );
  const mask = Buffer.concat(blocks);
  return Buffer.from(bytes.map((byte, at) => byte ^ mask.readUInt8(at)));
}

/** Block type 1 is for what a private key signs, and 2 for what a public key encrypts. */
export function padPkcs1(type: 1 | 2, message: Uint8Array, size: number): Buffer {
  if (message.length > size - 11) throw tooLarge();
  const filler = Array.from({ length: size - message.length - 3 }, () =>
    type === 1 ? 0xff : randomInt(1, 256),
  );
  return Buffer.from([0, type, ...filler, 0, ...message]);
}

export function unpadPkcs1(type: 1 | 2, block: Buffer): Buffer {
  const end = block.indexOf(0, 2);
  if (block.readUInt16BE(0) !== type || end < 10)
    throw opensslError('RSA_PADDING_CHECK_FAILED', 'error:02000072:rsa routines::padding check failed');
  return block.subarray(end + 1);
}

export function digestInfo(hashName: string, data: Uint8Array): Buffer {
  const id = DIGEST_OIDS[plainHashName(hashName)];
  if (!id) throw opensslError('DIGEST_NOT_ALLOWED', 'error:1C8000AE:Provider routines::digest not allowed');
  return sequence(sequence(oid(id), element(TAG.null)), element(TAG.octets, hashNamed(hashName)(data)));
}

export function padOaep(hash: CHash, label: Uint8Array, message: Uint8Array, size: number): Buffer {
  const room = size - message.length - 2 * hash.outputLen - 2;
  if (room < 0) throw tooLarge();
  const seed = randomBytes(hash.outputLen);
  const data = masked(
    hash,
    seed,
    Buffer.concat([hash(label), Buffer.alloc(room), Buffer.from([1]), message]),
  );
  return Buffer.concat([Buffer.alloc(1), masked(hash, data, seed), data]);
}

export function unpadOaep(hash: CHash, label: Uint8Array, block: Buffer): Buffer {
  const { outputLen } = hash;
  const hidden = block.subarray(1 + outputLen);
  const data = masked(hash, masked(hash, hidden, block.subarray(1, 1 + outputLen)), hidden);
  const start = data.findIndex((byte, at) => at >= outputLen && byte !== 0);
  if (block[0] !== 0 || data[start] !== 1 || !data.subarray(0, outputLen).equals(hash(label)))
    throw opensslError('RSA_OAEP_DECODING_ERROR', 'error:02000079:rsa routines::oaep decoding error');
  return data.subarray(start + 1);
}

/** The room for a salt in a PSS block for this key. */
export const maxSaltBytes = (jwk: Jwk, hash: CHash): number =>
  Math.ceil((modulusBits(jwk) - 1) / 8) - hash.outputLen - 2;

export function padPss(jwk: Jwk, hash: CHash, data: Uint8Array, salt: Uint8Array): Buffer {
  const room = maxSaltBytes(jwk, hash) - salt.length;
  if (room < 0) throw tooLarge();
  const digest = hash(Buffer.concat([Buffer.alloc(8), hash(data), salt]));
  const hidden = masked(hash, digest, Buffer.concat([Buffer.alloc(room), Buffer.from([1]), salt]));
  const block = numberOf(Buffer.concat([hidden, digest, Buffer.from([0xbc])]));
  return bytesOfNumber(BigInt.asUintN(modulusBits(jwk) - 1, block), modulusBytes(jwk));
}

/** The salt that a PSS block claims. Padding again with it shows whether the block is true. */
export function saltOfPss(jwk: Jwk, hash: CHash, block: Buffer): Buffer {
  const digestAt = block.length - 1 - hash.outputLen;
  const length = maxSaltBytes(jwk, hash) + 1;
  const data = masked(hash, block.subarray(digestAt, -1), block.subarray(digestAt - length, digestAt));
  const bits = modulusBits(jwk) - 1 - 8 * (hash.outputLen + 1);
  return bytesOfNumber(BigInt.asUintN(bits, numberOf(data))).subarray(1);
}
