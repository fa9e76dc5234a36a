import { codedError } from '../../errors.ts';
import type { Buffer } from '../buffer.ts';
import { curveNamed, pointOf, privateJwk, publicJwk, sharedSecret, type Curve } from './curves.ts';
import { partOf, type Jwk } from './key-object.ts';
import { binary, encoded, type Encoding } from './values.ts';

function pointAs(jwk: Jwk, encoding: Encoding, format?: string): Buffer | string {
  const { kty, math } = curveNamed(jwk.crv);
  const point = pointOf(jwk);
  return encoded(
    kty === 'EC' && format === 'compressed' ? math.Point.fromBytes(point).toBytes(true) : point,
    encoding,
  );
}

export class ECDH {
  readonly #curve: Curve;
  #jwk?: Jwk;

  constructor(name: string) {
    this.#curve = curveNamed(name);
  }

  static convertKey(
    key: unknown,
    name: string,
    input?: Encoding,
    output?: Encoding,
    format?: string,
  ): Buffer | string {
    return pointAs(publicJwk(curveNamed(name), binary(key, input)), output, format);
  }

  generateKeys(encoding?: Encoding, format?: string): Buffer | string {
    this.#jwk = privateJwk(this.#curve);
    return this.getPublicKey(encoding, format);
  }

  setPrivateKey(key: unknown, encoding?: Encoding): this {
    this.#jwk = privateJwk(this.#curve, binary(key, encoding));
    return this;
  }

  getPrivateKey(encoding?: Encoding): Buffer | string {
    return encoded(partOf(this.#keys(), 'd'), encoding);
  }

  getPublicKey(encoding?: Encoding, format?: string): Buffer | string {
    return pointAs(this.#keys(), encoding, format);
  }

  computeSecret(theirs: unknown, input?: Encoding, output?: Encoding): Buffer | string {
    return encoded(sharedSecret(this.#keys(), publicJwk(this.#curve, binary(theirs, input))), output);
  }

  #keys(): Jwk {
    if (!this.#jwk) throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Failed to get ECDH key');
    return this.#jwk;
  }
}
