import assert from 'node:assert/strict';
import test from 'node:test';
import { share } from '../share.js';

test('adds the tip', () => assert.equal(share({ bill: 80, tip: 25 }), 100));
test('splits between people', () => assert.equal(share({ bill: 80, tip: 25, people: 4 }), 25));
