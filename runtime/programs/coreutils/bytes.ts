import { md5, sha1 } from '@noble/hashes/legacy.js';
import { sha256, sha512 } from '@noble/hashes/sha2.js';
import { toLatin1 } from '../../../common/bytes.ts';
import type { Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { orMissing } from '../../shell/files.ts';
import { parseOptions } from '../../shell/options.ts';
import { readAll } from '../../shell/streams.ts';
import { toHex } from '../../shell/text.ts';

const HASHES: Record<string, (bytes: Uint8Array) => Uint8Array> = {
  md5sum: md5,
  sha1sum: sha1,
  sha256sum: sha256,
  sha512sum: sha512,
};

export const checksum: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    `c|check quiet status ${call.name === 'shasum' ? 'a|algorithm=' : ''}`,
  );
  const hash = HASHES[call.name === 'shasum' ? `sha${options.get('a') ?? 1}sum` : call.name];
  if (!hash) throw new Failure('the algorithms here are 1, 256 and 512');
  if (!options.has('c'))
    return call.eachInput(options.operands, async (input, name) =>
      call.print(`${toHex(hash(await readAll(input, call.signal)))}  ${name}\n`),
    );
  for (const line of await call.allLines(options.operands)) {
    const [, expected, name] = /^([\da-f]+) [ *]?(.+)$/.exec(line) ?? [];
    if (!name) throw new Failure(`improperly formatted checksum line: ${line}`);
    const bytes = await orMissing(call.read(name));
    const matches = bytes && toHex(hash(bytes)) === expected;
    if (!matches) call.status = 1;
    if (!options.has('status') && !(matches && options.has('quiet')))
      await call.print(`${name}: ${matches ? 'OK' : 'FAILED'}\n`);
  }
};

const printable = (bytes: Uint8Array): string => toLatin1(bytes).replace(/[^ -~]/g, '.');
const offsetText = (offset: number, radix: number, width: number): string =>
  offset.toString(radix).padStart(width, '0');

function rowsOf(bytes: Uint8Array, width: number): [offset: number, row: Uint8Array][] {
  return Array.from({ length: Math.ceil(bytes.length / width) }, (_, index) => [
    index * width,
    bytes.subarray(index * width, (index + 1) * width),
  ]);
}

/** A row that repeats the one before it shows as a star. */
function starred(rows: [string, string][]): string[] {
  const repeats = (index: number): boolean => index > 0 && rows[index]?.[1] === rows[index - 1]?.[1];
  return rows.flatMap((row, index) => (!repeats(index) ? row.join('') : repeats(index - 1) ? [] : '*'));
}

export const xxd: Tool = async (call) => {
  const options = parseOptions(call.args, 'p r l= s= c= g=');
  const whole = await call.read(options.operands[0] ?? '-');
  if (options.has('r')) {
    const digits = options.has('p') ? toLatin1(whole) : toLatin1(whole).replace(/^\w+: | {2}.*$/gm, '');
    return call.print(Uint8Array.from(digits.match(/[\da-f]{2}/gi) ?? [], (pair) => parseInt(pair, 16)));
  }
  const rest = whole.subarray(options.integer('s'));
  const [width = options.has('p') ? 30 : 16, group = 2] = [options.integer('c'), options.integer('g')];
  const grouped = (hex: string): string =>
    hex.padEnd(width * 2).replace(new RegExp(`.{1,${group * 2 || ''}}`, 'g'), '$& ');
  const rows = rowsOf(rest.subarray(0, options.integer('l')), width || rest.length);
  await call.printLines(
    rows.map(([at, row]) =>
      options.has('p')
        ? toHex(row)
        : `${offsetText(whole.length - rest.length + at, 16, 8)}: ${grouped(toHex(row))} ${printable(row)}`,
    ),
  );
};

export const hexdump: Tool = async (call) => {
  const options = parseOptions(call.args, 'C n=');
  if (!options.has('C')) throw new Failure('only hexdump -C is supported in this sandbox');
  const bytes = (await call.read(options.operands[0] ?? '-')).subarray(0, options.integer('n'));
  const spaced = (row: Uint8Array): string => toHex(row).replace(/../g, '$& ').padEnd(25);
  const rows = rowsOf(bytes, 16).map(([at, row]): [string, string] => [
    offsetText(at, 16, 8),
    `  ${spaced(row.subarray(0, 8))}${spaced(row.subarray(8))}|${printable(row)}|`,
  ]);
  if (bytes.length > 0) await call.printLines([...starred(rows), offsetText(bytes.length, 16, 8)]);
};

const CHARACTER_NAMES: Record<number, string> = {
  0: '\\0',
  7: '\\a',
  8: '\\b',
  9: '\\t',
  10: '\\n',
  11: '\\v',
  12: '\\f',
  13: '\\r',
};
const OD_FORMATS: Record<string, (byte: number) => string> = {
  c: (byte) =>
    (
      CHARACTER_NAMES[byte] ?? (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : offsetText(byte, 8, 3))
    ).padStart(4),
  x1: (byte) => ` ${offsetText(byte, 16, 2)}`,
  u1: (byte) => String(byte).padStart(4),
  o1: (byte) => ` ${offsetText(byte, 8, 3)}`,
};

export const od: Tool = async (call) => {
  const options = parseOptions(call.args, 'c b t|format= A|address-radix= N|read-bytes= v');
  const formats = options.list.flatMap(([key, value]) =>
    key === 't' ? value : key === 'c' ? 'c' : key === 'b' ? 'o1' : [],
  );
  const format = formats.length === 1 && OD_FORMATS[formats[0] ?? ''];
  if (!format) throw new Failure('give one format: -c, -b, -t x1 or -t u1');
  const bytes = (await call.read(options.operands[0] ?? '-')).subarray(0, options.integer('N'));
  const radix = options.get('A') ?? 'o';
  const address = (at: number): string =>
    radix === 'n' ? '' : radix === 'x' ? offsetText(at, 16, 6) : offsetText(at, radix === 'd' ? 10 : 8, 7);
  const rows = rowsOf(bytes, 16).map(([at, row]): [string, string] => [
    address(at),
    Array.from(row, format).join(''),
  ]);
  await call.printLines([
    ...(options.has('v') ? rows.map((row) => row.join('')) : starred(rows)),
    ...(radix === 'n' ? [] : [address(bytes.length)]),
  ]);
};
