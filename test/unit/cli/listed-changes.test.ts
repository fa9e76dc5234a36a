import { expect, test } from 'vitest';
import { listedChanges } from '../../../src/cli/terminal';

const INSTALLED = [...'abcdef'].map((name) => `node_modules/${name}/index.js`);

test.each([
  [['a.js'], 'a.js'],
  [[...INSTALLED, 'package.json'], 'package.json, with 6 files in node_modules'],
  [['app/node_modules/a/index.js'], '1 file in node_modules'],
])('installed packages never hide the project’s own changed files (%#)', (paths, text) => {
  expect(listedChanges(paths)).toBe(text);
});
