title: Fix two bugs behind one symptom
prompt: median gives wrong answers for our response times. Fix it.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `median(numbers)` gives the middle number, or the mean of the middle two. It leaves its input as it was.
  src/median.js: |
    export function median(numbers) {
      const middle = Math.floor(numbers.length / 2);
      return [...numbers].sort()[middle];
    }
  test/median.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { median } from '../src/median.js';

    test('sorts by value', () => {
      assert.equal(median([100, 9, 20]), 20);
    });

    test('takes the mean of the middle two', () => {
      assert.equal(median([1, 2, 3, 4]), 2.5);
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { median } from '../src/median.js';

  test('negative numbers are in order', () => {
    assert.equal(median([-1, -10, -2, 5]), -1.5);
  });

  test('the input is left as it was', () => {
    const numbers = [3, 1, 2];
    median(numbers);
    assert.deepEqual(numbers, [3, 1, 2]);
  });

solution:
  src/median.js: |
    export function median(numbers) {
      const middle = Math.floor(numbers.length / 2);
      const sorted = [...numbers].sort((a, b) => a - b);
      return sorted.length % 2 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2;
    }
