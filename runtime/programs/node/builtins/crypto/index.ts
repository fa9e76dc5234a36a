import { hkdf } from '@noble/hashes/hkdf.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { scrypt } from '@noble/hashes/scrypt.js';
import * as constants from 'unenv/node/internal/crypto/constants';
import { codedError, lacking } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';
import { asBuffer } from '../buffer.ts';
import { deferredClass } from '../deferred-class.ts';
import { hashes, hashNamed } from './hash.ts';
import { KeyObject, SecretKeyObject, secretOf } from './key-object.ts';
import { randomBytes, randomFillSync, randomInt, uuid } from './random.ts';
import { binary, withCallback, type Encoding } from './values.ts';
import { createWebCrypto } from './webcrypto.ts';

/** These are in the `keys` chunk, which is loaded at the first call: most programs only hash. */
const KEY_FUNCTIONS = `createCipheriv createDecipheriv getCiphers getCipherInfo createSign createVerify sign verify
  generateKeyPair generateKeyPairSync createPublicKey createPrivateKey publicEncrypt publicDecrypt privateEncrypt
  privateDecrypt createECDH diffieHellman getCurves generatePrime generatePrimeSync checkPrime checkPrimeSync argon2
  argon2Sync`;
const KEY_CLASSES = 'Cipheriv Decipheriv Sign Verify ECDH';

const MISSING = `createDiffieHellman createDiffieHellmanGroup getDiffieHellman DiffieHellman DiffieHellmanGroup
  X509Certificate Certificate encapsulate decapsulate setEngine setFips secureHeapUsed`;

function timingSafeEqual(a: unknown, b: unknown): boolean {
  const [left, right] = [binary(a, undefined, 'buf1'), binary(b, undefined, 'buf2')];
  if (left.length !== right.length)
    throw codedError(
      RangeError,
      'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length',
    );
  return left.reduce((differences, byte, at) => differences | (byte ^ (right[at] ?? 0)), 0) === 0;
}

/** Each has a form that takes a callback, and one whose name ends in `Sync`. */
const derivations = {
  pbkdf2: (password: unknown, salt: unknown, c: number, dkLen: number, digest: string) =>
    asBuffer(pbkdf2(hashNamed(digest), binary(password), binary(salt), { c, dkLen })),
  hkdf: (digest: string, key: unknown, salt: unknown, info: unknown, length: number) =>
    hkdf(hashNamed(digest), secretOf(key), binary(salt), binary(info), length).slice().buffer,
  scrypt(password: unknown, salt: unknown, dkLen: number, options: Record<string, number> = {}) {
    const {
      cost = 16_384,
      blockSize = 8,
      parallelization = 1,
      N = cost,
      r = blockSize,
      p = parallelization,
    } = options;
    return asBuffer(scrypt(binary(password), binary(salt), { N, r, p, dkLen }));
  },
  generateKey: (_type: string, { length }: { length: number }) =>
    new SecretKeyObject(randomBytes(length >> 3)),
};

export function create(program: Program): object {
  const ofKeys = (name: string): Callback => Reflect.get(program.builtin<object>('internal/keys'), name);
  const forward =
    (name: string) =>
    (...args: unknown[]) =>
      ofKeys(name)(...args);
  const later = (names: string, make: (name: string) => unknown): Record<string, unknown> =>
    Object.fromEntries(names.split(/\s+/).map((name) => [name, make(name)]));
  const withKeys = later(KEY_FUNCTIONS, forward);
  Object.defineProperty(withKeys.generateKeyPair, Symbol.for('nodejs.util.promisify.custom'), {
    value: async (...args: unknown[]) => ofKeys('generateKeyPairSync')(...args),
  });
  const webcrypto = createWebCrypto(() => ofKeys('subtleOperations') as never);

  return {
    ...lacking('crypto', MISSING),
    ...later(KEY_CLASSES, (name) => deferredClass(() => ofKeys(name) as never)),
    ...{ ...withKeys, ...hashes, ...webcrypto, webcrypto, KeyObject, randomFillSync, timingSafeEqual },
    ...Object.fromEntries(
      Object.entries(derivations).flatMap(([name, derive]) => [
        [name, withCallback(program, derive)],
        [`${name}Sync`, derive],
      ]),
    ),
    ...later('randomBytes pseudoRandomBytes', () => withCallback(program, randomBytes, true)),
    constants: { ...constants },
    createSecretKey: (key: unknown, encoding?: Encoding) => new SecretKeyObject(binary(key, encoding, 'key')),
    getFips: () => 0,
    randomInt: withCallback(program, randomInt, true),
    randomFill: withCallback(program, randomFillSync),
    randomUUIDv7: () => uuid(7),
  };
}
