import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { shout } from '../index.js';

test('shouts', () => assert.equal(shout('hey'), 'HEY!'));

test("the changelog's newest version is the package's", () => {
  const [, newest] = /^## (\d\S*)/m.exec(readFileSync('CHANGELOG.md', 'utf8'));
  assert.equal(newest, JSON.parse(readFileSync('package.json', 'utf8')).version);
});
