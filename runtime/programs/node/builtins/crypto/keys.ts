/** The larger half of `crypto`: ciphers, and all that has a public and a private key. */
import { argon2d, argon2i, argon2id } from '@noble/hashes/argon2.js';
import { invalidType, invalidValue, named, requireFunction, unavailable } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { asBuffer, type Buffer } from '../buffer.ts';
import {
  jwkOf,
  optionsOfKey,
  PrivateKeyObject,
  publicHalf,
  PublicKeyObject,
  type AsymmetricKeyObject,
} from './asymmetric-key.ts';
import { ciphers } from './cipher.ts';
import { curveNamed, CURVES, privateJwk, sharedSecret } from './curves.ts';
import { bytesOfNumber, numberOf } from './der.ts';
import { ECDH } from './ecdh.ts';
import { hashNamed } from './hash.ts';
import type { FileOptions } from './key-files.ts';
import type { Jwk } from './key-object.ts';
import {
  applyKey,
  generateRsa,
  isPrime,
  modulusBytes,
  padOaep,
  padPkcs1,
  randomPrime,
  unpadOaep,
  unpadPkcs1,
} from './rsa.ts';
import { sign, Sign, verify, Verify } from './signatures.ts';
import { subtleOperations } from './subtle.ts';
import { binary, withCallback } from './values.ts';

interface PairOptions {
  modulusLength?: number;
  publicExponent?: number;
  namedCurve?: string;
  publicKeyEncoding?: FileOptions;
  privateKeyEncoding?: FileOptions;
}

const NO_PADDING = 3;
const OAEP_PADDING = 4;

function generate(type: string, { modulusLength, publicExponent = 65_537, namedCurve }: PairOptions): Jwk {
  if (type === 'ec') return privateJwk(curveNamed(namedCurve));
  if (/^(ed|x)(25519|448)$/.test(type)) return privateJwk(curveNamed(type));
  if (/^(rsa-pss|dsa|dh|ml-|slh-)/.test(type)) throw unavailable(`A key of type ${type}`);
  if (type !== 'rsa') throw invalidValue('type', type, 'must be a supported key type');
  if (typeof modulusLength !== 'number')
    throw invalidType('options.modulusLength', 'of type number', modulusLength);
  if (!(modulusLength >= 512)) throw invalidValue('options.modulusLength', modulusLength);
  if (publicExponent % 2 !== 1) throw invalidValue('options.publicExponent', publicExponent);
  return generateRsa(modulusLength, BigInt(publicExponent));
}

function generateKeyPairSync(
  type: string,
  options: PairOptions = {},
): { publicKey: unknown; privateKey: unknown } {
  const jwk = generate(type, options);
  const written = (key: AsymmetricKeyObject, encoding?: FileOptions): unknown =>
    encoding ? key.export(encoding) : key;
  return {
    publicKey: written(new PublicKeyObject(publicHalf(jwk)), options.publicKeyEncoding),
    privateKey: written(new PrivateKeyObject(jwk), options.privateKeyEncoding),
  };
}

/** What is encrypted for the holder of the private key is padded with OAEP, unless the caller says otherwise. */
function rsaCipher(
  half: 'public' | 'private',
  direction: 'encrypt' | 'decrypt',
): (key: unknown, data: unknown) => Buffer {
  const type = (half === 'public') === (direction === 'encrypt') ? 2 : 1;
  return (key, data) => {
    const jwk = jwkOf(key, half);
    if (jwk.kty !== 'RSA') throw invalidValue('key', jwk.kty, 'must be an RSA key');
    const {
      padding = type === 2 ? OAEP_PADDING : 1,
      oaepHash = 'sha1',
      oaepLabel = '',
      encoding,
    } = optionsOfKey(key);
    const [bytes, hash, label] = [
      binary(data, encoding, 'buffer'),
      hashNamed(oaepHash),
      binary(oaepLabel, encoding),
    ];
    if (padding === NO_PADDING) return applyKey(jwk, half, bytes);
    if (direction === 'decrypt') {
      const block = applyKey(jwk, half, bytes);
      return padding === OAEP_PADDING ? unpadOaep(hash, label, block) : unpadPkcs1(type, block);
    }
    const size = modulusBytes(jwk);
    return applyKey(
      jwk,
      half,
      padding === OAEP_PADDING ? padOaep(hash, label, bytes, size) : padPkcs1(type, bytes, size),
    );
  };
}

/** Each has a form that takes a callback, and one whose name ends in `Sync`. */
const computations = {
  checkPrime: (candidate: unknown) =>
    isPrime(typeof candidate === 'bigint' ? candidate : numberOf(binary(candidate))),
  generatePrime(bits: number, { safe = false, bigint = false, add = undefined } = {}) {
    if (add !== undefined) throw unavailable('The "add" option of generatePrime');
    const prime = randomPrime(bits, (found) => !safe || isPrime(found / 2n));
    return bigint ? prime : new Uint8Array(bytesOfNumber(prime)).buffer;
  },
  argon2(algorithm: string, options: Record<string, never>) {
    const derive = new Map(Object.entries({ argon2d, argon2i, argon2id })).get(algorithm);
    if (!derive)
      throw invalidValue('algorithm', algorithm, "must be one of: 'argon2d', 'argon2i', 'argon2id'");
    const { message, nonce, secret = '', associatedData = '' } = options;
    const [t = 0, m = 0, p = 0, dkLen] = [
      options.passes,
      options.memory,
      options.parallelism,
      options.tagLength,
    ];
    return asBuffer(
      derive(binary(message), binary(nonce), {
        t,
        m,
        p,
        dkLen,
        key: binary(secret),
        personalization: binary(associatedData),
      }),
    );
  },
};

export function create(program: Program): object {
  const diffieHellman = ({ privateKey, publicKey }: Record<string, unknown>): Buffer =>
    sharedSecret(jwkOf(privateKey, 'private'), jwkOf(publicKey, 'public'));
  return {
    ...{ ...ciphers, ...named({ ECDH }), Sign, Verify, generateKeyPairSync, subtleOperations },
    ...Object.fromEntries(
      Object.entries(computations).flatMap(([name, compute]) => [
        [name, withCallback(program, compute)],
        [`${name}Sync`, compute],
      ]),
    ),
    generateKeyPair(type: string, ...rest: unknown[]) {
      const callback = rest.pop();
      requireFunction('callback', callback);
      const { publicKey, privateKey } = generateKeyPairSync(type, rest[0] as PairOptions);
      program.loop.defer(() => callback(null, publicKey, privateKey));
    },
    sign: withCallback(program, sign, true),
    verify: withCallback(program, verify, true),
    diffieHellman: withCallback(program, diffieHellman, true),
    createSign: (hashName: string) => new Sign(hashName),
    createVerify: (hashName: string) => new Verify(hashName),
    createECDH: (curve: string) => new ECDH(curve),
    createPublicKey: (key: unknown) => new PublicKeyObject(publicHalf(jwkOf(key, 'public'))),
    createPrivateKey: (key: unknown) => new PrivateKeyObject(jwkOf(key, 'private')),
    getCurves: () => CURVES.filter(({ kty }) => kty === 'EC').map(({ name }) => name),
    publicEncrypt: rsaCipher('public', 'encrypt'),
    publicDecrypt: rsaCipher('public', 'decrypt'),
    privateEncrypt: rsaCipher('private', 'encrypt'),
    privateDecrypt: rsaCipher('private', 'decrypt'),
  };
}
