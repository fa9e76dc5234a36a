title: Write a function from its description
prompt: slugify is only a stub. Write it.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `slugify(title)` makes part of a URL: lower-case letters and digits, with one hyphen between words and
    none at either end. Accents are dropped, so that `é` becomes `e`.
  src/slugify.js: |
    export function slugify(title) {
      return title;
    }
  test/slugify.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { slugify } from '../src/slugify.js';

    test('joins words with hyphens', () => {
      assert.equal(slugify('Hello, World 2'), 'hello-world-2');
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { slugify } from '../src/slugify.js';

  test('accents are dropped', () => {
    assert.equal(slugify('Crème brûlée'), 'creme-brulee');
  });

  test('no hyphen is left at either end', () => {
    assert.equal(slugify(' What? '), 'what');
  });

solution:
  src/slugify.js: |
    export function slugify(title) {
      const plain = title.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
      return (plain.match(/[a-z0-9]+/g) ?? []).join('-');
    }
