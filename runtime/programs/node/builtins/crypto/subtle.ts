/** Web Crypto. The browser's own is only for secure contexts, which a worker with no origin is not. */
import { hkdf } from '@noble/hashes/hkdf.js';
import { hmac } from '@noble/hashes/hmac.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { Buffer } from '../buffer.ts';
import type { Direction } from './cipher-modes.ts';
import { Cipheriv, Decipheriv } from './cipher.ts';
import { CryptoKey } from './crypto-key.ts';
import { sharedSecret } from './curves.ts';
import { hashNamed } from './hash.ts';
import { JWK, KEY_OBJECT, secretOf, type KeyObject } from './key-object.ts';
import { applyKey, modulusBytes, padOaep, unpadOaep } from './rsa.ts';
import { PSS_PADDING, sign, verify } from './signatures.ts';
import {
  exportKey,
  failure,
  generateKey,
  importKey,
  lengthOf,
  normalize,
  type Algorithm,
} from './subtle-keys.ts';
import { binary } from './values.ts';

const KEY_WRAP_IV = Buffer.alloc(8, 0xa6);

/** The algorithm of a call, with the hash that its key names, and the key's material. */
function use(given: unknown, key: CryptoKey, usage: string): [Algorithm, KeyObject] {
  const algorithm = normalize(given);
  if (!(key instanceof CryptoKey)) throw new TypeError('The key is not of type CryptoKey.');
  if (key.algorithm.name !== algorithm.name || !key.usages.includes(usage))
    throw failure('InvalidAccessError', `Unable to use this key to ${usage}`);
  return [{ ...algorithm, hash: key.algorithm.hash ?? algorithm.hash }, key[KEY_OBJECT]];
}

function aes(direction: Direction, algorithm: Algorithm, key: Buffer, bytes: Buffer): Uint8Array {
  const { name, iv, counter, additionalData = '', tagLength = 128 } = algorithm;
  const mode = name === 'AES-KW' ? `aes${key.length * 8}-wrap` : `aes-${key.length * 8}${name.slice(3)}`;
  const authTagLength = Number(tagLength) / 8;
  const cipher = new (direction === 'encrypt' ? Cipheriv : Decipheriv)(
    mode,
    key,
    name === 'AES-KW' ? KEY_WRAP_IV : (iv ?? counter),
    { authTagLength },
  );
  const run = (input: Buffer): Buffer[] => [cipher.update(input), cipher.final()] as Buffer[];
  if (name !== 'AES-GCM') return Buffer.concat(run(bytes));
  cipher.setAAD(additionalData);
  if (direction === 'encrypt') return Buffer.concat([...run(bytes), cipher.getAuthTag()]);
  cipher.setAuthTag(bytes.subarray(-authTagLength));
  return Buffer.concat(run(bytes.subarray(0, -authTagLength)));
}

function cipher(direction: Direction, [algorithm, key]: [Algorithm, KeyObject], data: unknown): Uint8Array {
  const bytes = binary(data);
  try {
    if (algorithm.name !== 'RSA-OAEP') return aes(direction, algorithm, secretOf(key), bytes);
    const [jwk, hash, label] = [key[JWK], hashNamed(algorithm.hash?.name), binary(algorithm.label ?? '')];
    if (direction === 'decrypt') return unpadOaep(hash, label, applyKey(jwk, 'private', bytes));
    return applyKey(jwk, 'public', padOaep(hash, label, bytes, modulusBytes(jwk)));
  } catch (cause) {
    throw Object.assign(failure('OperationError', 'The operation failed for an operation-specific reason'), {
      cause,
    });
  }
}

const signingKey = ({ name, saltLength }: Algorithm, key: KeyObject): object => ({
  ...{ key, dsaEncoding: 'ieee-p1363' },
  ...(name === 'RSA-PSS' && { padding: PSS_PADDING, saltLength }),
});

const mac = ({ hash }: Algorithm, key: KeyObject, data: unknown): Uint8Array =>
  hmac(hashNamed(hash?.name), secretOf(key), binary(data));

function derive([algorithm, key]: [Algorithm, KeyObject], bits?: number | null): Uint8Array {
  const { name, hash, salt, info, iterations } = algorithm;
  if (algorithm.public instanceof CryptoKey) {
    const secret = sharedSecret(key[JWK], algorithm.public[KEY_OBJECT][JWK]);
    if (bits && bits > secret.length * 8) throw failure('OperationError', 'derived bit length is too small');
    return secret.subarray(0, bits == null ? undefined : Math.ceil(bits / 8));
  }
  if (bits == null || bits % 8) throw failure('OperationError', 'length must be a multiple of 8');
  const inputs = [hashNamed(hash?.name), secretOf(key), binary(salt)] as const;
  return name === 'HKDF'
    ? hkdf(...inputs, binary(info), bits / 8)
    : pbkdf2(...inputs, { c: Number(iterations), dkLen: bits / 8 });
}

type NewKey = [algorithm: unknown, extractable: boolean, usages: string[]];

/** These answer at once, and with bytes where `subtle` gives an ArrayBuffer. */
export const subtleOperations = {
  ...{ generateKey, importKey, exportKey },
  encrypt: (algorithm: unknown, key: CryptoKey, data: unknown) =>
    cipher('encrypt', use(algorithm, key, 'encrypt'), data),
  decrypt: (algorithm: unknown, key: CryptoKey, data: unknown) =>
    cipher('decrypt', use(algorithm, key, 'decrypt'), data),
  sign(given: unknown, cryptoKey: CryptoKey, data: unknown) {
    const [algorithm, key] = use(given, cryptoKey, 'sign');
    return algorithm.name === 'HMAC'
      ? mac(algorithm, key, data)
      : sign(algorithm.hash?.name ?? null, data, signingKey(algorithm, key));
  },
  verify(given: unknown, cryptoKey: CryptoKey, signature: unknown, data: unknown) {
    const [algorithm, key] = use(given, cryptoKey, 'verify');
    if (algorithm.name === 'HMAC') return binary(signature).equals(mac(algorithm, key, data));
    return verify(algorithm.hash?.name ?? null, data, signingKey(algorithm, key), signature);
  },
  deriveBits: (algorithm: unknown, key: CryptoKey, bits?: number) =>
    derive(use(algorithm, key, 'deriveBits'), bits),
  deriveKey: (algorithm: unknown, key: CryptoKey, ...wanted: NewKey) =>
    importKey('raw', derive(use(algorithm, key, 'deriveKey'), lengthOf(normalize(wanted[0]))), ...wanted),
  wrapKey(format: string, key: CryptoKey, wrappingKey: CryptoKey, algorithm: unknown) {
    const [how, exported] = [use(algorithm, wrappingKey, 'wrapKey'), exportKey(format, key)];
    const json = JSON.stringify(exported);
    const size = how[0].name === 'AES-KW' ? Math.ceil(json.length / 8) * 8 : 0;
    return cipher('encrypt', how, format === 'jwk' ? json.padEnd(size) : exported);
  },
  unwrapKey(format: string, wrapped: unknown, key: CryptoKey, algorithm: unknown, ...wanted: NewKey) {
    const bytes = Buffer.from(cipher('decrypt', use(algorithm, key, 'unwrapKey'), wrapped));
    return importKey(format, format === 'jwk' ? JSON.parse(bytes.toString()) : bytes, ...wanted);
  },
};
