import { toLatin1 } from '../../../../common/bytes.ts';
import type { Call, Tool } from '../../../shell/call.ts';
import { orMissing } from '../../../shell/files.ts';
import { parseOptions } from '../../../shell/options.ts';
import { decode, looksBinary } from '../../../shell/text.ts';

const SIGNATURES = {
  '\x89PNG': 'PNG image data',
  '\xff\xd8\xff': 'JPEG image data',
  GIF8: 'GIF image data',
  '%PDF': 'PDF document',
  '\x1f\x8b': 'gzip compressed data',
  'PK\x03\x04': 'Zip archive data',
  '\0asm': 'WebAssembly (wasm) binary module',
  '\x7fELF': 'ELF executable',
};

async function describe(call: Call, name: string): Promise<string> {
  const stat = name === '-' ? undefined : await orMissing(call.fs.lstat(call.path(name)));
  if (stat?.isDirectory) return 'directory';
  if (stat?.isSymbolicLink) return `symbolic link to ${await call.fs.readlink(call.path(name))}`;
  const bytes = await orMissing(call.read(name));
  if (!bytes) return `cannot open \`${name}' (No such file or directory)`;
  if (bytes.length === 0) return 'empty';
  const known = Object.entries(SIGNATURES).find(([start]) =>
    toLatin1(bytes.subarray(0, 4)).startsWith(start),
  );
  if (known || looksBinary(bytes)) return known?.[1] ?? 'data';
  const text = decode(bytes);
  const unicode = text.startsWith('\ufeff') ? 'Unicode text, UTF-8 (with BOM)' : 'Unicode text, UTF-8';
  const encoding = /\p{Cs}/u.test(text) ? 'ISO-8859' : text.length < bytes.length ? unicode : 'ASCII';
  const ends = !text.includes('\n')
    ? 'no'
    : !text.includes('\r\n')
      ? ''
      : /(?<!\r)\n/.test(text)
        ? 'CRLF, LF'
        : 'CRLF';
  return `${encoding} text${ends && `, with ${ends} line terminators`}`;
}

/** Tells encodings and line ends, which is what it is usually asked for. It does not guess at languages. */
export const file: Tool = async (call) => {
  const options = parseOptions(call.args, 'b|brief');
  const width = Math.max(...options.operands.map((name) => name.length)) + 2;
  for (const name of options.operands)
    await call.printLines([
      (options.has('b') ? '' : `${name}:`.padEnd(width)) + (await describe(call, name)),
    ]);
};
