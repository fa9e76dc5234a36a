import { Writable } from 'readable-stream';
import { named } from '../../errors.ts';
import { asBuffer, Buffer } from '../buffer.ts';
import { jwkOf, optionsOfKey, type KeyOptions } from './asymmetric-key.ts';
import { curveNamed, pointOf } from './curves.ts';
import { hashNamed } from './hash.ts';
import { partOf, type Jwk } from './key-object.ts';
import { randomBytes } from './random.ts';
import { applyKey, digestInfo, maxSaltBytes, modulusBytes, padPkcs1, padPss, saltOfPss } from './rsa.ts';
import { binary, encoded, opensslError, type Encoding } from './values.ts';

interface Scheme {
  sign(data: Buffer): Uint8Array;
  verify(data: Buffer, signature: Buffer): boolean;
}

export const PSS_PADDING = 6;
/** As `saltLength`. When verifying, the second takes whatever length it finds. */
const SALT_AS_DIGEST = -1;
const SALT_AT_MOST = -2;

function rsaScheme(jwk: Jwk, hashName: string, { padding, saltLength = SALT_AT_MOST }: KeyOptions): Scheme {
  const hash = hashNamed(hashName);
  const size = modulusBytes(jwk);
  const saltBytes =
    saltLength === SALT_AS_DIGEST ? hash.outputLen : saltLength < 0 ? maxSaltBytes(jwk, hash) : saltLength;
  const pad = (data: Buffer, salt: Buffer): Buffer =>
    padding === PSS_PADDING ? padPss(jwk, hash, data, salt) : padPkcs1(1, digestInfo(hashName, data), size);
  return {
    sign: (data) => applyKey(jwk, 'private', pad(data, randomBytes(padding === PSS_PADDING ? saltBytes : 0))),
    verify(data, signature) {
      const block = applyKey(jwk, 'public', signature);
      const salt = saltOfPss(jwk, hash, block);
      const saltFits = padding !== PSS_PADDING || saltLength <= SALT_AT_MOST || salt.length === saltBytes;
      return signature.length === size && saltFits && pad(data, salt).equals(block);
    },
  };
}

function schemeOf(hashName: string | null | undefined, key: unknown, needed: 'public' | 'private'): Scheme {
  const [jwk, options] = [jwkOf(key, needed), optionsOfKey(key)];
  if (jwk.kty === 'RSA') return rsaScheme(jwk, hashName ?? 'sha256', options);
  const { kty, math } = curveNamed(jwk.crv);
  const [secret, point] = [partOf(jwk, 'd'), pointOf(jwk)];
  if (kty === 'EC') {
    const hash = hashNamed(hashName ?? 'sha256');
    const format = options.dsaEncoding === 'ieee-p1363' ? 'compact' : 'der';
    const how = { prehash: false, lowS: false, format } as const;
    return {
      sign: (data) => math.sign(hash(data), secret, { ...how, extraEntropy: true }),
      verify: (data, signature) => math.verify(signature, hash(data), point, how),
    };
  }
  if (hashName) throw opensslError('INVALID_DIGEST', 'error:1C80007A:Provider routines::invalid digest');
  if (!('sign' in math))
    throw opensslError(
      'EVP_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE',
      'operation not supported for this keytype',
    );
  return {
    sign: (data) => math.sign(data, secret),
    verify: (data, signature) => math.verify(signature, data, point),
  };
}

export function sign(hashName: string | null, data: unknown, key: unknown): Buffer {
  return asBuffer(schemeOf(hashName, key, 'private').sign(binary(data)));
}

export function verify(hashName: string | null, data: unknown, key: unknown, signature: unknown): boolean {
  const [scheme, message, bytes] = [
    schemeOf(hashName, key, 'public'),
    binary(data),
    binary(signature, undefined, 'signature'),
  ];
  try {
    return scheme.verify(message, bytes);
  } catch {
    // The bytes do not have the form of a signature.
    return false;
  }
}

class Collector extends Writable {
  protected readonly hashName: string;
  protected readonly parts: Buffer[] = [];

  constructor(hashName: string) {
    super();
    hashNamed(hashName);
    this.hashName = hashName;
  }

  update(data: unknown, encoding?: Encoding): this {
    this.parts.push(Buffer.from(binary(data, encoding)));
    return this;
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.update(chunk);
    done();
  }
}

export class Sign extends Collector {
  sign(key: unknown, encoding?: Encoding): Buffer | string {
    return encoded(sign(this.hashName, Buffer.concat(this.parts), key), encoding);
  }
}

export class Verify extends Collector {
  verify(key: unknown, signature: unknown, encoding?: Encoding): boolean {
    return verify(this.hashName, Buffer.concat(this.parts), key, binary(signature, encoding, 'signature'));
  }
}

named({ Sign, Verify });
