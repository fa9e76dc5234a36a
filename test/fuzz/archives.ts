import { zipSync } from 'fflate';
import type { Random } from '../support/random';
import { mutateBytes } from './mutate';

export interface Member {
  name: string;
  text: string;
  mode?: number;
}

export function zipOf(members: Member[], level: 0 | 1): Uint8Array {
  const entries = members.map(({ name, text, mode = 0o100644 }) => [
    // The longest that a zip can hold, in any characters. fflate cannot write a member named __proto__.
    name.slice(0, 20_000).replace(/^__proto__$/, './$&'),
    [Buffer.from(text), { os: 3, attrs: (mode << 16) >>> 0, mtime: new Date(2020, 0) }],
  ]);
  return zipSync(Object.fromEntries(entries), { level });
}

/** Aims at the central directory more often than not, since a checksum guards the rest. */
export function mutateZip(random: Random, zip: Uint8Array): Uint8Array {
  const directory = Buffer.from(zip).indexOf('PK\x01\x02');
  return mutateBytes(random, zip, random.oneIn(4) ? 0 : Math.max(directory, 0));
}
