import { codedError, invalidType, named } from '../../errors.ts';
import type { Buffer } from '../buffer.ts';
import { curveNamed, pointOf, privateJwk, publicJwk } from './curves.ts';
import { numberOf, undecodable } from './der.ts';
import { readKey, writeKey, type FileOptions } from './key-files.ts';
import { JWK, KeyObject, partOf, unwrapped, wrongKeyType, type Jwk } from './key-object.ts';
import { modulusBits } from './rsa.ts';
import { binary, type Encoding } from './values.ts';

/** A key, with how it is written and how it is to be used. */
export interface KeyOptions extends FileOptions {
  key?: unknown;
  encoding?: Encoding;
  padding?: number;
  saltLength?: number;
  dsaEncoding?: string;
  oaepHash?: string;
  oaepLabel?: unknown;
}

export class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType(): string {
    const { kty, crv = '' } = this[JWK];
    return (kty === 'OKP' ? crv : kty).toLowerCase();
  }

  get asymmetricKeyDetails(): object {
    const jwk = this[JWK];
    if (jwk.kty === 'RSA')
      return { modulusLength: modulusBits(jwk), publicExponent: numberOf(partOf(jwk, 'e')) };
    return jwk.kty === 'EC' ? { namedCurve: curveNamed(jwk.crv).name } : {};
  }

  export(options: FileOptions): Buffer | string | Jwk {
    if (typeof options !== 'object') throw invalidType('options', 'of type object', options);
    return options.format === 'jwk' ? { ...this[JWK] } : writeKey(this[JWK], options);
  }
}

export class PublicKeyObject extends AsymmetricKeyObject {}
export class PrivateKeyObject extends AsymmetricKeyObject {}
named({ PublicKeyObject, PrivateKeyObject });

export function publicHalf(jwk: Jwk): Jwk {
  return jwk.kty === 'RSA'
    ? { kty: 'RSA', n: jwk.n, e: jwk.e }
    : publicJwk(curveNamed(jwk.crv), pointOf(jwk));
}

/** Without what is not key material, such as `kid`. */
function readJwk(given: Jwk): Jwk {
  const { kty, crv, n, e, d, p, q, dp, dq, qi } = given;
  const needed = kty === 'RSA' ? [n, e, ...(d ? [p, q, dp, dq, qi] : [])] : [crv, given.x];
  if (needed.some((each) => typeof each !== 'string'))
    throw codedError(TypeError, 'ERR_CRYPTO_INVALID_JWK', 'Invalid JWK data');
  if (!d) return publicHalf(given);
  return kty === 'RSA' ? { kty, n, e, d, p, q, dp, dq, qi } : privateJwk(curveNamed(crv), partOf(given, 'd'));
}

export const optionsOfKey = (given: unknown): KeyOptions =>
  typeof given === 'object' && given && 'key' in given ? (given as KeyOptions) : { key: given };

/** A private key will do where a public one is needed. */
export function jwkOf(given: unknown, needed: 'public' | 'private'): Jwk {
  const { encoding, ...options } = optionsOfKey(given);
  const key = unwrapped(options.key);
  if (key instanceof KeyObject) {
    if (key.type === 'private' || key.type === needed) return key[JWK];
    throw wrongKeyType(key, needed === 'public' ? 'private or public' : needed);
  }
  const jwk =
    options.format === 'jwk' ? readJwk(Object(key)) : readKey(binary(key, encoding, 'key'), options);
  if (needed === 'private' && !jwk.d) throw undecodable();
  return jwk;
}
