import assert from 'node:assert/strict';
import test from 'node:test';
import { summaryOf, withIdea } from '../ideas.js';

test('an idea is added and counted', () => {
  const ideas = withIdea([], ' A recipe box ');
  assert.deepEqual(ideas, ['A recipe box']);
  assert.equal(summaryOf(ideas), '1 idea');
});

test('a blank idea is left out', () => {
  assert.deepEqual(withIdea([], '  '), []);
});
