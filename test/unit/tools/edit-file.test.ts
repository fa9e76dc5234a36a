import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { replaceOnce } from '../../../src/tools/files/replace-once';
import { call, calls, hosted, replies } from '../../support/hosted';

async function edit(content, old_text, new_text) {
  const script = replies(call('edit_file', { path: 'a.js', old_text, new_text }));
  const session = await hosted({ files: { 'a.js': content }, script });
  await session.run();
  return {
    result: session.last('result'),
    text: session.sandbox.text('a.js'),
    bytes: session.sandbox.bytes('a.js'),
  };
}

describe('an edit keeps the way that the file was saved', () => {
  test.each([
    ['LF text on a CRLF file', 'a\r\nb\r\nc\r\n', 'a\nb', 'a\nx\ny', 'a\r\nx\r\ny\r\nc\r\n'],
    ['CRLF text on an LF file', 'a\nb\nc\n', 'a\r\nb', 'x\r\ny', 'x\ny\nc\n'],
    ['mixed endings', 'a\r\nb\nc\r\nd\n', 'a\nb\nc', 'A\nB\nC', 'A\r\nB\nC\r\nd\n'],
    ['a line added at the end', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['line 1 under a BOM', '\uFEFFa\nb\n', 'a', 'x', '\uFEFFx\nb\n'],
    ['$& and $1 as text', 'price\n', 'price', "$& $1 $$ $'", "$& $1 $$ $'\n"],
    ['an empty file', '', '', 'x', 'x'],
  ])('%s', async (_, content, before, after, expected) => {
    expect((await edit(content, before, after)).text).toBe(expected);
  });

  test.each(['latin1', 'utf16le'])('%s', async (encoding) => {
    const saved = (text) =>
      new Uint8Array(Buffer.from((encoding === 'utf16le' ? '\uFEFF' : '') + text, encoding));
    expect((await edit(saved('café = 1\n'), '1', '2')).bytes).toEqual(saved('café = 2\n'));
  });
});

test('several matches change nothing, and are counted with their lines', async () => {
  const { result, text } = await edit('x\ny\nx\nx\n', 'x', 'z');
  expect(result.text).toContain('matches 3 places in a.js (lines 1, 3, 4)');
  expect(text).toBe('x\ny\nx\nx\n');
});

test('overlapping matches count as several', () => {
  expect(() => replaceOnce('a', 'aaa', 'aa', 'b')).toThrow('matches 2 places');
});

test('a near match changes nothing, and shows where it is', async () => {
  const content = 'one\n\nfunction sum(a, b) {\n\treturn a + b;\n}\n';
  const { result, text } = await edit(content, 'function sum(a, b) {\n    return a + b;', 'x');
  expect(result.text).toMatch(
    /0 places.*nearest is at line 3, and differs only in white space.*\treturn a \+ b;/s,
  );
  expect(text).toBe(content);
});

test('two edits to one file in one reply both land, in order', async () => {
  const step = (old_text, new_text) => call('edit_file', { path: 'a.js', old_text, new_text });
  const session = await hosted({
    files: { 'a.js': 'one' },
    script: replies(calls(step('one', 'two'), step('two', 'three'))),
  });
  await session.run();
  expect(session.sandbox.text('a.js')).toBe('three');
});

test('an edit that cannot apply asks the user nothing', async () => {
  const script = replies(call('edit_file', { path: 'a.js', old_text: 'absent', new_text: 'x' }));
  const session = await hosted({ files: { 'a.js': 'one' }, settings: { mode: 'ask' }, script });
  await session.run();
  expect(session.questions).toEqual([]);
  expect(session.last('result').status).toBe('error');
});

test('whatever the endings, the edit lands and no byte outside it changes', () => {
  const part = fc
    .array(fc.constantFrom('a', 'é', '😀', ' ', '$&', '\n', '\r\n'), { maxLength: 8 })
    .map((p) => p.join(''));
  const lf = (text) => text.replaceAll('\r\n', '\n');
  fc.assert(
    fc.property(part, part, part, part, (head, middle, tail, inserted) => {
      const edited = replaceOnce('a', `${head}<${middle}>${tail}`, lf(`<${middle}>`), inserted);
      expect(lf(edited)).toBe(lf(head + inserted + tail));
      expect(edited.startsWith(head) && edited.endsWith(tail)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
