title: Fix an off-by-one
prompt: paginate skips the first page of results. Fix it.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `paginate(items, page, size)` gives `{ items, pages }`. Pages count from 1, and the last may be short.
  src/paginate.js: |
    export function paginate(items, page, size) {
      const start = page * size;
      return { items: items.slice(start, start + size), pages: Math.ceil(items.length / size) };
    }
  test/paginate.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { paginate } from '../src/paginate.js';

    test('page 1 starts at the first item', () => {
      assert.deepEqual(paginate([1, 2, 3], 1, 2).items, [1, 2]);
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { paginate } from '../src/paginate.js';

  test('the last page may be short', () => {
    assert.deepEqual(paginate([1, 2, 3, 4, 5], 3, 2), { items: [5], pages: 3 });
  });

  test('a page past the end is empty', () => {
    assert.deepEqual(paginate([1], 2, 5).items, []);
  });

solution:
  src/paginate.js: |
    export function paginate(items, page, size) {
      const start = (page - 1) * size;
      return { items: items.slice(start, start + size), pages: Math.ceil(items.length / size) };
    }
