/** The library ciphers whole messages, and Node's ciphers take pieces. These carry the state from one to the next. */
import { aeskw, cbc, cfb, ctr, ecb, gcm } from '@noble/ciphers/aes.js';
import { chacha20, chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { Buffer } from '../buffer.ts';

export const BLOCK = 16;
const CHACHA_BLOCK = 64;
const RAW = { disablePadding: true };

export type Direction = 'encrypt' | 'decrypt';

export interface Mode {
  ivLength: number;
  /** The function that `start` returns is given whole blocks only, and the last one is padded. */
  padded?: boolean;
  start(key: Uint8Array, iv: Uint8Array, direction: Direction): (bytes: Uint8Array) => Uint8Array;
  /** For an authenticated mode: the ciphertext, followed by its tag. */
  seal?(key: Uint8Array, iv: Uint8Array, additional: Uint8Array, plain: Uint8Array): Uint8Array;
}

/** `from` ciphers bytes that begin at the start of a numbered block. */
function seekable(
  blockSize: number,
  from: (block: number, bytes: Uint8Array) => Uint8Array,
): (bytes: Uint8Array) => Uint8Array {
  let position = 0;
  return (bytes) => {
    const skipped = position % blockSize;
    const output = from((position - skipped) / blockSize, Buffer.concat([Buffer.alloc(skipped), bytes]));
    position += bytes.length;
    return output.subarray(skipped);
  };
}

export const MODES: Record<string, Mode> = {
  ecb: {
    ivLength: 0,
    padded: true,
    start: (key, _, direction) => (bytes) => ecb(key, RAW)[direction](bytes),
  },
  cbc: {
    ivLength: BLOCK,
    padded: true,
    start: (key, iv, direction) => (bytes) => {
      const output = cbc(key, iv, RAW)[direction](bytes);
      iv = Buffer.from((direction === 'encrypt' ? output : bytes).subarray(-BLOCK));
      return output;
    },
  },
  cfb: {
    ivLength: BLOCK,
    start(key, iv, direction) {
      let partial = Buffer.alloc(0);
      return (bytes) => {
        const input = Buffer.concat([partial, bytes]);
        const output = cfb(key, iv)[direction](input);
        const whole = input.length - (input.length % BLOCK);
        if (whole > 0)
          iv = Buffer.from((direction === 'encrypt' ? output : input).subarray(whole - BLOCK, whole));
        partial = input.subarray(whole);
        return output.subarray(input.length - bytes.length);
      };
    },
  },
  ctr: {
    ivLength: BLOCK,
    start: (key, iv) =>
      seekable(BLOCK, (block, bytes) => {
        const counter = BigInt.asUintN(128, BigInt(`0x${Buffer.from(iv).toString('hex')}`) + BigInt(block));
        return ctr(key, Buffer.from(counter.toString(16).padStart(32, '0'), 'hex')).encrypt(bytes);
      }),
  },
  gcm: {
    ivLength: 12,
    seal: (key, iv, additional, plain) => gcm(key, iv, additional).encrypt(plain),
    start(key, iv) {
      // The tag of an empty message is the first counter block, encrypted. Only its last 32 bits count up.
      const first = Buffer.from(ecb(key, RAW).decrypt(gcm(key, iv).encrypt(new Uint8Array())));
      return seekable(BLOCK, (block, bytes) => {
        const counters = Buffer.alloc(Math.ceil(bytes.length / BLOCK) * BLOCK, first);
        for (let at = 12, count = first.readUInt32BE(12) + block; at < counters.length; at += BLOCK)
          counters.writeUInt32BE(++count >>> 0, at);
        const stream = ecb(key, RAW).encrypt(counters);
        return bytes.map((byte, at) => byte ^ (stream[at] ?? 0));
      });
    },
  },
  wrap: { ivLength: 8, start: (key, _, direction) => (bytes) => aeskw(key)[direction](bytes) },
  stream: {
    ivLength: 12,
    seal: (key, iv, additional, plain) => chacha20poly1305(key, iv, additional).encrypt(plain),
    start: (key, iv) =>
      seekable(CHACHA_BLOCK, (block, bytes) => chacha20(key, iv, bytes, undefined, block + 1)),
  },
};
