import { edit, inOrder, read, runTests, saying, scoreOf, write, type Example } from './script-kit';

const TESTS = `import assert from 'node:assert/strict';
import test from 'node:test';
import * as duration from '../src/duration.js';

test('parses what format writes', () => {
  assert.equal(duration.parse('1h30m5s'), 5405);
});

test('refuses anything else', () => {
  assert.throws(() => duration.parse('soon'), /not a duration/);
});
`;

const LAST_LINES = "  return text || '0s';\n}\n";
const PARSE = `
/** '1h30m' becomes 5400. */
export function parse(text) {
  if (!/^(\\d+[hms])+$/.test(text)) throw new Error(\`"\${text}" is not a duration\`);
  return [...text.matchAll(/(\\d+)([hms])/g)].reduce((sum, [, count, unit]) => sum + count * UNITS[unit], 0);
}
`;

export const durations: Example = {
  task: 'Add parse(text), the reverse of format. Write the tests first.',
  script: inOrder(
    [
      () => saying('First, what is there.', read('src/duration.js')),
      () =>
        saying('The tests come first, and they should fail.', write('test/parse.test.js', TESTS), runTests),
      (results) =>
        saying(
          `${scoreOf(results.at(-1) ?? '')} Now the feature.`,
          edit('src/duration.js', LAST_LINES, LAST_LINES + PARSE),
        ),
      () => saying('Now the tests again.', runTests),
    ],
    'Added `parse`, with tests that were written before it.',
  ),
};
