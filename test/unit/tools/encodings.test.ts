import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeText } from '../../../common/encode-text';
import { decodeText } from '../../../common/encodings';
import { call, hosted, replies } from '../../support/hosted';

const bytes = (...parts) => new Uint8Array(Buffer.concat(parts.map((part) => Buffer.from(part))));
const latin1 = (text) => bytes(Buffer.from(text, 'latin1'));
const [PRICE, TOTAL] = [
  [0xbc, 0xdb, 0xb8, 0xf1],
  [0xd7, 0xdc, 0xbc, 0xc6],
];

const read = (encoding) => call('read_file', { path: 'a.txt', encoding });
const write = (content) => call('write_file', { path: 'a.txt', content });
const edit = (old_text, new_text) => call('edit_file', { path: 'a.txt', old_text, new_text });

async function run(content, ...steps) {
  const session = await hosted({ files: { 'a.txt': content }, script: replies(...steps) });
  await session.run();
  return { results: session.results(), saved: session.sandbox.bytes('a.txt') };
}

test('one stray byte leaves the rest of a UTF-8 file readable, searchable and editable', async () => {
  const search = call('search', { pattern: 'café' });
  const { results, saved } = await run(bytes('café\nit', [0x92], 's\n'), read(), search, edit('café', 'thé'));
  expect(results[0]).toMatch(/^café\nit�s\n.*not valid UTF-8/s);
  expect(results[1]).toBe('a.txt:1: café');
  expect(saved).toEqual(bytes('thé\nit', [0x92], 's\n'));
});

test.each([
  ['windows-1252', latin1('café = 1\n'), 'café = 1', 'crème = 2\n', latin1('crème = 2\n')],
  ['GBK', bytes('// ', PRICE, '\n'), '// 价格', '// 总计\n', bytes('// ', TOTAL, '\n')],
])(
  'a %s file is read and written in the encoding that the model names',
  async (name, old, text, next, after) => {
    const { results, saved } = await run(old, read(name), write(next), read());
    expect([results[0].trim(), results[2].trim()]).toEqual([text, next.trim()]);
    expect(saved).toEqual(after);
  },
);

test('writing back what was read keeps the bytes that could not be read', async () => {
  const old = bytes('// ', PRICE, '\nx = 1\n');
  const { saved } = await run(old, write(decodeText(old).text.replace('1', '2')));
  expect(saved).toEqual(bytes('// ', PRICE, '\nx = 2\n'));
});

test.each([
  ['new letters in an unknown encoding', [write('café\n')], '"é" cannot be added to an unknown encoding'],
  ['dropping one of two unreadable bytes', [edit('caf�\n', '')], 'adds or removes some of its unreadable'],
  ['a letter beyond the encoding', [read('latin1'), edit('café', '价')], 'cannot hold "价"'],
  ['the wrong encoding', [read('shift_jis'), edit('caf', 'x')], 'would alter bytes outside the change'],
  ['an unknown encoding', [read('klingon')], '"klingon" is not a known encoding'],
])('%s is refused, with its cause', async (_, steps, cause) => {
  const old = latin1('café\nthè\n');
  const { results, saved } = await run(old, ...steps);
  expect(results.at(-1)).toContain(cause);
  expect(saved).toEqual(old);
});

test('a file that was converted to UTF-8 is no longer read in its old encoding', async () => {
  const convert = call('bash', { command: 'echo café > a.txt' });
  const { saved } = await run(latin1('café\n'), read('latin1'), convert, edit('café', 'thé'));
  expect(saved).toEqual(bytes('thé\n'));
});

test('whatever the bytes are, an edit changes no others', async () => {
  const noise = fc.array(
    fc.constantFrom(0x0a, 0x61, 0x80, 0xa9, 0xbb, 0xbd, 0xbf, 0xc3, 0xe2, 0xef, 0xf0, 0x9f),
  );
  await fc.assert(
    fc.asyncProperty(noise, noise, async (head, tail) => {
      const file = decodeText(bytes(head, 'OLD', tail));
      expect(await encodeText(file, file.text.replace('OLD', 'newer'), '')).toEqual(
        bytes(head, 'newer', tail),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
