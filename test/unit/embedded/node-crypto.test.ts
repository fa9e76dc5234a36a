// The embedded node's crypto, against the OpenSSL of the Node that runs this test.
import real from 'node:crypto';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

// Bundled for a browser, where `buffer` is the package. Here it would be Node's own, which the runtime would alter.
const { outputFiles } = buildSync({
  stdin: {
    contents: `export { create } from './index.ts'; export { create as createKeys } from './keys.ts';`,
    resolveDir: 'runtime/programs/node/builtins/crypto',
  },
  bundle: true,
  write: false,
  globalName: 'bundle',
});
const { create, createKeys } = new Function(`${outputFiles[0].text}; return bundle;`)();

const program = { loop: { wait: (promise) => promise }, builtin: () => createKeys(program) };
const ours = create(program);
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const DATA = Buffer.from('a message');
/** Each does the work once, and the other checks it. */
const BOTH_WAYS = [
  [ours, real],
  [real, ours],
];

describe('ciphers', () => {
  const names = ours.getCiphers().filter((name) => !name.includes('wrap'));
  const run = (cipher, pieces) => [...pieces.map((piece) => cipher.update(piece)), cipher.final()].map(hex);

  test.each(names)('%s gives the same bytes at each step, however the message is cut', (name) => {
    const { keyLength, ivLength, mode } = ours.getCipherInfo(name);
    const bytes = (minLength, maxLength = minLength) => fc.uint8Array({ minLength, maxLength });
    const isSealed = mode === 'gcm' || mode === 'stream';
    const ivs = mode === 'gcm' ? bytes(8, 20) : bytes(ivLength);
    const property = fc.property(
      bytes(keyLength),
      ivs,
      fc.array(bytes(1, 150), { maxLength: 4 }),
      (key, iv, pieces) => {
        const [mine, theirs] = [ours, real].map((each) =>
          each.createCipheriv(name, key, iv, { authTagLength: 16 }),
        );
        if (isSealed) for (const cipher of [mine, theirs]) cipher.setAAD(DATA);
        const steps = run(theirs, pieces);
        expect(run(mine, pieces)).toEqual(steps);
        const back = ours.createDecipheriv(name, key, iv);
        if (isSealed) {
          expect(hex(mine.getAuthTag())).toBe(hex(theirs.getAuthTag()));
          back.setAAD(DATA).setAuthTag(theirs.getAuthTag());
        }
        const sealed = steps.map((step) => Buffer.from(step, 'hex'));
        expect(run(back, sealed).join('')).toBe(pieces.map(hex).join(''));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 15, size: 'max' });
  });

  test('a wrong tag, a missing tag and a wrong key are refused', () => {
    const [key, iv] = [Buffer.alloc(32), Buffer.alloc(16)];
    const gcm = () => ours.createDecipheriv('aes-256-gcm', key, iv);
    expect(() => gcm().setAuthTag(Buffer.alloc(16)).final()).toThrow('unable to authenticate');
    expect(() => gcm().final()).toThrow('unable to authenticate');
    expect(() => run(ours.createDecipheriv('aes-256-cbc', key, iv), [iv])).toThrow('bad decrypt');
    expect(() => ours.createCipheriv('aes-128-cbc', key, iv)).toThrow('Invalid key length');
  });
});

describe.each([
  ['rsa', { modulusLength: 1025 }, ['pkcs1'], [{}, { padding: 6 }, { padding: 6, saltLength: -1 }]],
  ['rsa', { modulusLength: 1024 }, ['pkcs1'], [{ padding: 6, saltLength: 0 }]],
  ...ours
    .getCurves()
    .map((namedCurve) => ['ec', { namedCurve }, ['sec1'], [{}, { dsaEncoding: 'ieee-p1363' }]]),
  ['ed25519', {}, [], [{}]],
  ['ed448', {}, [], [{}]],
])('%s keys %o', (type, options, ownTypes, usages) => {
  const pem = (key, as = key.type === 'public' ? 'spki' : 'pkcs8') => key.export({ format: 'pem', type: as });
  const pairs = BOTH_WAYS.map(([maker, reader]) => ({
    maker,
    reader,
    ...maker.generateKeyPairSync(type, options),
  }));

  test('are read, and written again unchanged, in every format', () => {
    for (const { reader, privateKey, publicKey } of pairs) {
      for (const as of ['pkcs8', ...ownTypes])
        expect(pem(reader.createPrivateKey(pem(privateKey, as)), as)).toBe(pem(privateKey, as));
      const read = reader.createPublicKey(pem(privateKey));
      expect([pem(read), read.asymmetricKeyType, read.asymmetricKeyDetails]).toEqual([
        pem(publicKey),
        type,
        publicKey.asymmetricKeyDetails,
      ]);
      expect(reader.createPublicKey(pem(publicKey)).export({ format: 'jwk' })).toEqual(
        publicKey.export({ format: 'jwk' }),
      );
      expect(pem(reader.createPrivateKey({ format: 'jwk', key: privateKey.export({ format: 'jwk' }) }))).toBe(
        pem(privateKey),
      );
      const locked = privateKey.export({
        format: 'pem',
        type: 'pkcs8',
        cipher: 'aes-256-cbc',
        passphrase: 'p',
      });
      expect(pem(reader.createPrivateKey({ key: locked.replaceAll('\n', '\r\n'), passphrase: 'p' }))).toBe(
        pem(privateKey),
      );
    }
  });

  test('sign what the other verifies, and nothing else', () => {
    const hash = type.startsWith('ed') ? null : 'sha384';
    for (const { maker, reader, privateKey, publicKey } of pairs) {
      for (const usage of usages) {
        const signature = maker.sign(hash, DATA, { key: privateKey, ...usage });
        const holds = (data, bytes) => reader.verify(hash, data, { key: pem(publicKey), ...usage }, bytes);
        const flipped = signature.map((byte, at) => byte ^ Number(at === 20));
        expect([holds(DATA, signature), holds(DATA.subarray(1), signature), holds(DATA, flipped)]).toEqual([
          true,
          false,
          false,
        ]);
      }
    }
  });
});

test('RSA decrypts what the other encrypted', () => {
  const key = real
    .generateKeyPairSync('rsa', { modulusLength: 1024 })
    .privateKey.export({ format: 'pem', type: 'pkcs1' });
  for (const [one, other] of BOTH_WAYS) {
    for (const usage of [{ key }, { key, oaepHash: 'sha256', oaepLabel: DATA }])
      expect(hex(other.privateDecrypt(usage, one.publicEncrypt(usage, DATA)))).toBe(hex(DATA));
    expect(hex(other.publicDecrypt(key, one.privateEncrypt(key, DATA)))).toBe(hex(DATA));
  }
  expect(() => ours.privateDecrypt(key, Buffer.alloc(128, 1))).toThrow('oaep decoding error');
});

test('both sides of a key agreement reach one secret', () => {
  const [mine, theirs] = [ours, real].map((each) => each.createECDH('secp521r1'));
  const points = [mine.generateKeys('hex', 'compressed'), theirs.generateKeys('hex')];
  expect(mine.computeSecret(points[1], 'hex', 'hex')).toBe(theirs.computeSecret(points[0], 'hex', 'hex'));
  const pairs = [ours, real].map((each) => each.generateKeyPairSync('x25519'));
  const secrets = [ours, real].map((each, at) => {
    const publicKey = each.createPublicKey(pairs[1 - at].publicKey.export({ format: 'pem', type: 'spki' }));
    return hex(each.diffieHellman({ privateKey: pairs[at].privateKey, publicKey }));
  });
  expect(secrets[0]).toBe(secrets[1]);
});

test.each(ours.getHashes())('%s hashes as OpenSSL does', (name) => {
  expect(ours.hash(name, DATA)).toBe(real.createHash(name).update(DATA).digest('hex'));
});

test('a damaged key file is an error, never a hang', () => {
  const der = real
    .generateKeyPairSync('ec', { namedCurve: 'P-256' })
    .privateKey.export({ format: 'der', type: 'pkcs8' });
  for (let length = 0; length < der.length; length++)
    expect(() => ours.createPrivateKey({ key: der.subarray(0, length), format: 'der' })).toThrow(
      'unsupported',
    );
});

describe('Web Crypto', () => {
  const rsa = { modulusLength: 1024, publicExponent: new Uint8Array([1, 0, 1]), hash: 'SHA-256' };
  const iv = Buffer.alloc(16, 7);
  const facts = ({ type, algorithm, usages }) => ({ type, algorithm, usages: usages.toSorted() });

  /** The same key in the other implementation, which must describe it alike. */
  async function carry(key, from, to, algorithm, format) {
    const exported = await from.subtle.exportKey(format, key);
    const copy = await to.subtle.importKey(format, exported, algorithm, true, key.usages);
    expect(facts(copy)).toEqual(facts(key));
    return copy;
  }

  test.each([
    { name: 'HMAC', hash: 'SHA-512' },
    { name: 'RSASSA-PKCS1-v1_5', ...rsa },
    { name: 'RSA-PSS', ...rsa, saltLength: 32 },
    { name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-256' },
    { name: 'Ed25519' },
  ])('$name signs what the other verifies', async (algorithm) => {
    for (const [one, other] of BOTH_WAYS) {
      const made = await one.subtle.generateKey(algorithm, true, ['sign', 'verify']);
      const signature = await one.subtle.sign(algorithm, made.privateKey ?? made, DATA);
      const key = await carry(made.publicKey ?? made, one, other, algorithm, made.publicKey ? 'spki' : 'jwk');
      const holds = (data) => other.subtle.verify(algorithm, key, signature, data);
      expect([await holds(DATA), await holds(iv)]).toEqual([true, false]);
    }
  });

  test.each([
    { name: 'AES-GCM', length: 256, iv, additionalData: DATA, tagLength: 96 },
    { name: 'AES-CBC', length: 128, iv },
    { name: 'AES-CTR', length: 128, counter: iv },
    { name: 'AES-KW', length: 192 },
    { name: 'RSA-OAEP', ...rsa, label: DATA },
  ])('$name wraps what the other unwraps', async (algorithm) => {
    const inner = [{ name: 'AES-GCM' }, true, ['encrypt']];
    for (const [one, other] of BOTH_WAYS) {
      const made = await one.subtle.generateKey(algorithm, true, ['wrapKey', 'unwrapKey']);
      const wrapped = await one.subtle.wrapKey(
        'raw',
        await one.subtle.importKey('raw', iv, ...inner),
        made.publicKey ?? made,
        algorithm,
      );
      const key = await carry(made.privateKey ?? made, one, other, algorithm, 'jwk');
      const unwrap = (bytes) => other.subtle.unwrapKey('raw', bytes, key, algorithm, ...inner);
      expect(hex(await other.subtle.exportKey('raw', await unwrap(wrapped)))).toBe(hex(iv));
      await expect(unwrap(wrapped.slice(1))).rejects.toMatchObject({
        name: expect.stringMatching(/(Operation|Data)Error/),
      });
    }
  });

  test('keys and bits are derived alike', async () => {
    const ecdh = { name: 'ECDH', namedCurve: 'P-256' };
    const pair = await real.subtle.generateKey(ecdh, true, ['deriveBits']);
    const [point, secret] = [
      await real.subtle.exportKey('raw', pair.publicKey),
      await real.subtle.exportKey('pkcs8', pair.privateKey),
    ];
    async function derived({ subtle }) {
      const theirs = await subtle.importKey('raw', point, ecdh, true, []);
      let bits = await subtle.deriveBits(
        { ...ecdh, public: theirs },
        await subtle.importKey('pkcs8', secret, ecdh, false, ['deriveBits']),
        128,
      );
      for (const name of ['HKDF', 'pbkdf2']) {
        const base = await subtle.importKey('raw', bits, name, false, ['deriveKey']);
        const how = { name, hash: 'SHA-1', salt: iv, info: DATA, iterations: 3 };
        bits = await subtle.exportKey(
          'raw',
          await subtle.deriveKey(how, base, { name: 'HMAC', hash: 'SHA-256' }, true, ['sign']),
        );
      }
      return hex(await subtle.digest('SHA-384', bits));
    }
    expect(await derived(ours)).toBe(await derived(real));
  });

  test('a key does only what it was made for', async () => {
    const key = await ours.subtle.generateKey({ name: 'AES-GCM', length: 128 }, false, ['decrypt']);
    await expect(ours.subtle.encrypt({ name: 'AES-GCM', iv }, key, DATA)).rejects.toMatchObject({
      name: 'InvalidAccessError',
    });
    await expect(ours.subtle.exportKey('raw', key)).rejects.toThrow('not extractable');
  });
});
