import { codedError, invalidType, named } from '../../errors.ts';
import { Buffer } from '../buffer.ts';
import { binary } from './values.ts';

/** Every kind of key is kept as a JSON Web Key. */
export interface Jwk extends Record<string, string | undefined> {
  kty: string;
}

export const JWK = Symbol('jwk');
/** Where a CryptoKey keeps its material. */
export const KEY_OBJECT = Symbol('keyObject');

export const partOf = (jwk: Jwk, name: string): Buffer => Buffer.from(jwk[name] ?? '', 'base64url');
export const asPart = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64url');

export class KeyObject {
  readonly #jwk: Jwk;

  constructor(jwk: Jwk) {
    this.#jwk = jwk;
  }

  static from(key: { [KEY_OBJECT]?: KeyObject } | undefined): KeyObject {
    if (!key?.[KEY_OBJECT]) throw invalidType('key', 'an instance of CryptoKey', key);
    return key[KEY_OBJECT];
  }

  get [JWK](): Jwk {
    return this.#jwk;
  }

  get type(): string {
    return this.#jwk.kty === 'oct' ? 'secret' : this.#jwk.d ? 'private' : 'public';
  }

  get [Symbol.toStringTag](): string {
    return 'KeyObject';
  }

  equals(other: unknown): boolean {
    if (!(other instanceof KeyObject)) throw invalidType('otherKeyObject', 'an instance of KeyObject', other);
    return (
      this.type === other.type && Object.entries(this.#jwk).every(([name, part]) => other.#jwk[name] === part)
    );
  }
}

export class SecretKeyObject extends KeyObject {
  constructor(bytes: Uint8Array) {
    super({ kty: 'oct', k: asPart(bytes) });
  }

  get symmetricKeySize(): number {
    return partOf(this[JWK], 'k').length;
  }

  export(options?: { format?: string }): Buffer | Jwk {
    return options?.format === 'jwk' ? { ...this[JWK] } : partOf(this[JWK], 'k');
  }
}

named({ KeyObject, SecretKeyObject });

export const wrongKeyType = (key: KeyObject, expected: string): Error =>
  codedError(
    TypeError,
    'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
    `Invalid key object type ${key.type}, expected ${expected}.`,
  );

/** Whatever takes a KeyObject takes a CryptoKey too. */
export const unwrapped = (key: unknown): unknown => Object(key)[KEY_OBJECT] ?? key;

export function secretOf(given: unknown): Buffer {
  const key = unwrapped(given);
  if (!(key instanceof KeyObject)) return binary(key, undefined, 'key');
  if (key.type !== 'secret') throw wrongKeyType(key, 'secret');
  return partOf(key[JWK], 'k');
}
