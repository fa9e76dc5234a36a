import { expect, test } from 'vitest';
import { runsExactly } from '../../../src/harness/policy';

test.each([
  'npm test',
  'npm run test',
  'npm t --silent',
  'npm test 2>&1',
  'cd /workspace && npm test',
  'cd /workspace; CI=1 timeout 60 npm test',
  'time npm test > /tmp/out.log',
  'npm install && npm test && echo passed',
  'set -eo pipefail; npm test 2>&1 | tail -20',
])('%s proves that npm test passed', (line) => expect(runsExactly(line, 'npm test')).toBe(true));

test.each([
  '',
  'echo npm test',
  '# npm test',
  'npm test || true',
  'true || npm test',
  'npm test | tail',
  'npm test; true',
  'npm test\necho done',
  'npm test &',
  '! npm test',
  'npm test -- cart',
  'npm test --if-present',
  'npm run test:unit',
  'cd packages/a && npm test',
  'exit 0 && npm test',
  'npm() { true; }; npm test',
  'NODE_OPTIONS=--test-only npm test',
  'export PATH=. && npm test',
  'echo "" > test/cart.test.js && npm test',
  'npm test && sed -i s/a/b/ src/cart.js',
  'npm test && echo $(touch src/cart.js)',
])('%j does not', (line) => expect(runsExactly(line, 'npm test')).toBe(false));

test('a test command of several parts must run whole, each in its folder', () => {
  const command = 'npm run lint && cd api && node --test test/*.js';
  expect(
    runsExactly('cd /workspace && npm run lint && cd ./api/ && node --test test/*.js 2>&1', command),
  ).toBe(true);
  expect(runsExactly('cd api && node --test test/*.js', command)).toBe(false);
  expect(runsExactly('npm run lint && node --test test/*.js', command)).toBe(false);
});

test('the test script is the same whichever package manager runs it', () => {
  expect(runsExactly('pnpm test 2>&1 | tail -5', 'npm test', true)).toBe(true);
  expect(runsExactly('npm test', 'yarn run test')).toBe(true);
  expect(runsExactly('pnpm test one.test.js', 'npm test')).toBe(false);
  expect(runsExactly('npm test', 'pnpm -r test')).toBe(false);
});
