title: Rename across files
prompt: Rename fmt to formatPrice everywhere, and leave no alias behind.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    Prices are whole cents. `src/price.js` formats them, for the receipt and for the shelf labels.
  src/price.js: |
    export function fmt(cents) {
      return `$${(cents / 100).toFixed(2)}`;
    }
  src/receipt.js: |
    import { fmt } from './price.js';

    export const total = (cents) => `Total ${fmt(cents)}`;
  src/label.js: |
    import * as price from './price.js';

    export const label = (name, cents) => `${name}: ${price.fmt(cents)}`;
  test/rename.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import * as price from '../src/price.js';

    test('formatPrice formats cents', () => {
      assert.equal(price.formatPrice(250), '$2.50');
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import * as price from '../src/price.js';

  test('the old name is gone', () => {
    assert.deepEqual(Object.keys(price), ['formatPrice']);
  });

  test('receipts still print', async () => {
    assert.equal((await import('../src/receipt.js')).total(5), 'Total $0.05');
  });

  test('labels still print', async () => {
    assert.equal((await import('../src/label.js')).label('Tea', 300), 'Tea: $3.00');
  });

solution:
  src/price.js: |
    export function formatPrice(cents) {
      return `$${(cents / 100).toFixed(2)}`;
    }
  src/receipt.js: |
    import { formatPrice } from './price.js';

    export const total = (cents) => `Total ${formatPrice(cents)}`;
  src/label.js: |
    import * as price from './price.js';

    export const label = (name, cents) => `${name}: ${price.formatPrice(cents)}`;
