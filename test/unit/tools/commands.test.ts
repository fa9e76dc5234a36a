import { expect, onTestFinished, test } from 'vitest';
import { testCountsIn } from '../../../src/harness/verify/test-counts';
import { file } from '../../support/files';
import { call, calls, faultIn, hosted, replies } from '../../support/hosted';
import { servedShell } from '../../support/served-shell';

const bash = (command, timeout) => call('bash', { command, timeout });

test('a command that times out gives a non-zero code, the reason and its output so far', async () => {
  const session = await hosted({ script: replies(bash('echo begun; sleep 600', 2)) });
  await session.run();
  expect(session.last('result')).toMatchObject({
    status: 'error',
    text: 'begun\n[timed out after 2 s and was killed; exit code 124]',
  });
});

test('Stop in the middle of a batch gives every call a result, and the next request is valid', async () => {
  const session = await hosted({
    script: replies(calls(bash('echo begun; sleep 600'), bash('touch never'))),
  });
  await session.send({ text: 'Go.' });
  await session.until(({ live }) => Object.values(live.output ?? {}).includes('begun\n'));
  await session.stop();

  expect(session.all('result').map(({ status }) => status)).toEqual(['interrupted', 'interrupted']);
  expect(session.results()[0]).toMatch(/begun.*exit code 130/s);
  expect(session.last('stop').reason).toBe('stopped');
  await session.run('Again.');
  expect(faultIn(session.requests.at(-1))).toBeUndefined();
  expect(session.sandbox.commands).toHaveLength(1);
});

/** A session whose commands run in the real shell, with `node NAME PORT` for a server. */
async function served(...commands) {
  const session = await hosted({ script: replies(...commands.map((command) => bash(command))) });
  const shell = await servedShell();
  Object.assign(session.sandbox, { spawn: shell.spawn });
  shell.onPorts = (open) => session.sandbox.setPorts(open);
  onTestFinished(() => Promise.all(session.live.jobs.map(({ id }) => session.killJob(id))));
  await session.run();
  return session;
}

const stillRunning = (job) =>
  `[Still running as background job ${job}, listening on port 3000. Read its output with \`jobs ${job}\`, and end it with \`kill %${job}\`.]`;

test('a server in the foreground becomes a job, which later commands read, replace and replace again', async () => {
  const restart = (name) =>
    `kill %1; node ${name} 3000 & until curl -s localhost:3000 2>/dev/null; do sleep 0; done`;
  const session = await served('node old 3000', 'jobs 1', restart('new'), restart('newest'));
  expect(session.results()).toEqual([
    `old is up\n${stillRunning(1)}`,
    'old is up\n[1]+  Running                 node old 3000 &\n[exit code 0]',
    `new is up\nnew\n${stillRunning(1)}\n[exit code 0]`,
    `newest is up\nnewest\n${stillRunning(1)}\n[exit code 0]`,
  ]);
  expect(session.live.jobs).toEqual([{ id: 1, command: 'node newest 3000' }]);
});

test('a command that leaves a server behind runs to its end, and gives its own exit code', async () => {
  const session = await served('node old 3000 & s=2; sleep $s; echo late; false');
  expect(session.last('result')).toMatchObject({
    status: 'error',
    text: `old is up\nlate\n${stillRunning(1)}\n[exit code 1]`,
  });
});

test('a command that waits for its own server is not waited for', async () => {
  const session = await served('node old 3000 & wait');
  expect(session.results()).toEqual([`old is up\n${stillRunning(1)}`]);
});

test('the model gets no colour codes, and no half characters', async () => {
  const session = await hosted({
    script: replies(bash(String.raw`printf '\e[31mred\e[0m \xe2\x98'; sleep 0.1; printf '\x95'`)),
  });
  await session.run();
  expect(session.results()).toEqual(['red ☕\n[exit code 0]']);
});

test('run_tests says so where a project has no tests', async () => {
  const session = await hosted({ script: replies(call('run_tests')) });
  await session.run();
  expect(session.last('result')).toMatchObject({
    status: 'error',
    text: expect.stringContaining('No tests were run.'),
  });
});

test.each([
  ['# tests 3\n# pass 2\n# fail 1\n# cancelled 0', { passed: 2, failed: 1 }],
  ['ℹ pass 3\nℹ fail 0\nℹ cancelled 1', { passed: 3, failed: 1 }],
  ['# tests 5\n# pass  5\n\n# ok', { passed: 5, failed: 0 }],
  ['Test Suites: 1 failed, 1 total\nTests:       1 failed, 4 passed, 5 total', { passed: 4, failed: 1 }],
  [' Test Files  2 passed (2)\n      Tests  2 failed | 7 passed (9)', { passed: 7, failed: 2 }],
  ['  10 passing (5ms)\n  2 failing', { passed: 10, failed: 2 }],
  ['all tests pass', undefined],
])('test counts are read from %j', (output, counts) => {
  expect(testCountsIn(output)).toEqual(counts);
});

test("what a background job writes later is the agent's doing", async () => {
  const session = await hosted({
    script: replies(bash('echo listening on 3000; until [ -f go ]; do sleep 0; done; touch late.js')),
  });
  await session.run();
  await session.sandbox.files.apply([file('go', '')]);
  await session.until(({ entries }) =>
    entries.some(({ changes }) => changes?.some(({ path }) => path === 'late.js')),
  );
  expect(session.all('checkpoint').at(-1).by).toBe('agent');
});

test("a download asks once, and the wait for the user does not use up the command's time", async () => {
  const session = await hosted({
    script: replies(bash('install', 0.2)),
    answer: () => new Promise((resolve) => setTimeout(resolve, 800, { answer: 'deny' })),
  });
  session.sandbox.spawn = async (_, { fetchPackage }) => {
    const asked = Promise.allSettled(['a', 'b'].map((name) => fetchPackage({ kind: 'metadata', name })));
    return {
      wait: () => asked.then((all) => all.filter(({ reason }) => /denied/.test(reason)).length),
      kill: async () => {},
    };
  };
  await session.run();
  expect([session.questions.length, session.last('result').details.exitCode]).toEqual([1, 2]);
});
