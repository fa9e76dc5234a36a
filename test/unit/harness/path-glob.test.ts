import fc from 'fast-check';
import picomatch from 'picomatch/posix';
import { expect, test } from 'vitest';
import { pathGlob } from '../../../src/harness/project/path-glob';

const joined = (pieces, most, separator = '') =>
  fc.array(pieces, { minLength: 1, maxLength: most }).map((all) => all.join(separator));
const name = joined(fc.constantFrom('a', 'b', '.a'), 3);
const piece = fc.constantFrom('a', 'b', '.a', '*', '?', '[ab]', '[b-z]', '{a,bb}', '{a,{b,ab}}');
const part = joined(piece, 3).filter((text) => !text.includes('**'));

test.each(['matched', 'skipped'])('it agrees with picomatch, with dotfiles %s', (dotfiles) => {
  const globs = fc
    .tuple(fc.constantFrom('', '**/', 'a/**/', '*/'), joined(part, 2, '/'))
    .map((parts) => parts.join(''))
    // Unlike the shell, picomatch lets a star in front of a dot or a brace stand before a name's first dot.
    .filter((glob) => dotfiles === 'matched' || !/\*[.{]/.test(glob));
  let matches = 0;
  fc.assert(
    fc.property(globs, fc.array(joined(name, 3, '/'), { minLength: 20 }), (glob, paths) => {
      const expected = paths.filter((path) => picomatch(glob, { dot: dotfiles === 'matched' })(path));
      expect(paths.filter(pathGlob(glob, dotfiles))).toEqual(expected);
      matches += expected.length;
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(matches).toBeGreaterThan(100);
});

test.each([
  ['src/**', 'src/a/b.js', true],
  ['src/**', 'src/.a/b.js', false],
  ['*.env', '.env', false],
  ['a**b', 'a/b', false],
  ['?.txt', '😀.txt', true],
  ['😀*', '😀.txt', true],
  ['[!a].js', 'a.js', false],
  ['[!a].js', 'b.js', true],
  ['routes/[id]/*', 'routes/[id]/page.js', true],
  ['{src/a,lib}/*.js', 'src/a/b.js', true],
  ['{src/**,lib}/*.js', 'src/a/b/c.js', true],
  ['{**/a,b}.js', 'src/lib/a.js', true],
  ['{a,*', '{a,b', true],
])('%s against %s is %s', (glob, path, expected) => expect(pathGlob(glob, 'skipped')(path)).toBe(expected));

test('a glob with more states than are remembered still matches rightly', () => {
  const names = Array.from({ length: 2 ** 13 }, (_, index) => index.toString(2).padStart(13, '0'));
  const expected = names.filter((name) => name.at(-12) === '1');
  expect(names.filter(pathGlob(`*1${'?'.repeat(11)}`, 'matched'))).toEqual(expected);
});
