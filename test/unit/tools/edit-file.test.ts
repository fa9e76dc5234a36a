import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { replace } from '../../../src/tools/files/replace';
import { call, calls, hosted, replies } from '../../support/hosted';

const replaced = async (text, oldText, newText, all) =>
  (await replace('a', text, { oldText, newText, all })).text;

async function edit(content, old_text, new_text, more = {}) {
  const script = replies(call('edit_file', { path: 'a.js', old_text, new_text, ...more }));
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

test('overlapping matches count as several', async () => {
  await expect(replaced('aaa', 'aa', 'b')).rejects.toThrow('matches 2 places');
});

test('a near match changes nothing, and shows where it is', async () => {
  const content = 'one\n\nfunction sum(a, b) {\n\treturn a + b;\n}\n';
  const { result, text } = await edit(content, 'function sum(a, b) {\n\treturn a+b;', 'x');
  expect(result.text).toMatch(
    /0 places.*nearest is at line 3, and differs only in white space.*\treturn a \+ b;/s,
  );
  expect(text).toBe(content);
});

test('replace_all changes every place, and counts them', async () => {
  const { result, text } = await edit('x\r\ny\nx\r\nx\n', 'x\n', 'z\nz\n', { replace_all: true });
  expect([result.text, text]).toEqual(['Edited a.js in 3 places.', 'z\r\nz\r\ny\nz\r\nz\r\nz\nz\n']);
  expect(await replaced('aaaaa', 'aa', 'b', true)).toBe('bba');
});

describe('a match that differs only in what a model cannot see', () => {
  test.each([
    ['the file’s trailing space', 'a  \r\nb\t\r\nc \r\n', 'a\nb\nc', 'a\nB\nc', 'a  \r\nB\t\r\nc \r\n'],
    ['the model’s trailing space', 'a\nb', 'a \nb ', 'a \nB ', 'a\nB'],
    [
      'the file’s quotes and dashes',
      'It’s “one” — or two',
      'It\'s "one" - or',
      'It\'s "three" - and',
      'It’s “three” — and two',
    ],
    ['the model’s quotes', 'say("a");', 'say(“a”);', 'say(“a”, “b”);', 'say("a", "b");'],
    [
      'spaces for tabs',
      'if (a) {\n\tb();\n}',
      '{\n    b();',
      '{\n    if (c)\n        b();',
      'if (a) {\n\tif (c)\n\t\tb();\n}',
    ],
    [
      'tabs for spaces',
      'def a():\n  b()\n  c()\n',
      '\tb()\n\tc()',
      '\tif b():\n\t\tc()',
      'def a():\n  if b():\n    c()\n',
    ],
    ['all three', '\t“a” \n\tb\n', '  "a"\n  b', '  "a"\n  c', '\t“a” \n\tc\n'],
  ])('is taken, in the file’s style: %s', async (_, content, before, after, expected) => {
    expect(await replaced(content, before, after)).toBe(expected);
  });

  test('is reported', async () => {
    expect((await edit('\t“a”\n', '  "a"', '  "b"')).result.text).toMatch(
      /differed from the file in tabs and spaces, and in quotes or dashes/,
    );
  });

  test('never wins over an exact one, and must be the only one', async () => {
    expect(await replaced('“a” "a"', '"a"', 'b')).toBe('“a” b');
    await expect(replaced('“a”\n„a“', '"a"', 'b')).rejects.toThrow('matches 2 places');
  });

  test.each([
    [
      'a\u00a0= 1;',
      'a = 1;',
      'column 2, the file has a no-break space (U+00A0) where old_text has a space (U+0020)',
    ],
    [
      'x\nlet total = sum(items);',
      'total = Sum(items);',
      'line 2, column 13, the file has "s" (U+0073) where old_text has "S"',
    ],
    ['total\u200b = 1', 'total = 1', 'an invisible character (U+200B)'],
    ['if (a) {\n    b();\n}', 'if (a) {\n  b();', 'line 2, column 3'],
    ['\tone();\n\ttwo();', '  one();\n    two();', 'a tab'],
    ['return total(a);', 'return total ', 'has "(" (U+0028) where old_text has a space'],
  ])('is as far as it goes: %j is not %j', async (content, before, named) => {
    await expect(replaced(content, before, 'x')).rejects.toThrow(named);
  });
});

test('a placeholder in new_text changes nothing', async () => {
  const { result, text } = await edit('a();\nb();\nc();', 'a();\nb();', 'z();\n// ... existing code ...');
  expect([result.status, text]).toEqual(['error', 'a();\nb();\nc();']);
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

test('whatever the endings, the edit lands and no byte outside it changes', async () => {
  const part = fc
    .array(fc.constantFrom('a', 'é', '😀', ' ', '$&', '\n', '\r\n'), { maxLength: 8 })
    .map((p) => p.join(''));
  const lf = (text) => text.replaceAll('\r\n', '\n');
  await fc.assert(
    fc.asyncProperty(part, part, part, part, async (head, middle, tail, inserted) => {
      const edited = await replaced(`${head}<${middle}>${tail}`, lf(`<${middle}>`), inserted);
      expect(lf(edited)).toBe(lf(head + inserted + tail));
      expect(edited.startsWith(head) && edited.endsWith(tail)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
