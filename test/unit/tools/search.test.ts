import { expect, test } from 'vitest';
import { createPolicy } from '../../../src/harness/policy';
import { search } from '../../../src/tools/search';
import { memoryFiles } from '../../support/memory-files';

const PROJECT = {
  '.gitignore': 'dist\r\n',
  'README.md': '\ufeffTotal\r\n',
  'dist/cart.js': 'total',
  'logo.png': 'total\0',
  'node_modules/x/index.js': 'total',
  shortcut: { link: 'src' },
  'src/cart.js': '// cart\nexport function total(items) {}\n',
};

async function find(input, { contents = PROJECT, rules = [], signal = new AbortController().signal } = {}) {
  const files = memoryFiles(contents);
  const { policy } = await createPolicy({
    settings: () => ({ mode: 'ask', rules }),
    network: 'closed',
    files,
  });
  const allows = async (action) => (await policy(action)).verdict === 'allow';
  return (
    await search.run(input, {
      sandbox: { files },
      workspace: { sandbox: { files }, withheld: [] },
      allows,
      signal,
      limit: 10_000,
    })
  ).text;
}

const CART = 'src/cart.js:2: export function total(items) {}';

test.each([
  [{ pattern: 'total' }, `README.md:1: Total\n${CART}`],
  [{ pattern: '^Total$' }, 'README.md:1: Total'],
  [{ pattern: 'function\\s+\\w+', path: '/workspace/src/' }, CART],
  [{ pattern: 'total', path: '*.js' }, CART],
  [{ pattern: 'total', path: 'src/**/*.{js,ts}' }, CART],
  [{ pattern: 'total', path: 'src/cart.js' }, CART],
  [{ pattern: 'total', path: 'dist' }, 'dist/cart.js:1: total'],
  [{ pattern: 'total', path: 'node_modules/x' }, 'node_modules/x/index.js:1: total'],
  [{ pattern: 'discount', path: 'src' }, '[No matches in 1 file.]'],
])('%j finds its lines', async (input, expected) => expect(await find(input)).toBe(expected));

test('a pattern that is no regular expression is searched as text, and the model is told', async () => {
  expect(await find({ pattern: 'total(' })).toContain(`${CART}\n[Searched as plain text`);
});

test('a path that is missing or outside is an error', async () => {
  await expect(find({ pattern: 'a', path: 'lib' })).rejects.toThrow('lib');
  await expect(find({ pattern: 'a', path: '../etc' })).rejects.toThrow('workspace');
});

test('a guarded file leaves no trace, by whichever name it is reached', async () => {
  const rules = [{ effect: 'deny', tool: 'read_file', path: 'src/cart.js' }];
  for (const path of ['', 'src', 'shortcut', '*.js']) {
    expect(await find({ pattern: 'items', path }, { rules })).toBe(
      await find({ pattern: 'absent', path }, { rules }),
    );
  }
});

test('a pattern that would backtrack for ever simply ends', async () => {
  const contents = { 'a.txt': `${'a'.repeat(5000)}!` };
  expect(await find({ pattern: '^(a+)+$' }, { contents })).toBe('[No matches in 1 file.]');
});

test('so does a glob, and one that is too long is refused', async () => {
  const contents = { ['a'.repeat(200)]: 'x' };
  const path = `${'*a'.repeat(40)}${'{a,a}'.repeat(40)}*b`;
  expect(await find({ pattern: 'x', path }, { contents })).toBe('[No matches in 0 files.]');
  await expect(find({ pattern: 'x', path: '?'.repeat(1001) })).rejects.toThrow('1,000 characters');
});

test('Stop is heard in the middle of one slow line', async () => {
  const contents = {
    'a.txt': Array.from({ length: 1e5 }, (_, index) => ((index * index) % 99_991).toString(2)).join(''),
  };
  const searching = find({ pattern: '1[01]{900}[2-3]' }, { contents, signal: AbortSignal.timeout(20) });
  await expect(searching).rejects.toThrow('timeout');
});

test('a match deep in a minified line is shown with its surroundings', async () => {
  const contents = { 'a.js': `${'😀'.repeat(99_999)} needle ${'😀'.repeat(99_999)}` };
  expect(await find({ pattern: 'needle' }, { contents })).toMatch(/^a\.js:1: …😀{1,30} needle 😀{1,80}…$/u);
});

test('among 5,000 files it finds the last, and stops at a screenful of the many', async () => {
  const text = (index) => `${'const value = compute(input);\n'.repeat(40)}export const id${index} = 1;\n`;
  const contents = Object.fromEntries(
    Array.from({ length: 5000 }, (_, index) => [`src/f${index}.js`, text(index)]),
  );
  expect(await find({ pattern: 'const\\s+id999\\b' }, { contents })).toBe(
    'src/f999.js:41: export const id999 = 1;',
  );
  const lines = (await find({ pattern: 'export' }, { contents })).split('\n');
  expect([lines.length, lines.at(-1)]).toEqual([101, expect.stringContaining('more matches')]);
});

test('each folder’s .gitignore counts, with its letter case, and the nearest decides', async () => {
  const contents = {
    '.gitignore': 'BUILD\n*.log',
    'app/.gitignore': '/out\n!keep.log',
    ...Object.fromEntries(
      ['app/out/a.js', 'app/src/out/b.js', 'app/keep.log', 'app/lost.log', 'build/c.js', 'out/d.js'].map(
        (path) => [path, 'total'],
      ),
    ),
  };
  const found = async (path) => (await find({ pattern: 'total', path }, { contents })).match(/^[^:]+/gm);
  expect(await found('')).toEqual(['app/keep.log', 'app/src/out/b.js', 'build/c.js', 'out/d.js']);
  expect(await found('app')).toEqual(['app/keep.log', 'app/src/out/b.js']);
  expect(await found('app/out')).toEqual(['app/out/a.js']);
});

test('context lines are shown once, around each match', async () => {
  const contents = { a: 'one\nhit\ntwo\nhit\nthree\nfour\nfive\nhit\n', b: 'hit\nlast\n' };
  expect((await find({ pattern: 'hit', context: 1 }, { contents })).split('\n')).toEqual([
    ...['a-1- one', 'a:2: hit', 'a-3- two', 'a:4: hit', 'a-5- three', 'a-7- five', 'a:8: hit'],
    ...['b:1: hit', 'b-2- last'],
  ]);
  const long = { a: `${'filler\n'.repeat(50_000)}hit` };
  expect(await find({ pattern: 'hit', context: 1e6 }, { contents: long })).toMatch(/a:50001: hit$/);
});

test('letter case is ignored, or counts, on request', async () => {
  const contents = { a: 'total\nTOTAL' };
  expect(await find({ pattern: 'Tot+al', ignore_case: true }, { contents })).toBe('a:1: total\na:2: TOTAL');
  expect(await find({ pattern: 'total', ignore_case: false }, { contents })).toBe('a:1: total');
});
