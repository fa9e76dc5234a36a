import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { BIN, cli, start, startCli } from '../support/cli';
import { makeFolder, removeFolders, snapshot } from '../support/disk';
import { inTurn, startEndpoint } from '../support/endpoint';
import { BINARY } from '../support/files';

const LIBRARY = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'node_modules/day-ms/package.json': '{ "name": "day-ms" }',
  'node_modules/day-ms/index.js': 'module.exports = 86400000;',
  'src/days.js': "import DAY from 'day-ms';\r\nexport const daysBetween = (a, b) => (a - b) / DAY;\r\n",
  'src/fine.js':
    "import { daysBetween } from './days.js';\nexport const fine = (due, back) => 20 * daysBetween(due, back);\n",
  'test/fine.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { fine } from '../src/fine.js';
test('on time', () => assert.equal(fine(0, 0), 0));
test('two days late', () => assert.equal(fine(0, 172800000), 40));
`,
  '.env': 'KEY=hunter2',
};

const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
const FIX = call('edit_file', { path: 'src/days.js', old_text: '(a - b)', new_text: '(b - a)' });
const nativeTests = (cwd) => spawnSync(process.execPath, ['--test'], { cwd }).status;
const resultsSent = ({ requests }) =>
  requests
    .at(-1)
    .body.messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);

const endpoints = [];
test.afterAll(async () => {
  removeFolders();
  await Promise.all(endpoints.splice(0).map((endpoint) => endpoint.close()));
});

/** No endpoint here sends CORS headers: a user of the command line should never meet them. */
async function setUp(script, options) {
  const endpoint = await startEndpoint(script, { cors: false, ...options });
  endpoints.push(endpoint);
  const dir = makeFolder(LIBRARY);
  return { endpoint, dir, run: ['run', '--dir', dir, '--url', endpoint.url, '--model', endpoint.model] };
}

test('run --yes --write fixes a project, whose tests then pass in real Node', async () => {
  const answer = 'The dates were swapped.\x1b]0;owned\x07\x9b2J';
  const script = inTurn(
    call('run_tests'),
    call('bash', { command: 'cat .env; echo x > .env' }),
    FIX,
    call('run_tests'),
    { text: answer },
  );
  const { endpoint, dir, run } = await setUp(script, { key: 'sk-private' });
  expect(nativeTests(dir)).toBe(1);
  const saved = join(makeFolder(), 'run.jsonl');

  const args = [...run, '--yes', '--write', '--export', saved, 'fix the failing test'];
  const { code, stdout, stderr } = await cli(args, { env: { OPENAI_API_KEY: 'sk-private' } });
  expect({ code, stdout }, stderr).toEqual({
    code: 0,
    stdout: 'The dates were swapped.\\u001b]0;owned\\u0007\\u009b2J\n',
  });
  expect(stderr).toMatch(
    /1 passed, 1 failed.*2 passed, 0 failed.*Not written.*\.env.*Unverified.*differs from it in \.env.*Wrote src\/days\.js\./s,
  );
  expect(nativeTests(dir)).toBe(0);
  expect(snapshot(dir)).toEqual({
    ...LIBRARY,
    'src/days.js': LIBRARY['src/days.js'].replace('a - b', 'b - a'),
  });
  expect(endpoint.rejected).toEqual([]);
  expect(endpoint.requests.at(-1).raw + fs.readFileSync(saved)).not.toMatch(/hunter2|sk-private/);
});

test('without --yes or a terminal, whatever asks is denied, and --json prints the log', async () => {
  const script = inTurn(call('read_file', { path: '.env' }), FIX, call('bash', { command: 'rm -r src' }), {
    text: 'I could not.',
  });
  const { endpoint, dir, run } = await setUp(script);
  const { code, stdout } = await cli([...run, '--json', '--write', '--admit', '.env', '-'], {
    input: 'fix it',
  });
  const log = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(log.filter(({ type }) => type === 'result').map(({ status }) => status)).toEqual([
    'ok',
    'denied',
    'denied',
  ]);
  expect(log.find(({ type }) => type === 'user').text).toBe('fix it');
  expect(log.find(({ type }) => type === 'request').model.url).toBe(endpoint.url);
  expect([code, log.at(-1).reason, snapshot(dir)]).toEqual([0, 'done', LIBRARY]);
  expect(resultsSent(endpoint)[0]).toContain('hunter2');
});

test('a terminal is asked, with the diff, and an answer that was not tested is marked', async () => {
  test.skip(
    process.platform !== 'linux' || spawnSync('script', ['--version']).status !== 0,
    "needs util-linux's script",
  );
  const { endpoint, dir, run } = await setUp(
    inTurn(call('bash', { command: 'rm -r test' }), FIX, { text: 'Done.' }),
  );
  const command = [process.execPath, BIN, ...run, 'fix'].map((word) => `'${word}'`).join(' ');
  const { child, seen, done } = start('script', ['--quiet', '--return', '--command', command, '/dev/null']);
  await expect.poll(() => seen().stdout).toMatch(/rm -r test.*Allow\?/s);
  child.stdin.write('keep the tests\r');
  await expect.poll(() => seen().stdout).toMatch(/\+export const daysBetween.*Allow\?/s);
  child.stdin.write('y\r');
  const { code, stdout } = await done;
  expect(stdout).toMatch(/Done\..*Unverified.*--write copies/s);
  expect(resultsSent(endpoint)[0]).toContain('keep the tests');
  expect([code, snapshot(dir)]).toEqual([0, LIBRARY]);
});

test('a limit exits with 1, and what changed on disk meanwhile is not written over', async () => {
  const { dir, run } = await setUp(({ step }) => {
    fs.writeFileSync(join(dir, 'src/days.js'), 'mine');
    return call('bash', { command: `echo ${step} | tee src/days.js new.txt` });
  });
  const { code, stdout, stderr } = await cli([...run, '--yes', '--write', '--max-steps', '2', 'loop']);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(/changed on disk meanwhile: src\/days\.js.*--max-steps/s);
  expect(snapshot(dir)).toMatchObject({ 'src/days.js': 'mine', 'new.txt': expect.any(String) });
});

test('a dead endpoint exits with 1 and names the cause', async () => {
  const { endpoint, run } = await setUp(inTurn({ text: 'never' }));
  await endpoint.close();
  expect(await cli([...run, 'hello'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/nothing is listening/),
  });
});

test('Ctrl-C ends the request, exits with 130 and writes nothing', async () => {
  const { endpoint, dir, run } = await setUp(inTurn(FIX, { text: 'Thinking', fault: 'stall' }));
  const { child, done } = startCli([...run, '--yes', '--write', 'fix']);
  await expect.poll(() => endpoint.requests.length).toBe(2);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 130, stdout: '' });
  await endpoint.requests[1].closed;
  expect(snapshot(dir)).toEqual(LIBRARY);
});

test('exec passes on exact bytes, stdin, stderr and the exit code, and leaves the folder alone', async () => {
  const dir = makeFolder({ ...LIBRARY, 'a.bin': BINARY });
  const before = snapshot(dir);
  const command = 'cat a.bin; cat; cat .env >&2; rm -r src; exit 7';
  const { code, bytes, stderr } = await cli(['exec', '--dir', dir, command], { input: BINARY.toReversed() });
  expect({ code, stderr }).toEqual({ code: 7, stderr: 'KEY=hunter2' });
  expect(bytes).toEqual(Buffer.concat([BINARY, BINARY.toReversed()]));
  expect(snapshot(dir)).toEqual(before);
});

test('run --write brings back what changed in node_modules, unless that was left out', async () => {
  const files = { 'node_modules/a/x.js': 'a', 'node_modules/b/x.js': 'b', 'node_modules/c/x.js': 'c' };
  const command =
    'mkdir -p node_modules/d; cd node_modules; rm -rf a; touch b/x.js; echo -n d > d/x.js; ls > ../seen';
  async function after(...flags) {
    const dir = makeFolder(files);
    const endpoint = await startEndpoint(
      inTurn({ calls: [{ name: 'bash', arguments: { command } }] }, { text: 'Done.' }),
    );
    const model = ['--url', endpoint.url, '--model', endpoint.model];
    await cli(['run', '--dir', dir, '--yes', '--write', ...flags, ...model, 'Go.']).finally(endpoint.close);
    const read = (path) => fs.existsSync(join(dir, path)) && fs.readFileSync(join(dir, path), 'utf8');
    return [read('seen'), ...[...'abcd'].map((name) => read(`node_modules/${name}/x.js`))];
  }
  expect(await Promise.all([after(), after('--no-node-modules')])).toEqual([
    ['b\nc\nd\n', false, 'b', 'c', 'd'],
    ['d\n', 'a', 'b', 'c', false],
  ]);
});

test("exec ends with the command's own code when only a server is left of it", async () => {
  const dir = makeFolder({
    's.js': `require('http').createServer((_, out) => out.end(process.argv[2])).listen(3000)`,
  });
  const ask = 'until curl -s localhost:3000 2>/dev/null; do sleep 0.1; done';
  const command = `node s.js old & ${ask}; kill %1; node s.js new & ${ask}; exit 3`;
  expect(await cli(['exec', '--dir', dir, command], { input: '' })).toMatchObject({
    code: 3,
    stdout: 'oldnew',
    stderr: expect.stringContaining('servers that it left running were ended'),
  });
});

test('exec --write copies changes back, but not into .git, and does not wait for an open stdin', async () => {
  const dir = makeFolder({ '.git/HEAD': 'main', 'old/a': 'a', 'b.sh': 'b', 'node_modules/x/y': 'y' });
  const command =
    'mv old new && chmod +x b.sh && echo evil > .git/HEAD && rm -r node_modules && ln -s new/a c';
  const { code, stderr } = await cli(['exec', '--dir', dir, '--write', command]);
  expect(code, stderr).toBe(0);
  expect(snapshot(dir)).toEqual({
    '.git/HEAD': 'main',
    'new/a': 'a',
    'b.sh': '(executable) b',
    c: '-> new/a',
  });
});

test('bad usage exits with 2 and says what is wrong, on stderr', async () => {
  const endpoint = ['--url', 'http://127.0.0.1:1/v1', '--model', 'm'];
  const cases = [
    [[], /Usage/],
    [['fly'], /no command "fly"/],
    [['run', '--model', 'm', 'task'], /needs --url/],
    [['run', ...endpoint], /needs a task/],
    [['run', ...endpoint, '--url', 'ftp://127.0.0.1', 'task'], /--url.*http/],
    [['run', ...endpoint, '--max-steps', '0', 'task'], /whole number/],
    [['run', ...endpoint, '--frob', 'task'], /no option --frob/],
    [['exec', '--dir', join(makeFolder(), 'none'), 'ls'], /no folder/],
    [['exec'], /needs a command/],
    [['serve', '--port', 'http'], /whole number/],
    [['serve', '--new-class'], /needs --host/],
    [['serve', '--course', 'no-such-course'], /no course no-such-course/],
  ];
  for (const [args, reason] of cases) {
    expect(await cli(args), args.join(' ')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(reason),
    });
  }
});

test('serve prints its URL, isolates the page, serves nothing else, and explains a port in use', async () => {
  const { child, seen } = startCli(['serve', '--port', '0']);
  try {
    await expect.poll(() => seen().stdout).toMatch(/^http:\/\/localhost:\d+\/\n$/);
    const url = new URL(seen().stdout);
    expect(Object.fromEntries((await fetch(url)).headers)).toMatchObject({
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    });
    expect((await fetch(`${url}..%2fpackage.json`)).status).toBe(404);
    expect(await cli(['serve', '--port', url.port])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/in use/),
    });
  } finally {
    child.kill();
  }
});
