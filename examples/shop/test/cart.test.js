import assert from 'node:assert/strict';
import test from 'node:test';
import { discount, total } from '../src/cart.js';

test('total adds up the prices', () => {
  assert.equal(total([1000, 500], 0), 1500);
});

test('total takes off the discount', () => {
  assert.equal(total([1000, 500], 10), 1350);
});

test('discount is a share of the amount', () => {
  assert.equal(discount(2000, 25), 500);
});
