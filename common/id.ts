const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

/** 60 random bits. Never a count: two forks, or two tabs, would count alike. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint8Array(12)).reduce((id, byte) => id + ALPHABET[byte % 32], '');
}
