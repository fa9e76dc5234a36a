import assert from 'node:assert/strict';
import test from 'node:test';
import { line } from '../src/line.js';
import { reminder } from '../src/reminder.js';
import { total } from '../src/total.js';

const items = [
  { name: 'Tea', cents: 350 },
  { name: 'Cake', cents: 425 },
];

test('a line shows its price', () => assert.equal(line(items[0]), 'Tea: $3.50'));
test('the total adds the lines', () => assert.equal(total(items), 'Total: $7.75'));
test('a reminder names the amount', () => assert.equal(reminder('Table 4', 900), 'Table 4, $9.00 is still due.'));
