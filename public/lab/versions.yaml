title: Fix a comparison
prompt: compareVersions puts 1.10.0 before 1.9.0. Make it right.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `compareVersions(a, b)` gives -1, 0 or 1. A version is numbers with dots between them, and may start
    with `v`. A missing number counts as 0, so `1.2` equals `1.2.0`.
  src/versions.js: |
    export function compareVersions(a, b) {
      return a < b ? -1 : a > b ? 1 : 0;
    }
  test/versions.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { compareVersions } from '../src/versions.js';

    test('compares numbers, not letters', () => {
      assert.equal(compareVersions('1.10.0', '1.9.0'), 1);
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { compareVersions } from '../src/versions.js';

  test('a missing number counts as 0', () => {
    assert.equal(compareVersions('1.2', '1.2.0'), 0);
  });

  test('a leading v means nothing', () => {
    assert.equal(compareVersions('v1.0.0', '2.0.0'), -1);
  });

solution:
  src/versions.js: |
    export function compareVersions(a, b) {
      const [left, right] = [a, b].map((version) => version.replace(/^v/, '').split('.'));
      for (let at = 0; at < Math.max(left.length, right.length); at++) {
        const order = Math.sign((left[at] ?? 0) - (right[at] ?? 0));
        if (order) return order;
      }
      return 0;
    }
