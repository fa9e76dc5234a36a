import assert from 'node:assert/strict';
import test from 'node:test';
import { totalOf } from '../order.js';

test('an empty order is free', () => assert.equal(totalOf([]), '$0.00'));
test('pizzas add up', () => assert.equal(totalOf(['Margherita', 'Funghi']), '$19.50'));
