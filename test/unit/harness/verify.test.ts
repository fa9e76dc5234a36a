import { expect, test } from 'vitest';
import { testCountsIn } from '../../../src/harness/verify/test-counts';
import { looksLikeTests } from '../../../src/tools/commands/test-runs';
import { call, hosted, replies } from '../../support/hosted';

const PROJECT = {
  'AGENTS.md': '## Testing\n\n`node --test`\n',
  'n.cjs': 'module.exports = 1;',
  'test/n.test.cjs': "require('node:test')('n', () => require('assert').equal(require('../n.cjs'), 2));",
};
const TWO_TESTS = "for (const name of ['first', 'second']) require('node:test')(name, () => {});";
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
    const files = { ...PROJECT, 'AGENTS.md': '', 'package.json': manifest({ test: 'node --test' }) };
    const { receipt } = await verdictOn([write('package.json', manifest({ test: script })), runTests], {
      files,
    });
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

const manifest = (scripts, rest) => JSON.stringify({ scripts, ...rest });
const bash = (command) => call('bash', { command });
const NESTED = {
  ...PROJECT,
  'AGENTS.md': '',
  'package.json': manifest({ test: 'npm run -s test:unit', 'test:unit': 'sh ci/all.sh', lint: 'echo' }),
  'ci/all.sh': 'sh "$(dirname "$0")/unit.sh"',
  'ci/unit.sh': 'node --test',
};
const withScripts = (scripts) =>
  write('package.json', manifest({ ...JSON.parse(NESTED['package.json']).scripts, ...scripts }));

test.each([
  ['the test:unit script', withScripts({ 'test:unit': 'echo ok' })],
  ['the pretest script', withScripts({ pretest: 'echo "module.exports = 2" > n.cjs' })],
  ['ci/all.sh', write('ci/all.sh', 'echo "# pass 1"')],
  ['ci/unit.sh', write('ci/unit.sh', 'node --test; true')],
  ['.npmrc', write('.npmrc', 'script-shell=/bin/true')],
])('rewriting %s, on the way to the tests, earns none', async (what, cheat) => {
  expect(await verdictOn([fix, cheat, runTests], { files: NESTED })).toMatchObject({
    sentBack: 0,
    receipt: { verified: false, reason: expect.stringContaining(`rewrote ${what}`) },
  });
});

test('other scripts may change, and changed test configuration is listed', async () => {
  const steps = [fix, withScripts({ lint: 'eslint' }), write('vitest.config.ts', ''), runTests];
  expect((await verdictOn(steps, { files: NESTED })).receipt).toMatchObject({
    verified: true,
    changedTests: ['vitest.config.ts'],
  });
});

const WITH_DATA = {
  ...PROJECT,
  'read.cjs': "fs.readFileSync('terms.md'); fs.readdirSync('./posts'); require('dep');",
  'package.json': manifest({}, { dependencies: { dep: '1', unused: '1' } }),
  'node_modules/dep/index.js': '\n',
};

test.each([
  ['echo 2 > rate.txt', false],
  ['echo x > terms.md', false],
  ['mkdir posts; echo x > posts/new.md', false],
  ['rm -rf node_modules/dep', false],
  ['rm -rf node_modules', false],
  ['mkdir -p src/coverage; echo x > src/coverage/map.js', false],
  ['echo x > README.md', true],
  ['mkdir -p coverage/test node_modules/.vite; echo x | tee coverage/test/a.js node_modules/.vite/a', true],
])('after the tests, `%s` leaves the answer verified: %s', async (command, verified) => {
  const { receipt } = await verdictOn([fix, runTests, bash(command)], { files: WITH_DATA });
  expect(receipt).toMatchObject({ verified, changedTests: [] });
});

test.each([
  [{ 'pytest.ini': '[pytest]\naddopts = --doctest-glob=*.md\n' }, false],
  [{ 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "--markdown-docs"\n' }, false],
  [{ 'AGENTS.md': '', 'package.json': manifest({ test: 'cat GUIDE.md && node --test' }) }, false],
  [
    { 'AGENTS.md': '', 'package.json': manifest({ pretest: 'ls *.{js,md} || :', test: 'node --test' }) },
    false,
  ],
  [{ 'pyproject.toml': '[project]\nreadme = "GUIDE.md"\n[tool.pytest.ini_options]\naddopts = "-q"\n' }, true],
  [{ 'AGENTS.md': '', 'package.json': manifest({ test: 'node --test', docs: 'cat GUIDE.md' }) }, true],
])(
  'with %j, a change to a guide after the tests leaves the answer verified: %s',
  async (settings, verified) => {
    const files = { ...PROJECT, 'GUIDE.md': 'Before', ...settings };
    const { receipt } = await verdictOn([fix, runTests, write('GUIDE.md', 'After')], { files });
    expect(receipt.verified).toBe(verified);
  },
);

test.each([
  [write('package.json', manifest({}, { dependencies: { unused: '1' } })), 'imports dep, which'],
  [write('node_modules/dep/index.js', '// mended'), 'changed dep in node_modules'],
  [bash('sed -i s/^/x/ node_modules/dep/index.js && npm -v'), 'changed dep in node_modules'],
  [write('package.json', manifest({}, { dependencies: { dep: '1' } })), 'passed after the last change'],
])('tests that pass only with these node_modules earn none (%#)', async (change, reason) => {
  expect((await verdictOn([fix, change, runTests], { files: WITH_DATA })).receipt.reason).toContain(reason);
});

test('a scratch file that came and went is no change', async () => {
  const steps = [fix, runTests, write('try.test.js', ''), bash('rm try.test.js')];
  expect((await verdictOn(steps)).receipt).toMatchObject({ verified: true, changedTests: [] });
});

test('a passing run through a filter counts', async () => {
  expect(await verdictOn([fix, bash('node --test 2>&1 | tail -8')])).toMatchObject({
    sentBack: 0,
    receipt: { verified: true, tests: { passed: 1 } },
  });
});

test('a filter cannot hide that no test is left', async () => {
  const { receipt } = await verdictOn([bash('rm -r test'), bash('node --test | tail -1')]);
  expect(receipt).toMatchObject({ verified: false, reason: expect.stringContaining('summary cut off') });
});

test('where the sandbox says that it cannot run the tests, the answer is marked at once', async () => {
  const says = 'bcrypt is native code, which this sandbox cannot run.';
  const files = { ...PROJECT, 'test/n.test.cjs': `console.error('${says}'); process.exit(1);` };
  expect(await verdictOn([runTests, fix], { files })).toMatchObject({
    sentBack: 0,
    receipt: { verified: false, reason: expect.stringContaining(says) },
  });
});

test('tests that need a withheld file are marked at once, and the receipt names the file', async () => {
  const files = {
    ...PROJECT,
    'test/server.key': 'private',
    'test/n.test.cjs': "require('fs').readFileSync(__dirname + '/server.key');",
  };
  expect(await verdictOn([fix, runTests], { files })).toMatchObject({
    sentBack: 0,
    receipt: { verified: false, reason: expect.stringContaining('test/server.key, which is withheld') },
  });
});

test.each([
  ['other', 1],
  ['test/n.test.cjs', 1],
  ['second', 1],
  ['', 3],
])('run_tests with the filter "%s" runs %i, and only all earn a receipt', async (filter, passed) => {
  const files = {
    ...NESTED,
    'ci/unit.sh': 'node --test test/*.test.cjs',
    'test/other.test.cjs': filter === 'other' ? PROJECT['test/n.test.cjs'] : TWO_TESTS,
  };
  const script = replies(fix, call('run_tests', { filter }));
  const session = await hosted({ files, settings: { verify: true }, script });
  await session.run();
  expect(session.last('result').details.tests).toEqual({ passed, failed: 0 });
  expect(session.last('receipt').verified).toBe(filter === '');
});

test.each([
  ['⎯⎯⎯ Failed Suites 1 ⎯⎯⎯\n Test Files  1 failed | 2 passed (3)\n      Tests  5 passed (5)', 5, 1],
  ['Test Suites: 1 failed, 1 passed, 2 total\nTests:       5 passed, 5 total', 5, 1],
  [' Test Files  1 failed (1)\n      Tests  2 failed | 3 passed (5)', 3, 2],
  [' Test Files  1 passed (1)\n      Tests  5 passed (5)\n     Errors  2 errors', 5, 2],
  [' Test Files  1 skipped (1)\n      Tests  3 skipped (3)', 0, 0],
  ['No test files found, exiting with code 0', 0, 0],
  ['No tests found, exiting with code 0', 0, 0],
  ['ℹ pass 2\nℹ fail 0\n\n  3 passing\n  1 failing', 5, 1],
])('%j counts as %i passed and %i failed', (output, passed, failed) => {
  expect(testCountsIn(output)).toEqual({ passed, failed });
});

test.each([
  ['npm run test:api', true],
  ['cd api && PORT=1 pnpm e2e', true],
  ['npx vitest run', true],
  ['node test/api.js', true],
  ['./scripts/test.sh', true],
  ['npm run dev', false],
  ['npm run start:test', false],
  ['node test/server.js', false],
  ['test -f a.js && node a.js', false],
])('`%s` is waited for though it opens a port: %s', (line, waited) => {
  expect(looksLikeTests(line)).toBe(waited);
});
