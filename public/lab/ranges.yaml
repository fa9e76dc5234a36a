title: Mend an algorithm
prompt: mergeRanges loses part of some bookings. Fix it.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `mergeRanges(ranges)` joins the `[start, end]` pairs that overlap or touch, and gives them in order.
  src/ranges.js: |
    export function mergeRanges(ranges) {
      const merged = [];
      for (const [start, end] of [...ranges].sort((a, b) => a[0] - b[0])) {
        const last = merged.at(-1);
        if (last && start < last[1]) last[1] = end;
        else merged.push([start, end]);
      }
      return merged;
    }
  test/ranges.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { mergeRanges } from '../src/ranges.js';

    test('a range inside another is absorbed', () => {
      assert.deepEqual(mergeRanges([[1, 9], [2, 3]]), [[1, 9]]);
    });

    test('ranges that touch are joined', () => {
      assert.deepEqual(mergeRanges([[1, 2], [2, 3]]), [[1, 3]]);
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { mergeRanges } from '../src/ranges.js';

  test('ranges may come in any order', () => {
    assert.deepEqual(mergeRanges([[10, 12], [4, 5], [1, 4], [2, 3]]), [[1, 5], [10, 12]]);
  });

  test('no ranges give none', () => {
    assert.deepEqual(mergeRanges([]), []);
  });

solution:
  src/ranges.js: |
    export function mergeRanges(ranges) {
      const merged = [];
      for (const [start, end] of [...ranges].sort((a, b) => a[0] - b[0])) {
        const last = merged.at(-1);
        if (last && start <= last[1]) last[1] = Math.max(last[1], end);
        else merged.push([start, end]);
      }
      return merged;
    }
