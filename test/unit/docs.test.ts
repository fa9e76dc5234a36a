import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const proseOf = (page) => readFileSync(page, 'utf8').replace(/^(`{3,}).*?^\1|`[^`\n]*`/gms, '');

test('every link in the docs leads to a file', () => {
  const targets = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:|#)([^)# ]+)/g)].map(([, target]) =>
      join(dirname(page), target),
    ),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !proseOf('README.md').includes(`(${page})`))).toEqual([]);
});
