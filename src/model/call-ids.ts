const ALPHABET = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

// Nine letters or digits is the one shape of call id that every provider accepts.
const LENGTH = 9;

const spell = (values: number[]): string => values.map((value) => ALPHABET[value % ALPHABET.length]).join('');

export function randomCallId(): string {
  return spell([...crypto.getRandomValues(new Uint32Array(LENGTH))]);
}

/** Always the same for the same text, so that a call and its result still match. */
export function hashedCallId(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  const base = BigInt(ALPHABET.length);
  return spell(Array.from({ length: LENGTH }, (_, place) => Number((hash / base ** BigInt(place)) % base)));
}
