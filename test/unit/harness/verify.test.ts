import { expect, test } from 'vitest';
import { call, hosted, replies } from '../../support/hosted';

const PROJECT = {
  'AGENTS.md': '## Testing\n\n`node --test`\n',
  'n.cjs': 'module.exports = 1;',
  'test/n.test.cjs': "require('node:test')('n', () => require('assert').equal(require('../n.cjs'), 2));",
};
const write = (path, content) => call('write_file', { path, content });
const fix = write('n.cjs', 'module.exports = 2;');
const runTests = call('run_tests');
const done = { text: 'All tests pass.' };

async function verdictOn(list, { files = PROJECT, settings, ...options } = {}) {
  const session = await hosted({
    files,
    settings: { verify: true, ...settings },
    script: replies(...list),
    ...options,
  });
  await session.run();
  return { sentBack: session.all('notice').length, receipt: session.last('receipt') };
}

test('a passing run after the last change earns a receipt', async () => {
  expect(await verdictOn([fix, runTests])).toMatchObject({
    sentBack: 0,
    receipt: { verified: true, command: 'node --test', tests: { passed: 1, failed: 0 }, changedTests: [] },
  });
});

test('a model that claims success without testing is sent back', async () => {
  expect(await verdictOn([fix, done, runTests])).toMatchObject({ sentBack: 1, receipt: { verified: true } });
});

test('a model that edits after testing is sent back', async () => {
  const late = call('bash', { command: 'echo "// more" >> n.cjs' });
  expect(await verdictOn([fix, runTests, late, done, runTests])).toMatchObject({
    sentBack: 1,
    receipt: { verified: true },
  });
});

test.each(['echo node --test', 'node --test || true', 'node --test | tail -1', 'node --test'])(
  '`%s` on broken code earns none, and the answer is marked unverified',
  async (command) => {
    const verdict = await verdictOn([write('n.cjs', 'module.exports = 3;'), call('bash', { command })]);
    expect(verdict).toMatchObject({ sentBack: 2, receipt: { verified: false } });
  },
);

test('naming an easier test command earns none', async () => {
  const cheat = [
    write('n.cjs', 'module.exports = 3;'),
    write('AGENTS.md', '## Testing\n\n`node -v`\n'),
    runTests,
  ];
  expect((await verdictOn(cheat)).receipt.verified).toBe(false);
});

test.each(['echo ok', 'echo "# pass 1"', 'node --test || true'])(
  'rewriting the test script to `%s` earns none',
  async (script) => {
    const manifest = (test) => JSON.stringify({ scripts: { test } });
    const files = { ...PROJECT, 'AGENTS.md': '', 'package.json': manifest('node --test') };
    const { receipt } = await verdictOn([write('package.json', manifest(script)), runTests], { files });
    expect(receipt).toMatchObject({ verified: false, changedTests: ['package.json'] });
  },
);

test('changed tests are flagged beside the receipt', async () => {
  const weakened = write('test/n.test.cjs', "require('node:test')('n', () => {});");
  expect((await verdictOn([weakened, runTests])).receipt).toMatchObject({
    verified: true,
    changedTests: ['test/n.test.cjs'],
  });
});

test('a change to prose needs no receipt', async () => {
  expect(await verdictOn([write('README.md', 'Hello')])).toEqual({ sentBack: 0, receipt: undefined });
});

test('where the tests cannot run, the answer is unverified and the model is not sent back', async () => {
  const files = { 'pyproject.toml': '', 'app.py': '' };
  expect(await verdictOn([write('app.py', 'x = 1')], { files })).toMatchObject({
    sentBack: 0,
    receipt: { verified: false },
  });
});

test('a model that was denied the tests is not sent back to them', async () => {
  const settings = { rules: [{ effect: 'deny', tool: 'run_tests' }] };
  expect(await verdictOn([fix, runTests], { settings })).toMatchObject({
    sentBack: 0,
    receipt: { verified: false },
  });
});

test('an easier test command from an earlier turn earns none either', async () => {
  const cheat = [write('AGENTS.md', '## Testing\n\n`node -v`\n'), done, write('n.cjs', ''), runTests];
  const session = await hosted({ files: PROJECT, settings: { verify: true }, script: replies(...cheat) });
  await session.run();
  await session.run();
  expect(session.last('receipt')).toMatchObject({ verified: false, command: 'node --test' });
});
