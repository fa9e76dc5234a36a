import { Failure } from './errors.ts';
import type { Kind } from './files.ts';
import { concat, decode, encode } from './text.ts';

export interface TarEntry {
  name: string;
  kind: Kind | 'other';
  mode: number;
  mtime: Date;
  bytes: Uint8Array;
  /** Of a symlink. */
  target: string;
}

const BLOCK = 512;
const KINDS: Record<string, Kind> = { '': 'file', '0': 'file', '7': 'file', '2': 'symlink', '5': 'folder' };
const padded = (size: number): number => Math.ceil(size / BLOCK) * BLOCK;

/** The sum of a header's bytes, with its own field counted as spaces. */
const checksumOf = (header: Uint8Array): number =>
  header.reduce((sum, byte, at) => sum + (at >= 148 && at < 156 ? 32 : byte), 0);

/** Reads ustar, with the long names of GNU and pax. */
export function readTar(archive: Uint8Array): TarEntry[] {
  const entries: TarEntry[] = [];
  let long: { path?: string; linkpath?: string } = {};
  for (let at = 0; archive[at];) {
    const header = archive.subarray(at, at + BLOCK);
    const text = (start: number, length: number): string =>
      decode(header.subarray(start, start + length)).replace(/\0.*/s, '');
    const number = (start: number, length: number): number => parseInt(text(start, length), 8) || 0;
    const [size, type] = [number(124, 12), text(156, 1)];
    if (number(148, 8) !== checksumOf(header) || size < 0 || at + BLOCK + size > archive.length)
      throw new Failure('This does not look like a whole tar archive', 2);
    const bytes = archive.slice(at + BLOCK, at + BLOCK + size);
    at += BLOCK + padded(size);
    if (type === 'L' || type === 'K')
      long[type === 'L' ? 'path' : 'linkpath'] = decode(bytes).replace(/\0.*/s, '');
    else if (type === 'x')
      long = Object.fromEntries(
        Array.from(decode(bytes).matchAll(/^\d+ (path|linkpath)=(.*)$/gm), ([, key, value]) => [key, value]),
      );
    else if (type !== 'g') {
      const prefix = text(257, 6) === 'ustar' ? text(345, 155) : '';
      const name = long.path ?? (prefix && `${prefix}/`) + text(0, 100);
      const kind = name.endsWith('/') ? 'folder' : (KINDS[type] ?? 'other');
      entries.push({
        name,
        kind,
        mode: number(100, 8) & 0o777,
        mtime: new Date(number(136, 12) * 1000),
        bytes,
        target: long.linkpath ?? text(157, 100),
      });
      long = {};
    }
  }
  return entries;
}

function blocksOf(entry: TarEntry, type: string): Uint8Array {
  const blocks = new Uint8Array(BLOCK + padded(entry.bytes.length));
  const put = (start: number, text: string): void => blocks.set(encode(text).subarray(0, 100), start);
  const octal = (value: number, digits: number): string => `${value.toString(8).padStart(digits, '0')}\0`;
  put(0, entry.name);
  put(
    100,
    octal(entry.mode, 7) +
      octal(1000, 7).repeat(2) +
      octal(entry.bytes.length, 11) +
      octal(Math.floor(entry.mtime.getTime() / 1000), 11),
  );
  put(156, type);
  put(157, entry.target);
  put(257, 'ustar  ');
  put(148, `${octal(checksumOf(blocks.subarray(0, BLOCK)), 6)} `);
  blocks.set(entry.bytes, BLOCK);
  return blocks;
}

export function writeTar(entries: TarEntry[]): Uint8Array {
  const blocks = entries.flatMap((entry) => {
    const long = (text: string, type: string): Uint8Array[] =>
      encode(text).length > 100
        ? [blocksOf({ ...entry, name: '././@LongLink', bytes: encode(`${text}\0`) }, type)]
        : [];
    return [
      ...long(entry.name, 'L'),
      ...long(entry.target, 'K'),
      blocksOf(entry, entry.kind === 'folder' ? '5' : entry.kind === 'symlink' ? '2' : '0'),
    ];
  });
  return concat([...blocks, new Uint8Array(2 * BLOCK)]);
}

export function leadsOutside(name: string): boolean {
  return name.split(/[/\\]/).includes('..');
}
