/** How Web Crypto makes, reads and writes keys. */
import { Buffer } from '../buffer.ts';
import { jwkOf, PrivateKeyObject, publicHalf, PublicKeyObject } from './asymmetric-key.ts';
import { CryptoKey, type KeyAlgorithm } from './crypto-key.ts';
import { curveNamed, pointOf, privateJwk, publicJwk } from './curves.ts';
import { numberOf } from './der.ts';
import { hashNamed } from './hash.ts';
import { writeKey } from './key-files.ts';
import { JWK, KEY_OBJECT, partOf, SecretKeyObject, type Jwk } from './key-object.ts';
import { randomBytes } from './random.ts';
import { generateRsa, modulusBits } from './rsa.ts';
import { binary } from './values.ts';

/** An algorithm with its parameters, its name and its hash's spelled as the standard has them. */
export interface Algorithm extends KeyAlgorithm {
  [parameter: string]: unknown;
}

const SIGNING = 'sign verify';
const CIPHERING = 'encrypt decrypt wrapKey unwrapKey';
const DERIVING = 'deriveKey deriveBits';
const PUBLIC_USAGES = ['verify', 'encrypt', 'wrapKey'];

/** For each algorithm, the type of its keys and what they can be used for. */
const ALGORITHMS: Record<string, [kty: string, usages: string]> = {
  ...{ 'AES-GCM': ['oct', CIPHERING], 'AES-CBC': ['oct', CIPHERING], 'AES-CTR': ['oct', CIPHERING] },
  ...{
    'AES-KW': ['oct', 'wrapKey unwrapKey'],
    HMAC: ['oct', SIGNING],
    HKDF: ['oct', DERIVING],
    PBKDF2: ['oct', DERIVING],
  },
  ...{ 'RSASSA-PKCS1-v1_5': ['RSA', SIGNING], 'RSA-PSS': ['RSA', SIGNING], 'RSA-OAEP': ['RSA', CIPHERING] },
  ...{ ECDSA: ['EC', SIGNING], ECDH: ['EC', DERIVING] },
  ...{
    Ed25519: ['OKP', SIGNING],
    Ed448: ['OKP', SIGNING],
    X25519: ['OKP', DERIVING],
    X448: ['OKP', DERIVING],
  },
};
const JWK_PREFIXES: Record<string, string> = {
  HMAC: 'HS',
  'RSASSA-PKCS1-v1_5': 'RS',
  'RSA-PSS': 'PS',
  'RSA-OAEP': 'RSA-OAEP-',
};

export const failure = (name: string, message: string): Error => new DOMException(message, name);

const nameIn = (given: unknown): string => String(Object(given).name ?? given).toUpperCase();

export function normalize(given: unknown): Algorithm {
  const name = Object.keys(ALGORITHMS).find((known) => known.toUpperCase() === nameIn(given));
  const { hash, ...parameters } = typeof given === 'string' ? { hash: undefined } : Object(given);
  if (!name || (hash && !/^SHA-(1|256|384|512)$/.test(nameIn(hash))))
    throw failure('NotSupportedError', 'Unrecognized algorithm name');
  return { ...parameters, name, ...(hash && { hash: { name: nameIn(hash) } }) };
}

const typeOf = ({ name }: Algorithm): string | undefined => ALGORITHMS[name]?.[0];

/** In bits. Undefined for an algorithm whose keys have no usual length. */
export const lengthOf = ({ name, length, hash }: Algorithm): number | undefined =>
  length ?? (name === 'HMAC' ? hashNamed(hash?.name).blockLen * 8 : undefined);

function describe(algorithm: Algorithm, jwk: Jwk): KeyAlgorithm {
  const { name, hash, namedCurve } = algorithm;
  const length = partOf(jwk, 'k').length * 8;
  if (jwk.kty !== typeOf(algorithm)) throw failure('DataError', 'Invalid key type');
  if (jwk.crv && jwk.crv !== (jwk.kty === 'EC' ? namedCurve : name))
    throw failure('DataError', 'Named curve mismatch');
  if (name.startsWith('AES') && ![128, 192, 256].includes(length))
    throw failure('DataError', 'Invalid key length');
  if (name === 'HMAC' && length === 0) throw failure('DataError', 'Zero-length key is not supported');
  if (name in JWK_PREFIXES && !hash) throw new TypeError('The algorithm needs a "hash".');
  if (jwk.kty === 'RSA')
    return {
      name,
      modulusLength: modulusBits(jwk),
      publicExponent: new Uint8Array(partOf(jwk, 'e')),
      hash,
    } as KeyAlgorithm;
  if (jwk.kty === 'EC') return { name, namedCurve };
  return name === 'HMAC' ? { name, hash, length } : name.startsWith('AES') ? { name, length } : { name };
}

function usagesFor({ name }: Algorithm, type: string): string[] {
  const all = ALGORITHMS[name]?.[1].split(' ') ?? [];
  return all.filter((usage) => type === 'secret' || PUBLIC_USAGES.includes(usage) === (type === 'public'));
}

function makeKey(jwk: Jwk, algorithm: Algorithm, extractable: boolean, usages: string[]): CryptoKey {
  const key =
    jwk.kty === 'oct'
      ? new SecretKeyObject(partOf(jwk, 'k'))
      : new (jwk.d ? PrivateKeyObject : PublicKeyObject)(jwk);
  const described = describe(algorithm, jwk);
  const allowed = usagesFor(algorithm, key.type);
  if (usages.some((usage) => !allowed.includes(usage)))
    throw failure('SyntaxError', `Unsupported key usage for a ${algorithm.name} key`);
  if (usages.length === 0 && key.type !== 'public')
    throw failure('SyntaxError', `Usages cannot be empty for a ${key.type} key.`);
  return new CryptoKey(key, described, extractable, [...new Set(usages)]);
}

export function generateKey(given: unknown, extractable: boolean, usages: string[]): object {
  const algorithm = normalize(given);
  const type = typeOf(algorithm);
  if (type === 'oct')
    return importKey('raw', randomBytes((lengthOf(algorithm) ?? 0) >> 3), algorithm, extractable, usages);
  const jwk =
    type === 'RSA'
      ? generateRsa(Number(algorithm.modulusLength), numberOf(binary(algorithm.publicExponent)))
      : privateJwk(curveNamed(algorithm.namedCurve ?? algorithm.name));
  const forPublic = usages.filter((usage) => PUBLIC_USAGES.includes(usage));
  return {
    publicKey: makeKey(publicHalf(jwk), algorithm, true, forPublic),
    privateKey: makeKey(
      jwk,
      algorithm,
      extractable,
      usages.filter((usage) => !forPublic.includes(usage)),
    ),
  };
}

function read(format: string, data: unknown, algorithm: Algorithm): Jwk {
  if (format === 'jwk')
    return typeOf(algorithm) === 'oct' ? (data as Jwk) : jwkOf({ key: data, format }, 'public');
  if (format === 'spki' || format === 'pkcs8')
    return jwkOf({ key: data, format: 'der' }, format === 'spki' ? 'public' : 'private');
  if (typeOf(algorithm) === 'oct') return new SecretKeyObject(binary(data))[JWK];
  return publicJwk(curveNamed(algorithm.namedCurve ?? algorithm.name), binary(data));
}

export function importKey(
  format: string,
  data: unknown,
  given: unknown,
  extractable: boolean,
  usages: string[],
): CryptoKey {
  const algorithm = normalize(given);
  let jwk: Jwk;
  if (format !== 'jwk' && typeof data === 'string')
    throw new TypeError('The key data must be an ArrayBuffer or a view of one.');
  try {
    jwk = read(format, data, algorithm);
  } catch {
    throw failure('DataError', 'Invalid keyData');
  }
  const { ext, key_ops: operations = usages } = (format === 'jwk' ? data : {}) as JsonWebKey;
  if ((ext === false && extractable) || usages.some((usage) => !operations.includes(usage)))
    throw failure('DataError', 'The JWK does not allow this use');
  return makeKey(jwk, algorithm, extractable, usages);
}

function jwkAlgorithm({ name, hash, length }: KeyAlgorithm): string | undefined {
  if (name.startsWith('AES')) return `A${length}${name.slice(4)}`;
  if (hash) return `${JWK_PREFIXES[name]}${hash.name.slice(4)}`.replace('OAEP-1', 'OAEP');
  return name.startsWith('Ed') ? name : undefined;
}

export function exportKey(format: string, key: CryptoKey): Buffer | object {
  if (!key.extractable) throw failure('InvalidAccessError', 'key is not extractable');
  const jwk = key[KEY_OBJECT][JWK];
  const alg = jwkAlgorithm(key.algorithm);
  if (format === 'jwk') return { key_ops: [...key.usages], ext: true, ...(alg && { alg }), ...jwk };
  if (format === (key.type === 'public' ? 'spki' : 'pkcs8') && key.type !== 'secret')
    return Buffer.from(writeKey(jwk, { format: 'der', type: format }));
  if (format.startsWith('raw') && !jwk.d && jwk.kty !== 'RSA')
    return jwk.kty === 'oct' ? partOf(jwk, 'k') : pointOf(jwk);
  throw failure(
    'InvalidAccessError',
    `Unable to export ${key.algorithm.name} ${key.type} key using ${format} format`,
  );
}
