import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { cli, startCli } from '../support/cli';
import { makeFolder, removeFolders, snapshot } from '../support/disk';
import { inTurn, startEndpoint } from '../support/endpoint';
import { file } from '../support/files';
import { everythingIn, real, repository } from '../support/real-git';

const bash = (command) => ({ calls: [{ name: 'bash', arguments: { command } }] });
const linesIn = (path) =>
  fs
    .readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

const endpoints = [];
test.afterAll(async () => {
  removeFolders();
  await Promise.all(endpoints.splice(0).map((endpoint) => endpoint.close()));
});

async function setUp(dir, ...replies) {
  const endpoint = await startEndpoint(inTurn(...replies), { cors: false });
  endpoints.push(endpoint);
  const saved = join(makeFolder(), 'run.jsonl');
  const args = ['run', '--dir', dir, '--url', endpoint.url, '--model', endpoint.model, '--yes', '--write'];
  return { endpoint, saved, args: [...args, '--export', saved, 'go'] };
}

test('a stash that is never popped costs the user nothing, and a committed .env goes nowhere', async () => {
  const dir = repository(
    { '.env': 'KEY=hunter2\n', 'a.js': 'a\n', 'b.js': 'b\n' },
    'git gc -q && echo mine >> a.js',
  );
  const { endpoint, saved, args } = await setUp(
    dir,
    bash('git diff; git log -p; git stash && false && git stash pop'),
    bash('echo agent >> b.js; git commit -am Agent; ls -A'),
    { text: 'Done.' },
  );
  const { code, stderr } = await cli(args);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/only in the sandbox's \.git.*: a\.js\n/);
  expect(real(dir, 'cat .env a.js b.js')).toBe('KEY=hunter2\na\nmine\nb\nagent\n');
  expect(snapshot(/^Backup: (.*)$/m.exec(stderr)[1])).toEqual({ 'b.js': 'b\n' });
  expect(
    real(dir, `${/To get it: (.*)/.exec(stderr)[1]} && git show --format=%s --name-only FETCH_HEAD`),
  ).toBe('Agent\n\nb.js\n');

  const layer = linesIn(saved).filter((line) => line.layer && line.kind === 'file');
  const exported = everythingIn(
    layer.map((line) => file(line.layer, line.text ?? Buffer.from(line.base64, 'base64'))),
  );
  expect(exported).toContain('Agent');
  expect(exported + endpoint.requests.at(-1).raw + fs.readFileSync(saved)).not.toContain('hunter2');
});

test('exec --bundle saves commits, and --write keeps a file that is only on the branch that was left', async () => {
  const dir = repository({ 'a.js': 'a\n' }, 'echo draft > notes.txt');
  const bundle = join(makeFolder(), 'work.bundle');
  const command = 'git checkout -qb try && git add -A && git commit -qm Try && git checkout -q main';
  const { code, stderr } = await cli(['exec', '--dir', dir, '--write', '--bundle', bundle, command]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/only in the sandbox's \.git.*: notes\.txt\n/)]);
  expect(real(dir, `git fetch -q ${bundle} try:try && git show try:notes.txt && cat notes.txt`)).toBe(
    'draft\ndraft\n',
  );
});

const ENDINGS = {
  'the terminal hangs up': [129, (child) => child.kill('SIGHUP')],
  'the browser dies': [
    1,
    (child) => process.kill(Number(execFileSync('pgrep', ['-P', String(child.pid)])), 'SIGKILL'),
  ],
};
for (const [ending, [exitCode, end]] of Object.entries(ENDINGS)) {
  test(`finished steps are exported when ${ending}`, async () => {
    const dir = makeFolder({ 'a.txt': 'before' });
    const { saved, args } = await setUp(dir, bash('printf after > a.txt'), bash('sleep 600'));
    const { child, seen, done } = startCli(args);
    await expect.poll(() => seen().stderr).toContain('sleep 600');
    end(child);
    expect((await done).code).toBe(exitCode);
    const lines = linesIn(saved);
    expect(lines[0].format).toBe('tabwright-sessions');
    expect(lines.find(({ type }) => type === 'result').status).toBe('ok');
    expect(lines.filter(({ blob }) => blob).map(({ text }) => text)).toEqual(
      expect.arrayContaining(['before', 'after']),
    );
    expect(snapshot(dir)).toEqual({ 'a.txt': 'before' });
  });
}
