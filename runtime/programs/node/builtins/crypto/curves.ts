import { ed25519, x25519 } from '@noble/curves/ed25519.js';
import { ed448, x448 } from '@noble/curves/ed448.js';
import { p256, p384, p521 } from '@noble/curves/nist.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { codedError } from '../../errors.ts';
import { Buffer } from '../buffer.ts';
import { asPart, partOf, type Jwk } from './key-object.ts';

interface Names {
  /** In a JSON Web Key. */
  crv: string;
  /** In OpenSSL. */
  name: string;
  oid: string;
}

/** Keys of type EC are points with two coordinates. Those of type OKP are plain strings of bytes. */
export type Curve = Names &
  ({ kty: 'EC'; math: typeof p256 } | { kty: 'OKP'; math: typeof ed25519 | typeof x25519 });

export const CURVES: Curve[] = [
  { kty: 'EC', crv: 'P-256', name: 'prime256v1', oid: '2a8648ce3d030107', math: p256 },
  { kty: 'EC', crv: 'secp256k1', name: 'secp256k1', oid: '2b8104000a', math: secp256k1 },
  { kty: 'EC', crv: 'P-384', name: 'secp384r1', oid: '2b81040022', math: p384 },
  { kty: 'EC', crv: 'P-521', name: 'secp521r1', oid: '2b81040023', math: p521 },
  { kty: 'OKP', crv: 'X25519', name: 'x25519', oid: '2b656e', math: x25519 },
  { kty: 'OKP', crv: 'X448', name: 'x448', oid: '2b656f', math: x448 },
  { kty: 'OKP', crv: 'Ed25519', name: 'ed25519', oid: '2b6570', math: ed25519 },
  { kty: 'OKP', crv: 'Ed448', name: 'ed448', oid: '2b6571', math: ed448 },
];

/** By any of its names. */
export function curveNamed(given: string | undefined): Curve {
  const curve = CURVES.find(({ crv, name, oid }) => [crv, name, oid].includes(given ?? ''));
  if (!curve) throw codedError(TypeError, 'ERR_CRYPTO_INVALID_CURVE', 'Invalid EC curve name');
  return curve;
}

export function publicJwk({ kty, crv, math }: Curve, point: Uint8Array): Jwk {
  if (kty === 'OKP') return { crv, x: asPart(point), kty };
  const both = math.Point.fromBytes(point).toBytes(false).subarray(1);
  return {
    kty,
    x: asPart(both.subarray(0, both.length / 2)),
    y: asPart(both.subarray(both.length / 2)),
    crv,
  };
}

export function privateJwk(curve: Curve, given: Uint8Array = curve.math.utils.randomSecretKey()): Jwk {
  const missing = curve.kty === 'EC' ? Math.max(0, curve.math.Point.Fn.BYTES - given.length) : 0;
  const secret = Buffer.concat([Buffer.alloc(missing), given]);
  return { ...publicJwk(curve, curve.math.getPublicKey(secret)), d: asPart(secret) };
}

export const pointOf = (jwk: Jwk): Buffer =>
  jwk.kty === 'OKP'
    ? partOf(jwk, 'x')
    : Buffer.concat([Buffer.from([4]), partOf(jwk, 'x'), partOf(jwk, 'y')]);

export function sharedSecret(ours: Jwk, theirs: Jwk): Buffer {
  const { kty, math } = curveNamed(ours.crv);
  if (ours.crv !== theirs.crv || !('getSharedSecret' in math))
    throw codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY', 'Incompatible key types for Diffie-Hellman');
  return Buffer.from(math.getSharedSecret(partOf(ours, 'd'), pointOf(theirs)).subarray(kty === 'EC' ? 1 : 0));
}
