import { blake2b, blake2s } from '@noble/hashes/blake2.js';
import { hmac } from '@noble/hashes/hmac.js';
import { md5, ripemd160, sha1 } from '@noble/hashes/legacy.js';
import { sha224, sha256, sha384, sha512, sha512_224, sha512_256 } from '@noble/hashes/sha2.js';
import { sha3_224, sha3_256, sha3_384, sha3_512, shake128, shake256 } from '@noble/hashes/sha3.js';
import type { CHash } from '@noble/hashes/utils.js';
import { Transform } from 'readable-stream';
import { codedError, invalidType, named } from '../../errors.ts';
import { asBuffer, bytesOf, type Buffer } from '../buffer.ts';
import { secretOf } from './key-object.ts';
import { encoded, type Encoding } from './values.ts';

type State = Pick<ReturnType<CHash['create']>, 'update' | 'digest' | 'clone'>;

const HASHES = {
  ...{
    md5,
    ripemd160,
    sha1,
    sha224,
    sha256,
    sha384,
    sha512,
    'sha512-224': sha512_224,
    'sha512-256': sha512_256,
  },
  ...{ 'sha3-224': sha3_224, 'sha3-256': sha3_256, 'sha3-384': sha3_384, 'sha3-512': sha3_512 },
  ...{ blake2b512: blake2b, blake2s256: blake2s, shake128, shake256 },
} as Record<string, CHash>;

/** OpenSSL knows each hash by several names. */
export function plainHashName(name: unknown): string {
  if (typeof name !== 'string') throw invalidType('algorithm', 'of type string', name);
  return name
    .toLowerCase()
    .replace(/^rsa-|withrsaencryption$/g, '')
    .replace(/^sha2?-/, 'sha')
    .replace('/', '-')
    .replace(/^rmd/, 'ripemd');
}

export function hashNamed(
  name: unknown,
  unknown = (): Error => codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`),
): CHash {
  if (!Object.hasOwn(HASHES, plainHashName(name))) throw unknown();
  return HASHES[plainHashName(name)] as CHash;
}

class Hash extends Transform {
  #state?: State;

  constructor(state: State) {
    super();
    this.#state = state;
  }

  update(data: unknown, encoding?: string): this {
    this.#open().update(bytesOf(data, encoding === 'buffer' ? undefined : encoding));
    return this;
  }

  digest(encoding?: Encoding): Buffer | string {
    const digest = this.#open().digest();
    this.#state = undefined;
    return encoded(digest, encoding);
  }

  copy(): Hash {
    return new Hash(this.#open().clone());
  }

  override _transform(chunk: Buffer, _encoding: string, done: () => void): void {
    this.update(chunk);
    done();
  }

  override _flush(done: (error: null, digest: Buffer) => void): void {
    done(null, asBuffer(this.#open().clone().digest()));
  }

  #open(): State {
    if (!this.#state) throw codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
    return this.#state;
  }
}

class Hmac extends Hash {}

function start(name: string, options?: { outputLength?: number }): State {
  const hash = hashNamed(name, () => new Error('Digest method not supported')) as typeof shake128;
  return options?.outputLength === undefined ? hash.create() : hash.create({ dkLen: options.outputLength });
}

export const hashes = {
  ...named({ Hash, Hmac }),
  createHash: (name: string, options?: object) => new Hash(start(name, options)),
  createHmac: (name: string, key: unknown) => new Hmac(hmac.create(hashNamed(name), secretOf(key))),
  hash(name: string, data: unknown, given: Encoding | { outputEncoding?: Encoding; outputLength?: number }) {
    const options = typeof given === 'string' ? { outputEncoding: given } : (given ?? {});
    return encoded(start(name, options).update(bytesOf(data)).digest(), options.outputEncoding ?? 'hex');
  },
  getHashes: () =>
    [...Object.keys(HASHES), ...['1', '224', '256', '384', '512'].map((bits) => `RSA-SHA${bits}`)].sort(),
};
