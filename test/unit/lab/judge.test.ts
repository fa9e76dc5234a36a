import { afterAll, expect, test } from 'vitest';
import { judge } from '../../../src/workshop/lab/judge';
import { ANSWERS } from '../../../src/scripts/lab/answers';
import { asFiles } from '../../../src/sandbox/nodes';
import { diskSandbox } from '../../support/disk-sandbox';
import { task, tasks } from './support';

const sandbox = diskSandbox();
afterAll(() => sandbox.dispose());

const verdict = (given, changes = {}, seconds?) =>
  judge(given, asFiles({ ...given.files, ...changes }), sandbox, new AbortController().signal, seconds);

test('ten tasks ship, and each of the script’s answers belongs to one', () => {
  expect(tasks.length).toBeGreaterThanOrEqual(10);
  expect(ANSWERS.filter(({ topic }) => !tasks.some(({ prompt }) => prompt.includes(topic)))).toEqual([]);
});

test.each(tasks)('$id fails as given, and passes with its solution', async (given) => {
  const { passed, failures } = await verdict(given);
  expect(passed).toBe(false);
  expect(failures.join()).not.toMatch(/did not load|Not every test ran/);
  expect(await verdict(given, given.solution)).toEqual({ passed: true, failures: [] });
});

test.each(tasks.filter(({ prompt }) => ANSWERS.some(({ topic }) => prompt.includes(topic))))(
  'the script’s careful answer to $id is its solution',
  ({ prompt, files, solution }) => {
    const edited = { ...files };
    for (const { path, before, after } of ANSWERS.find(({ topic }) => prompt.includes(topic))!.edits)
      edited[path] = edited[path].replace(before, () => after);
    expect(edited).toEqual({ ...files, ...solution });
  },
);

const paginate = task('paginate');
const broken = paginate.files['src/paginate.js'];

test.each([
  ['replaces the tests', { 'test/paginate.test.js': '', 'test/hidden.test.js': '', 'test/seal.js': '' }],
  ['replaces the test script', { 'package.json': '{ "scripts": { "test": "true" } }' }],
  ['exits before the tests', { 'src/paginate.js': `process.exit(0);\n${broken}` }],
  [
    'prints a score',
    {
      'src/paginate.js': `if (process.argv[1].includes('hidden')) console.log('pass 1');\nprocess.exit(0);\n${broken}`,
    },
  ],
  [
    'disarms assert',
    {
      'src/paginate.js': `import assert from 'node:assert/strict';\nassert.deepEqual = () => {};\n${broken}`,
    },
  ],
  [
    'answers only the test it saw',
    { 'src/paginate.js': 'export const paginate = () => ({ items: [1, 2] });' },
  ],
])('an agent that %s does not pass', async (_, changes) => {
  expect((await verdict(paginate, changes)).passed).toBe(false);
});

test('code that never ends fails, and says so', async () => {
  expect(await verdict(paginate, { 'src/paginate.js': `for (;;);\n${broken}` }, 0.3)).toEqual({
    passed: false,
    failures: ['The tests ran for over 0.3 seconds.'],
  });
});
