import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTar, writeTar } from '../../../runtime/shell/tar.ts';
import { memoryShell } from './memory-runtime.ts';

const text = fc.string({
  unit: fc.constantFrom('a\n', 'b\n', '}\n', '\n', '-- c\n', 'd', '\r\n'),
  maxLength: 25,
  size: 'max',
});

test('patch and git apply turn one file into the other, from what diff and git diff print', () =>
  fc.assert(
    fc.asyncProperty(text, text, async (a, b) => {
      const sh = await memoryShell({ a, b });
      const viaPatch = 'cp a c; diff -u a b | patch -s c && cmp b c';
      const viaGit =
        'git init -q; git add a; cp b a; git diff --quiet || { git diff > p; git restore a; git apply p; } && cmp a b';
      expect(await sh(`${viaPatch} && { ${viaGit}; }`)).toEqual({ stdout: '', stderr: '', exit: 0 });
    }),
    { seed: 1, numRuns: 40 },
  ));

test('an archive gives back what was put in it', () => {
  const entry = fc.record({
    name: fc.stringMatching(/^[a-zé/ ]{0,150}x$/, { size: 'max' }),
    bytes: fc.uint8Array({ maxLength: 1100, size: 'max' }),
  });
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 3 }), (files) => {
      const entries = files.map((file) => ({
        ...file,
        kind: 'file',
        mode: 0o644,
        mtime: new Date(0),
        target: '',
      }));
      expect(readTar(writeTar(entries))).toEqual(entries);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  [
    'bash -c "$SOURCE"',
    [
      'echo',
      ' ',
      'x',
      '=',
      '$',
      '{',
      '}',
      '(',
      ')',
      '((',
      '[[',
      ']]',
      '[',
      ']',
      '"',
      "'",
      '|',
      ';',
      '<',
      '*',
      '/',
      '#',
      '%',
      ':',
      '-',
      '1',
      '\\',
      '\n',
    ],
  ],
  ['echo a1 | sed -E "$SOURCE"', [...'s/yapd{}!;,$1\\[]()*+?|^&-.\n']],
  ['echo a1 | grep -e "$SOURCE"', [...'a1\\[]()*+?|^$-.{},:<w']],
  ['echo a 1 | awk "$SOURCE"', ['print', ' ', 'x', ...'{}()[]$1"/+-=<>!~?:,;\n']],
])('nonsense is refused in words, never with an internal error: %s', async (command, pieces) => {
  const sh = await memoryShell();
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 10 }), async (SOURCE) => {
      expect((await sh(command, { env: { SOURCE } })).stderr).not.toMatch(
        /Cannot read|is not a function|Invalid regular|Maximum call|Invalid array/,
      );
    }),
    { seed: 1, numRuns: 400 },
  );
});
