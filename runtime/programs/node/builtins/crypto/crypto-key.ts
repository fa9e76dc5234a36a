import { named } from '../../errors.ts';
import { KEY_OBJECT, type KeyObject } from './key-object.ts';

export interface KeyAlgorithm {
  name: string;
  hash?: { name: string };
  length?: number;
  namedCurve?: string;
}

export class CryptoKey {
  readonly #key: KeyObject;
  readonly #facts: { algorithm: KeyAlgorithm; extractable: boolean; usages: string[] };

  constructor(key: KeyObject, algorithm: KeyAlgorithm, extractable: boolean, usages: string[]) {
    this.#key = key;
    this.#facts = { algorithm, extractable, usages };
  }

  get [KEY_OBJECT](): KeyObject {
    return this.#key;
  }

  get type(): string {
    return this.#key.type;
  }

  get algorithm(): KeyAlgorithm {
    return this.#facts.algorithm;
  }

  get extractable(): boolean {
    return this.#facts.extractable;
  }

  get usages(): string[] {
    return this.#facts.usages;
  }

  get [Symbol.toStringTag](): string {
    return 'CryptoKey';
  }
}

named({ CryptoKey });
