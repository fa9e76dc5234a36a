/** Keys as files hold them: SPKI, PKCS #8, PKCS #1 and SEC 1, in DER or PEM. */
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { codedError, invalidValue, unavailable } from '../../errors.ts';
import { Buffer } from '../buffer.ts';
import { Cipheriv, Decipheriv } from './cipher.ts';
import { curveNamed, pointOf, privateJwk, publicJwk } from './curves.ts';
import {
  bitString,
  bodyAt,
  bytesOfNumber,
  element,
  elementsOf,
  integer,
  numberOf,
  oid,
  sequence,
  TAG,
  undecodable,
} from './der.ts';
import { hashNamed } from './hash.ts';
import { asPart, partOf, type Jwk } from './key-object.ts';
import { randomBytes } from './random.ts';
import { binary, opensslError } from './values.ts';

export interface FileOptions {
  format?: string;
  type?: string;
  cipher?: string;
  passphrase?: unknown;
}

const OID = {
  rsa: '2a864886f70d010101',
  ec: '2a8648ce3d0201',
  pbes2: '2a864886f70d01050d',
  pbkdf2: '2a864886f70d01050c',
};
const HMAC_OIDS = { sha1: '2a864886f70d0207', sha256: '2a864886f70d0209', sha512: '2a864886f70d020b' };
const CIPHER_OIDS: Record<string, string> = {
  'aes-128-cbc': '608648016503040102',
  'aes-192-cbc': '608648016503040116',
  'aes-256-cbc': '60864801650304012a',
};
const RSA_PARTS = ['n', 'e', 'd', 'p', 'q', 'dp', 'dq', 'qi'];
const PBKDF2_ROUNDS = 2048;
const PEM = /-----BEGIN ([A-Z ]*(?:KEY|CERTIFICATE))-----([^]*?)-----END \1-----/;

const nameOf = (oids: Record<string, string>, id: Buffer): string | undefined =>
  Object.keys(oids).find((name) => oids[name] === id.toString('hex'));

function algorithmOf({ kty, crv }: Jwk): Buffer {
  if (kty === 'RSA') return sequence(oid(OID.rsa), element(TAG.null));
  return sequence(...(kty === 'EC' ? [oid(OID.ec)] : []), oid(curveNamed(crv).oid));
}

function pkcs1(jwk: Jwk): Buffer {
  const numbers = RSA_PARTS.filter((name) => jwk[name]).map((name) => numberOf(partOf(jwk, name)));
  return sequence(...(jwk.d ? [0n, ...numbers] : numbers).map(integer));
}

function sec1(jwk: Jwk, namesCurve: boolean): Buffer {
  const curve = namesCurve ? [element(TAG.first, oid(curveNamed(jwk.crv).oid))] : [];
  return sequence(
    integer(1n),
    element(TAG.octets, partOf(jwk, 'd')),
    ...curve,
    element(TAG.second, bitString(pointOf(jwk))),
  );
}

function pkcs8(jwk: Jwk): Buffer {
  const inner =
    jwk.kty === 'RSA'
      ? pkcs1(jwk)
      : jwk.kty === 'EC'
        ? sec1(jwk, false)
        : element(TAG.octets, partOf(jwk, 'd'));
  return sequence(integer(0n), algorithmOf(jwk), element(TAG.octets, inner));
}

function derOf(jwk: Jwk, type: string | undefined): [label: string, der: Buffer] {
  if ((type === 'pkcs1' && jwk.kty !== 'RSA') || (type === 'sec1' && jwk.kty !== 'EC')) {
    const message = `The selected key encoding ${type} can only be used for ${type === 'sec1' ? 'EC' : 'RSA'} keys.`;
    throw codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', message);
  }
  if (type === 'pkcs1') return [`RSA ${jwk.d ? 'PRIVATE' : 'PUBLIC'} KEY`, pkcs1(jwk)];
  if (type === 'sec1' && jwk.d) return ['EC PRIVATE KEY', sec1(jwk, true)];
  if (type === 'pkcs8' && jwk.d) return ['PRIVATE KEY', pkcs8(jwk)];
  if (type !== 'spki' || jwk.d) throw invalidValue('options.type', type);
  return ['PUBLIC KEY', sequence(algorithmOf(jwk), bitString(jwk.kty === 'RSA' ? pkcs1(jwk) : pointOf(jwk)))];
}

export function writeKey(jwk: Jwk, { format, type, cipher, passphrase }: FileOptions): Buffer | string {
  if (format !== 'pem' && format !== 'der') throw invalidValue('options.format', format);
  if (cipher && type !== 'pkcs8') throw unavailable(`A passphrase on a ${type} key`);
  const [label, plain] = derOf(jwk, type);
  const der = cipher ? lock(plain, cipher, passphrase) : plain;
  if (format === 'der') return der;
  const title = cipher ? `ENCRYPTED ${label}` : label;
  return `-----BEGIN ${title}-----\n${der.toString('base64').replace(/.{1,64}/g, '$&\n')}-----END ${title}-----\n`;
}

const keyFrom = (passphrase: unknown, hash: string, salt: Buffer, c: number, cipher: string): Uint8Array =>
  pbkdf2(hashNamed(hash), binary(passphrase, undefined, 'passphrase'), salt, {
    c,
    dkLen: Number(cipher.slice(4, 7)) / 8,
  });

const through = (cipher: Cipheriv, bytes: Buffer): Buffer =>
  Buffer.concat([cipher.update(bytes), cipher.final()] as Buffer[]);

function lock(der: Buffer, cipher: string, passphrase: unknown): Buffer {
  const cipherOid = CIPHER_OIDS[cipher.toLowerCase()];
  if (!cipherOid) throw unavailable(`The ${cipher} cipher for a key file`);
  const [salt, iv] = [randomBytes(16), randomBytes(16)];
  const hmac = sequence(oid(HMAC_OIDS.sha256), element(TAG.null));
  const derivation = sequence(
    oid(OID.pbkdf2),
    sequence(element(TAG.octets, salt), integer(BigInt(PBKDF2_ROUNDS)), hmac),
  );
  const scheme = sequence(
    oid(OID.pbes2),
    sequence(derivation, sequence(oid(cipherOid), element(TAG.octets, iv))),
  );
  const key = keyFrom(passphrase, 'sha256', salt, PBKDF2_ROUNDS, cipher);
  return sequence(scheme, element(TAG.octets, through(new Cipheriv(cipher, key, iv), der)));
}

function unlock(file: Buffer, passphrase: unknown): Buffer {
  if (passphrase === undefined)
    throw opensslError(
      'CRYPTO_INTERRUPTED_OR_CANCELLED',
      'error:07880109:common libcrypto routines::interrupted or cancelled',
    );
  const scheme = bodyAt(file, 0, 1);
  const cipher = nameOf(CIPHER_OIDS, bodyAt(scheme, 1, 0));
  const derivation = bodyAt(scheme, 0, 1);
  const hmac = elementsOf(derivation).find(({ tag }) => tag === TAG.sequence);
  const hash = hmac ? nameOf(HMAC_OIDS, bodyAt(hmac.body, 0)) : 'sha1';
  if (!cipher || !hash) throw unavailable('A key file locked with anything but AES and PBKDF2');
  const key = keyFrom(
    passphrase,
    hash,
    bodyAt(derivation, 0),
    Number(numberOf(bodyAt(derivation, 1))),
    cipher,
  );
  return through(new Decipheriv(cipher, key, bodyAt(scheme, 1, 1)), bodyAt(file, 1));
}

function readPkcs1(body: Buffer): Jwk {
  const numbers = elementsOf(body).map((each) => asPart(bytesOfNumber(numberOf(each.body))));
  const parts = numbers.length > 2 ? numbers.slice(1, 1 + RSA_PARTS.length) : numbers;
  return { kty: 'RSA', ...Object.fromEntries(parts.map((part, at) => [RSA_PARTS[at], part])) };
}

function readAlgorithm(algorithm: Buffer, key: Buffer, isPrivate: boolean): Jwk {
  const id = bodyAt(algorithm, 0).toString('hex');
  if (id === OID.rsa) return readPkcs1(bodyAt(key, 0));
  const curve = curveNamed(id === OID.ec ? bodyAt(algorithm, 1).toString('hex') : id);
  if (!isPrivate) return publicJwk(curve, key);
  return privateJwk(curve, curve.kty === 'EC' ? bodyAt(key, 0, 1) : bodyAt(key, 0));
}

const readSpki = (body: Buffer): Jwk => readAlgorithm(bodyAt(body, 0), bodyAt(body, 1).subarray(1), false);

/** Each structure is told from the others by the tags of its first elements. */
function readDer(der: Buffer, passphrase: unknown): Jwk {
  const body = bodyAt(der, 0);
  const [first, second] = elementsOf(body).map(({ tag }) => tag);
  if (first === TAG.integer) {
    if (second === TAG.integer) return readPkcs1(body);
    if (second === TAG.sequence) return readAlgorithm(bodyAt(body, 1), bodyAt(body, 2), true);
    return privateJwk(curveNamed(bodyAt(body, 2, 0).toString('hex')), bodyAt(body, 1));
  }
  if (second === TAG.bits) return readSpki(body);
  if (second === TAG.octets) return readDer(unlock(body, passphrase), undefined);
  // A certificate, whose version is left out when it is the first.
  return readSpki(bodyAt(body, 0, elementsOf(bodyAt(body, 0))[0]?.tag === TAG.first ? 6 : 5));
}

export function readKey(bytes: Buffer, { format = 'pem', passphrase }: FileOptions): Jwk {
  if (format === 'der') return readDer(bytes, passphrase);
  const base64 = PEM.exec(bytes.toString('latin1'))?.[2];
  if (!base64) throw undecodable();
  if (base64.includes('Proc-Type')) throw unavailable('A passphrase on a key that is not PKCS #8');
  return readDer(Buffer.from(base64, 'base64'), passphrase);
}
