import { Transform } from 'readable-stream';
import { StringDecoder } from 'string_decoder';
import { codedError, named } from '../../errors.ts';
import { asBuffer, Buffer } from '../buffer.ts';
import { BLOCK, MODES, type Direction, type Mode } from './cipher-modes.ts';
import { secretOf } from './key-object.ts';
import { binary, encoded, invalidState, opensslError, type Encoding } from './values.ts';

interface CipherInfo {
  mode: string;
  name: string;
  keyLength: number;
  ivLength: number;
  blockSize: number;
}

const MIN_GCM_IV_BYTES = 8;

const CIPHERS = new Map<string, [mode: string, keyLength: number]>([['chacha20-poly1305', ['stream', 32]]]);
for (const bits of [128, 192, 256]) {
  for (const mode of ['cbc', 'cfb', 'ctr', 'ecb', 'gcm'])
    CIPHERS.set(`aes-${bits}-${mode}`, [mode, bits / 8]);
  for (const prefix of ['', 'id-']) CIPHERS.set(`${prefix}aes${bits}-wrap`, ['wrap', bits / 8]);
  CIPHERS.set(`aes${bits}`, ['cbc', bits / 8]);
}

function getCipherInfo(given: string): CipherInfo | undefined {
  const name = String(given).toLowerCase();
  const [mode = '', keyLength = 0] = CIPHERS.get(name) ?? [];
  const found = MODES[mode];
  return found && { mode, name, keyLength, ivLength: found.ivLength, blockSize: found.padded ? BLOCK : 1 };
}

class Cipher extends Transform {
  readonly #direction: Direction;
  readonly #mode: Mode;
  readonly #key: Buffer;
  readonly #iv: Buffer;
  readonly #tagLength: number;
  readonly #run: (bytes: Uint8Array) => Uint8Array;
  /** An authenticated mode keeps these until the end, to work out the tag. */
  readonly #plain: Uint8Array[] = [];
  readonly #additional: Uint8Array[] = [];
  #tag?: Buffer;
  #held = Buffer.alloc(0);
  #pads = true;
  #finished = false;
  #decoder?: StringDecoder;

  constructor(
    direction: Direction,
    name: string,
    key: unknown,
    iv: unknown,
    options?: { authTagLength?: number },
  ) {
    super();
    const info = getCipherInfo(name);
    if (!info) throw codedError(Error, 'ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
    this.#direction = direction;
    this.#mode = MODES[info.mode] as Mode;
    this.#key = Buffer.from(secretOf(key));
    this.#iv = Buffer.from(binary(iv === null ? '' : iv, undefined, 'iv'));
    this.#tagLength = options?.authTagLength ?? BLOCK;
    if (info.mode === 'gcm' ? this.#iv.length < MIN_GCM_IV_BYTES : this.#iv.length !== info.ivLength)
      throw codedError(TypeError, 'ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector');
    if (this.#key.length !== info.keyLength)
      throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
    this.#run = this.#mode.start(this.#key, this.#iv, direction);
  }

  update(data: unknown, inputEncoding?: Encoding, outputEncoding?: Encoding): Buffer | string {
    if (this.#finished) throw new Error('Trying to add data in unsupported state');
    const input = Buffer.concat([this.#held, binary(data, inputEncoding)]);
    // Until the end, any whole block could be the one that holds the padding.
    const spare = this.#direction === 'decrypt' && this.#pads ? 1 : 0;
    const ready = this.#mode.padded
      ? Math.max(0, Math.floor((input.length - spare) / BLOCK) * BLOCK)
      : input.length;
    this.#held = input.subarray(ready);
    const output = ready > 0 ? this.#run(input.subarray(0, ready)) : Buffer.alloc(0);
    if (this.#mode.seal) this.#plain.push(this.#direction === 'encrypt' ? input : Buffer.from(output));
    return this.#output(output, outputEncoding, 'write');
  }

  final(encoding?: Encoding): Buffer | string {
    if (this.#finished) throw codedError(Error, 'ERR_CRYPTO_INVALID_STATE', 'Invalid state');
    this.#finished = true;
    this.#authenticate();
    return this.#output(this.#lastBlock(), encoding, 'end');
  }

  setAutoPadding(pads = true): this {
    this.#pads = pads;
    return this;
  }

  setAAD(data: unknown, options?: { encoding?: Encoding }): this {
    if (!this.#mode.seal || this.#finished) throw invalidState('setAAD');
    this.#additional.push(Buffer.from(binary(data, options?.encoding)));
    return this;
  }

  getAuthTag(): Buffer {
    if (!this.#tag || this.#direction === 'decrypt') throw invalidState('getAuthTag');
    return Buffer.from(this.#tag);
  }

  setAuthTag(tag: unknown, encoding?: Encoding): this {
    if (!this.#mode.seal || this.#finished || this.#direction === 'encrypt') throw invalidState('setAuthTag');
    const bytes = Buffer.from(binary(tag, encoding));
    if (![4, 8, 12, 13, 14, 15, 16].includes(bytes.length))
      throw codedError(
        TypeError,
        'ERR_CRYPTO_INVALID_AUTH_TAG',
        `Invalid authentication tag length: ${bytes.length}`,
      );
    this.#tag = bytes;
    return this;
  }

  override _transform(chunk: Buffer, _encoding: string, done: (error: null, output: unknown) => void): void {
    done(null, this.update(chunk));
  }

  override _flush(done: (error: Error | null) => void): void {
    try {
      this.push(this.final());
    } catch (error) {
      return done(error as Error);
    }
    done(null);
  }

  #authenticate(): void {
    const sealed = this.#mode.seal?.(
      this.#key,
      this.#iv,
      Buffer.concat(this.#additional),
      Buffer.concat(this.#plain),
    );
    if (!sealed) return;
    const tag = Buffer.from(sealed.subarray(-BLOCK));
    if (this.#direction === 'encrypt') this.#tag = tag.subarray(0, this.#tagLength);
    else if (!this.#tag?.equals(tag.subarray(0, this.#tag.length)))
      throw new Error('Unsupported state or unable to authenticate data');
  }

  #lastBlock(): Uint8Array {
    const held = this.#held;
    const pads = this.#pads && this.#mode.padded;
    if (!pads && held.length === 0) return held;
    if (pads && this.#direction === 'encrypt')
      return this.#run(Buffer.concat([held, Buffer.alloc(BLOCK - held.length, BLOCK - held.length)]));
    if (held.length !== BLOCK)
      throw opensslError(
        'WRONG_FINAL_BLOCK_LENGTH',
        'error:1C80006B:Provider routines::wrong final block length',
      );
    const block = this.#run(held);
    const padding = block.at(-1) ?? 0;
    if (padding < 1 || padding > BLOCK || block.subarray(-padding).some((byte) => byte !== padding))
      throw opensslError('BAD_DECRYPT', 'error:1C800064:Provider routines::bad decrypt');
    return block.subarray(0, -padding);
  }

  /** A character, or a group of base64, may lie across two pieces. */
  #output(bytes: Uint8Array, encoding: Encoding, step: 'write' | 'end'): Buffer | string {
    if (!encoding || encoding === 'buffer') return encoded(bytes);
    this.#decoder ??= new StringDecoder(encoding === 'base64url' ? 'base64' : encoding);
    const text = this.#decoder[step](asBuffer(bytes));
    return encoding === 'base64url' ? Buffer.from(text, 'base64').toString(encoding) : text;
  }
}

type Arguments = [name: string, key: unknown, iv: unknown, options?: object];

export class Cipheriv extends Cipher {
  constructor(...args: Arguments) {
    super('encrypt', ...args);
  }
}

export class Decipheriv extends Cipher {
  constructor(...args: Arguments) {
    super('decrypt', ...args);
  }
}

export const ciphers = {
  ...named({ Cipheriv, Decipheriv }),
  createCipheriv: (...args: Arguments) => new Cipheriv(...args),
  createDecipheriv: (...args: Arguments) => new Decipheriv(...args),
  getCiphers: () => [...CIPHERS.keys()].sort(),
  getCipherInfo,
};
