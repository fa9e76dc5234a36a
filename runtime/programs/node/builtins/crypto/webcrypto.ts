import { named } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { CryptoKey } from './crypto-key.ts';
import { hashNamed } from './hash.ts';
import { randomFillSync, uuid } from './random.ts';
import { binary } from './values.ts';

const OPERATIONS =
  'digest encrypt decrypt sign verify generateKey importKey exportKey deriveBits deriveKey wrapKey unwrapKey';

function digest(algorithm: unknown, data: unknown): Uint8Array {
  const unknown = (): Error => new DOMException('Unrecognized algorithm name', 'NotSupportedError');
  const name = String(Object(algorithm).name ?? algorithm);
  if (!/^sha3?-/i.test(name)) throw unknown();
  if (typeof data === 'string') throw new TypeError('The data must be an ArrayBuffer or a view of one.');
  return hashNamed(name, unknown)(binary(data));
}

/** `operations` is called only for what needs a key. */
export function createWebCrypto(operations: () => Record<string, Callback>): {
  subtle: object;
  randomUUID(): string;
  getRandomValues: Callback;
} {
  class SubtleCrypto {
    readonly [Symbol.toStringTag] = 'SubtleCrypto';
  }
  for (const name of OPERATIONS.split(' ')) {
    Reflect.set(SubtleCrypto.prototype, name, async (...args: [unknown, unknown]) => {
      const result = name === 'digest' ? digest(...args) : operations()[name]?.(...args);
      return result instanceof Uint8Array ? new Uint8Array(result).buffer : result;
    });
  }
  class Crypto {
    subtle = new SubtleCrypto();
    randomUUID = (): string => uuid(4);
    getRandomValues = (view: unknown): unknown => randomFillSync(view as Uint8Array);
  }
  Object.assign(Crypto.prototype, named({ Crypto, SubtleCrypto }), { CryptoKey });
  return new Crypto();
}
