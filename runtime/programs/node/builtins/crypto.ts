import { hkdf } from '@noble/hashes/hkdf.js';
import { hmac } from '@noble/hashes/hmac.js';
import { md5, ripemd160, sha1 } from '@noble/hashes/legacy.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { scrypt } from '@noble/hashes/scrypt.js';
import { sha224, sha256, sha384, sha512, sha512_256 } from '@noble/hashes/sha2.js';
import { sha3_224, sha3_256, sha3_384, sha3_512 } from '@noble/hashes/sha3.js';
import type { CHash } from '@noble/hashes/utils.js';
import { Transform } from 'readable-stream';
import { codedError, lacking, named, requireFunction, unavailable } from '../errors.ts';
import { keepAliveDuring } from '../process/browser-work.ts';
import type { Callback, Program } from '../program.ts';
import { asBuffer, Buffer, bytesOf } from './buffer.ts';

type State = Pick<ReturnType<CHash['create']>, 'update' | 'digest' | 'clone'>;

const HASHES: Record<string, CHash | undefined> = {
  ...{ md5, ripemd160, sha1, sha224, sha256, sha384, sha512, 'sha512-256': sha512_256 },
  ...{ 'sha3-224': sha3_224, 'sha3-256': sha3_256, 'sha3-384': sha3_384, 'sha3-512': sha3_512 },
};

const MISSING = `createCipheriv createDecipheriv createSign createVerify sign verify generateKeyPair generateKeyPairSync
  generateKey generateKeySync generatePrime generatePrimeSync checkPrime checkPrimeSync createPublicKey createPrivateKey
  publicEncrypt publicDecrypt privateEncrypt privateDecrypt createDiffieHellman createECDH diffieHellman getCiphers
  getCurves X509Certificate Certificate createDiffieHellmanGroup getCipherInfo getDiffieHellman setEngine setFips
  Cipher Cipheriv Decipher Decipheriv DiffieHellman DiffieHellmanGroup ECDH Sign Verify secureHeapUsed`;

function hashNamed(name: string): CHash {
  const plain = String(name).toLowerCase().replace(/^rsa-/, '').replace(/^sha-/, 'sha');
  const hash = Object.hasOwn(HASHES, plain) ? HASHES[plain] : undefined;
  if (hash) return hash;
  throw /^(blake2|shake|sm3|sha512-224)/.test(plain)
    ? unavailable(`The ${name} hash`)
    : new Error('Digest method not supported');
}

class Hash extends Transform {
  #state?: State;

  constructor(state: State) {
    super();
    this.#state = state;
  }

  update(data: unknown, encoding?: string): this {
    this.#open().update(bytesOf(data, encoding));
    return this;
  }

  digest(encoding?: BufferEncoding | 'buffer'): Buffer | string {
    const digest = asBuffer(this.#open().digest());
    this.#state = undefined;
    return encoding && encoding !== 'buffer' ? digest.toString(encoding) : digest;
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

/** Secret keys only. */
class KeyObject {
  readonly type = 'secret';
  readonly symmetricKeySize: number;
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = Buffer.from(bytes);
    this.symmetricKeySize = bytes.length;
  }

  get [Symbol.toStringTag](): string {
    return 'KeyObject';
  }

  export(): Buffer {
    return Buffer.from(this.#bytes);
  }
}

const keyOf = (key: unknown): Buffer =>
  key instanceof KeyObject ? key.export() : bytesOf(key, undefined, 'key');

function randomFillSync<View extends ArrayBufferView>(
  view: View,
  offset = 0,
  size = view.byteLength - offset,
): View {
  const bytes = new Uint8Array(view.buffer as ArrayBuffer, view.byteOffset + offset, size);
  // The browser fills at most 64 kB at a time.
  for (let at = 0; at < size; at += 65_536) crypto.getRandomValues(bytes.subarray(at, at + 65_536));
  return view;
}

const randomBytes = (size: number): Buffer => randomFillSync(Buffer.alloc(size));

function randomInt(...bounds: number[]): number {
  const [min = 0, max = 0] = bounds.length > 1 ? bounds : [0, bounds[0]];
  const range = max - min;
  if (!Number.isSafeInteger(range) || range <= 0 || range >= 2 ** 48) {
    const message = `The value of "max" is out of range. It must be greater than the value of "min" (${min}). Received ${max}`;
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
  }
  for (;;) {
    const drawn = randomBytes(6).readUIntBE(0, 6);
    if (drawn < 2 ** 48 - (2 ** 48 % range)) return min + (drawn % range);
  }
}

function randomUUID(): string {
  const bytes = randomBytes(16);
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x40;
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function timingSafeEqual(a: Uint8Array, b: Uint8Array): boolean {
  if (a.byteLength !== b.byteLength) {
    throw codedError(
      RangeError,
      'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length',
    );
  }
  const other = asBuffer(b);
  return asBuffer(a).reduce((differences, byte, at) => differences | (byte ^ (other[at] ?? 0)), 0) === 0;
}

const derivations = {
  pbkdf2: (password: unknown, salt: unknown, c: number, dkLen: number, digest: string) =>
    asBuffer(pbkdf2(hashNamed(digest), bytesOf(password), bytesOf(salt), { c, dkLen })),
  hkdf: (digest: string, key: unknown, salt: unknown, info: unknown, length: number) =>
    hkdf(hashNamed(digest), keyOf(key), bytesOf(salt), bytesOf(info), length).slice().buffer,
  scrypt(password: unknown, salt: unknown, dkLen: number, options: Record<string, number> = {}) {
    const {
      cost = 16_384,
      blockSize = 8,
      parallelization = 1,
      N = cost,
      r = blockSize,
      p = parallelization,
    } = options;
    return asBuffer(scrypt(bytesOf(password), bytesOf(salt), { N, r, p, dkLen }));
  },
};

export function create(program: Program): object {
  const withCallback =
    (compute: (...args: never[]) => unknown, optional = false): Callback =>
    (...args) => {
      if (optional && typeof args.at(-1) !== 'function') return compute(...(args as never[]));
      const callback = args.pop();
      requireFunction('callback', callback);
      const result = compute(...(args as never[]));
      return program.loop.defer(() => callback(null, result));
    };

  // A browser offers `subtle` only to pages that came over HTTPS or from localhost.
  const methods =
    'digest encrypt decrypt sign verify generateKey importKey exportKey deriveBits deriveKey wrapKey unwrapKey';
  const subtle = crypto.subtle
    ? Object.fromEntries(
        methods.split(' ').map((name) => [name, Reflect.get(crypto.subtle, name).bind(crypto.subtle)]),
      )
    : {
        ...lacking('crypto.subtle', methods),
        digest: async (algorithm: string | Algorithm, data: BufferSource) =>
          hashNamed(Object(algorithm).name ?? algorithm)(
            ArrayBuffer.isView(data) ? asBuffer(data) : new Uint8Array(data),
          ).buffer,
      };
  keepAliveDuring(program, subtle, Object.keys(subtle));
  const webcrypto = { subtle, randomUUID, getRandomValues: (view: ArrayBufferView) => randomFillSync(view) };

  return {
    ...lacking('crypto', MISSING),
    ...named({ Hash, KeyObject }),
    Hmac: Hash,
    ...{ ...webcrypto, webcrypto, randomFillSync, timingSafeEqual, constants: {} },
    ...Object.fromEntries(
      Object.entries(derivations).flatMap(([name, derive]) => [
        [name, withCallback(derive)],
        [`${name}Sync`, derive],
      ]),
    ),
    createHash: (name: string) => new Hash(hashNamed(name).create()),
    createHmac: (name: string, key: unknown) => new Hash(hmac.create(hashNamed(name), keyOf(key))),
    createSecretKey: (key: unknown, encoding?: string) => new KeyObject(bytesOf(key, encoding, 'key')),
    hash: (name: string, data: unknown, encoding: BufferEncoding = 'hex') =>
      new Hash(hashNamed(name).create()).update(data).digest(encoding),
    getHashes: () => Object.keys(HASHES),
    getFips: () => 0,
    randomBytes: withCallback(randomBytes, true),
    randomInt: withCallback(randomInt, true),
    randomFill: withCallback(randomFillSync),
  };
}
