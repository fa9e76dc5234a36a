import assert from 'node:assert/strict';
import test from 'node:test';
import { format } from '../src/duration.js';

test('formats hours, minutes and seconds', () => {
  assert.equal(format(5405), '1h30m5s');
});

test('formats zero', () => {
  assert.equal(format(0), '0s');
});
