import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { slashCommandIn, suggestionsFor } from '../../../src/components/composer/completion';
import { diffLines, diffStats } from '../../../src/components/kit/diff-lines';
import { plainOutput, revealed } from '../../../src/components/kit/inert';
import { blockReader, safeHref } from '../../../src/components/markdown/blocks';
import { highlighterFor } from '../../../src/components/markdown/highlight';
import { routeOf } from '../../../src/components/shell/route';

const SEEDED = { seed: 6, numRuns: 300 };

describe('a diff', () => {
  const line = fc.constantFrom('a', 'b', '', ' c', '-- a/x', '++ b/x', '@@ -1 +1 @@', 'Index: x', '\\ no');
  const text = (lines) => lines.map((each) => `${each}\n`).join('');

  test('shows every line of both sides under its own number, even lines that look like headers', () => {
    const property = fc.property(fc.array(line), fc.array(line, { minLength: 1 }), (before, after) => {
      fc.pre(text(before) !== text(after));
      const lines = diffLines(
        createTwoFilesPatch('x', 'x', text(before), text(after), '', '', { context: 99 }),
      );
      expect(lines.filter(({ kind }) => kind !== 'added').map((each) => each.text)).toEqual(before);
      const fresh = lines.filter(({ kind }) => kind !== 'removed');
      expect(fresh.map((each) => [each.number, each.text])).toEqual(after.map((each, at) => [at + 1, each]));
    });
    fc.assert(property, SEEDED);
  });

  test('marks the one character that changed, in a CRLF file too', () => {
    const diff = createTwoFilesPatch('x', 'x', 'return sum + cut;\r\n', 'return sum - cut;\r\n');
    expect(diffLines(diff).map(({ text, changed }) => text.slice(...changed!))).toEqual(['+', '-']);
    expect(diffStats(diff)).toEqual({ added: 1, removed: 1 });
  });

  test('shows text that is no diff, such as a note on a binary file', () => {
    expect(diffLines('Binary files differ')).toEqual([{ kind: 'note', text: 'Binary files differ' }]);
  });
});

describe('untrusted text', () => {
  test('cannot hide or reorder a part of a command', () => {
    expect(revealed('ls\rrm -rf x \u202etxt.sh\x1b[2K')).toBe('ls␍rm -rf x <U+202E>txt.sh␛[2K');
  });

  test('keeps emoji, other scripts, tabs and line ends', () => {
    expect(revealed('👩‍💻 שלום\t日本\r\nb')).toBe('👩‍💻 שלום\t日本\nb');
  });

  test('loses colours, titles and terminal links when it is a program’s output', () => {
    expect(plainOutput('\x1b[31mred\x1b[0m \x1b]0;title\x07\x1b]8;;http://x\x1b\\link')).toBe('red link');
  });

  test.each([
    'javascript:alert(1)',
    ' JaVaScRiPt:1',
    'java\nscript:1',
    'data:text/html,x',
    '#/demo',
    '//x.test',
  ])('makes no link of %j', (href) => expect(safeHref(href)).toBeUndefined());
});

describe('streamed markdown', () => {
  const piece = fc.constantFrom(
    ...['word ', '\n', '\n\n', '\n\n', '# ', '- ', '1. ', '> ', '```\n', '    ', '**b** ', '---\n', '\r\n'],
    ...['| a | b |\n|---|---|\n', '[x]: https://x.test\n', '[x] ', '<div>'],
  );

  test('reads the same however it was cut into pieces', () => {
    const property = fc.property(fc.array(piece, { maxLength: 50, size: 'max' }), (pieces) => {
      const whole = pieces.join('');
      const read = blockReader();
      for (let end = 1; end < whole.length; end += 3) read(whole.slice(0, end));
      expect(read(whole)).toEqual(blockReader()(whole));
    });
    fc.assert(property, { ...SEEDED, numRuns: 150 });
  });

  test('does not read settled blocks again', () => {
    const read = blockReader();
    const [first] = read('a\n\nb\n\nc\n\nd');
    expect(read('a\n\nb\n\nc\n\nd and more')[0]).toBe(first);
  });

  test('survives nesting that overflows the stack', () => {
    const text = `${'>'.repeat(20_000)} deep`;
    expect(blockReader()(text).map(({ raw }) => raw)).toEqual([text]);
  });

  test('colours code without changing a character of it', async () => {
    const code = 'const a = `<b>${1}</b>`; // &amp;\r\n\n';
    const spans = (await highlighterFor('js'))(code);
    expect(spans.map(({ text }) => text).join('')).toBe(code);
    expect(spans[0]).toEqual({ text: 'const', colour: 'syntax-keyword' });
  });

  test.each([
    ['bash', 'echo "hi"', '"hi"', 'syntax-string'],
    ['diff', '-old\n+new', '+new', 'ok'],
    ['python', 'def f(): pass', 'def', 'syntax-keyword'],
    ['sql', 'select 1', 'select', 'syntax-keyword'],
  ])('colours %s', async (language, code, text, colour) => {
    expect((await highlighterFor(language))(code)).toContainEqual({ text, colour });
  });
});

describe('the message box', () => {
  const commands = ['auto-edit', 'auto', 'plan'].map((slash) => ({
    slash,
    title: slash,
    takes: slash === 'plan' ? 'task' : undefined,
    run() {},
  }));
  const paths = () => ['docs/my cart.md', 'src/cart.js', 'src/scart.js'];
  const completions = (text) => suggestionsFor(text, commands, paths).map(({ completed }) => completed);

  test('completes a path by its name first, and quotes one with a space', () => {
    expect(completions('see @Cart')).toEqual([
      'see @src/cart.js ',
      'see @"docs/my cart.md" ',
      'see @src/scart.js ',
    ]);
  });

  test('leaves a path alone once it is typed in full', () => expect(completions('@src/cart.js')).toEqual([]));

  test('leaves an e-mail address alone', () => expect(completions('me@cart')).toEqual([]));

  test('offers the command that was typed in full before longer ones', () => {
    expect(completions('/auto')).toEqual(['/auto ', '/auto-edit ']);
  });

  test('tells a command from a message that starts with a path', () => {
    expect(slashCommandIn('/plan add\ntests', commands)).toEqual({
      command: commands[2],
      rest: 'add\ntests',
    });
    expect(slashCommandIn('/api/cart is slow', commands)).toBeUndefined();
    expect(slashCommandIn('/login returns 500', commands)).toBeUndefined();
    expect(() => slashCommandIn('/plna', commands)).toThrow('There is no command /plna');
  });

  test('refuses words after a command that would ignore them', () => {
    expect(() => slashCommandIn('/auto for the tests only', commands)).toThrow(
      '/auto takes no words after it',
    );
  });
});

test.each([
  ['', { page: 'home' }],
  ['#/', { page: 'home' }],
  ['#/demo', { page: 'demo', example: 'shop' }],
  ['#/sessions', { page: 'sessions' }],
  ['#/settings/', { page: 'settings' }],
  ['#/check?from=mail', { page: 'check' }],
  ['#/session/a1b2', { page: 'session', id: 'a1b2' }],
  ['#/session/a1b2?at=c3', { page: 'session', id: 'a1b2', at: 'c3' }],
  ['#/session/%', { page: 'missing' }],
])('the address %j keeps its meaning', (hash, route) => expect(routeOf(hash)).toEqual(route));
