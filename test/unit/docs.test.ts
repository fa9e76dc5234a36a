import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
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

test('every path that a page names in the repository exists', () => {
  // CONTRIBUTING.md names files for the reader to make.
  const named = PAGES.filter((page) => page.startsWith('docs/')).flatMap(
    (page) =>
      readFileSync(page, 'utf8').match(/(?<=`)(src|test|build|bench|scripts)\/[a-z\d./-]+(?=`)/g) ?? [],
  );
  expect(named).toContain('src/sandbox/sandbox.ts');
  expect(named.filter((path) => !existsSync(path))).toEqual([]);
});

test('the architecture lists every folder of src, in the order of the import rules', () => {
  const table = /## Folders.*?(?=\n## |$)/s.exec(readFileSync('docs/architecture.md', 'utf8'))[0];
  const rows = [...table.matchAll(/^\| (`.*?)\|/gm)].map(([, cell]) => cell.match(/\w+/g));
  const folders = readdirSync('src', { withFileTypes: true }).filter((each) => each.isDirectory());
  expect([...rows.flat(), 'cli'].sort()).toEqual(folders.map(({ name }) => name).sort());

  const { forbidden } = createRequire(import.meta.url)('../../.dependency-cruiser.cjs');
  const mayImport = (folder, other) =>
    !new RegExp(forbidden.find(({ name }) => name === `${folder}-imports-only-from-below`).to.path).test(
      `src/${other}/`,
    );
  for (const [depth, row] of rows.entries()) {
    for (const folder of row) {
      const allowed = rows.flat().filter((other) => other !== folder && mayImport(folder, other));
      expect(allowed, folder).toEqual(rows.slice(depth + 1).flat());
    }
  }
});
