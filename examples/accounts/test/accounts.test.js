import assert from 'node:assert/strict';
import test from 'node:test';
import { normalize } from '../src/email.js';
import { pageCount } from '../src/pages.js';
import { best } from '../src/scores.js';

test('an address is normalized', () => assert.equal(normalize(' Hi@Shop.example '), 'hi@shop.example'));
test('a page that is not full still counts', () => assert.equal(pageCount(21, 10), 3));
test('the best score is the highest', () => assert.equal(best([9, 100, 25]), 100));
