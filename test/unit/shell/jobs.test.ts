import { expect, onTestFinished, test } from 'vitest';
import { JobTable } from '../../../runtime/shell/job-table.ts';
import { servedShell } from '../../support/served-shell.ts';

const SCRIPTS = {
  dev: 'node old 3000',
  both: 'node old 3000 & node other',
  check: 'node test 4000 & kill %1',
};
const UNTIL_UP = 'until curl -s localhost:3000 >/dev/null 2>&1; do sleep 0; done';

/** Runs commands in fresh shells that share one table. Each gives its output once only its jobs are left. */
async function shells() {
  const shell = await servedShell({ 'package.json': JSON.stringify({ scripts: SCRIPTS }) });
  const table = new JobTable();
  return async (command) => {
    let text = '';
    let onIdle;
    const idle = new Promise((resolve) => (onIdle = resolve));
    const calls = table.callsFor({ onIdle, output: () => text });
    const process = await shell.spawn(command, {
      jobs: async (method, args) => structuredClone(await calls[method](...args)),
      onOutput: (_, bytes) => (text += Buffer.from(bytes)),
    });
    onTestFinished(process.kill);
    await Promise.race([idle, process.wait()]);
    return text;
  };
}

test.each([
  ['node old 3000 &', 'kill %1'],
  ['node old 3000 &', 'kill %%; wait'],
  ['node old 3000 &', 'kill %node'],
  ['node old 3000 &', 'kill $(jobs -p)'],
  ['node old 3000 &', 'jobs -p | xargs -r kill'],
  ['node old 3000 & echo $! > /tmp/pid;', 'kill -9 $(cat /tmp/pid)'],
  ['nohup node old 3000 > /tmp/log 2>&1 & disown;', 'pkill -f "node old"'],
  ['(node old 3000 &);', 'killall node'],
  ['npm run -s dev &', 'pkill -9 -f old'],
  ['npm run -s dev &', 'pkill node'],
  ['npm run -s dev &', 'lsof -ti:3000 | xargs kill'],
  ['npm run -s dev &', 'kill $(lsof -t -i :3000 -sTCP:LISTEN)'],
  ['npm run -s dev &', 'fuser -k 3000/tcp >/dev/null'],
  ['npm run -s dev &', "ps aux | grep '[n]ode old' | awk '{print $2}' | xargs kill"],
  ['npm run -s both &', 'kill %1; while lsof -ti:3000 >/dev/null; do sleep 0; done'],
])('a server from `%s` is replaced after `%s` in a later command', async (start, stop) => {
  const run = await shells();
  await run(`${start} ${UNTIL_UP}`);
  expect(await run(`${stop}; node new 3000 & ${UNTIL_UP}; curl -s localhost:3000`)).toBe('new is up\nnew\n');
});

test('a later command lists, reads and waits for the jobs of an earlier one', async () => {
  const run = await shells();
  await run(`node old 3000 & (until [ -f go ]; do sleep 0; done; exit 3) & ${UNTIL_UP}`);
  expect(await run('touch go; wait %2; echo $?; jobs; jobs 1; lsof -i:3000; lsof -i:80; echo $?')).toBe(
    [
      '3',
      '[1]+  Running                 node old 3000 &',
      '[2]   Exit 3                  (until [ -f go ]; do sleep 0; done; exit 3)',
      'old is up',
      '[1]+  Running                 node old 3000 &',
      'COMMAND  PID USER NODE NAME',
      'node    1001 user TCP  *:3000 (LISTEN)',
      '1\n',
    ].join('\n'),
  );
});

test("a script's `kill %1` ends its own job, and not the session's first", async () => {
  const run = await shells();
  await run(`node old 3000 & ${UNTIL_UP}`);
  await run('npm run -s check; (node sub 5000 & kill %1)');
  expect(await run('jobs -r')).toBe('[1]+  Running                 node old 3000 &\n');
});

test("a server in another shell's foreground is found by its port, and that shell goes on", async () => {
  const run = await shells();
  const first = run('node old 3000; echo ended $?');
  await run(`${UNTIL_UP}; lsof -ti:3000 | xargs kill`);
  expect(await first).toBe('old is up\nended 143\n');
});

test('killing what is not there fails, and says so', async () => {
  const run = await shells();
  expect(await run('kill %1; echo $?; pkill -f vite; echo $?')).toBe(
    'bash: line 1: kill: %1: no such job\n1\n1\n',
  );
});
