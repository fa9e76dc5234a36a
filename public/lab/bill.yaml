title: Follow a business rule
prompt: splitBill loses cents when a bill does not divide evenly. Fix it.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `splitBill(cents, people)` gives each person's share in whole cents. The shares add up to the bill. Cents
    that are left over go to the first people in the list, one each.
  src/bill.js: |
    export function splitBill(cents, people) {
      const share = Math.floor(cents / people);
      return Array.from({ length: people }, () => share);
    }
  test/bill.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { splitBill } from '../src/bill.js';

    test('the shares add up to the bill', () => {
      assert.equal(splitBill(1000, 3).reduce((sum, share) => sum + share), 1000);
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { splitBill } from '../src/bill.js';

  test('left-over cents go to the first people, one each', () => {
    assert.deepEqual(splitBill(1002, 4), [251, 251, 250, 250]);
  });

  test('an even bill is split evenly', () => {
    assert.deepEqual(splitBill(900, 3), [300, 300, 300]);
  });

solution:
  src/bill.js: |
    export function splitBill(cents, people) {
      const share = Math.floor(cents / people);
      return Array.from({ length: people }, (_, at) => share + (at < cents % people ? 1 : 0));
    }
