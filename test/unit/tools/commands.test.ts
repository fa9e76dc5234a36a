import { expect, test } from 'vitest';
import { testCountsIn } from '../../../src/harness/verify/test-counts';
import { file } from '../../support/files';
import { call, calls, faultIn, hosted, replies } from '../../support/hosted';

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

test('a server goes to the background, and can be listed, read and killed', async () => {
  const server = 'echo listening on 3000; sleep 600';
  const session = await hosted({
    script: replies(bash(server), bash('jobs'), bash('jobs 1'), bash('kill %1')),
  });
  expect((await session.run()).reason).toBe('done');
  expect(session.results()).toEqual([
    expect.stringMatching(/^listening on 3000\n\[Still running as background job 1, listening on port 3000/),
    `[1] running: ${server}`,
    `listening on 3000\n[1] running: ${server}`,
    `[1] ended with exit code 137: ${server}`,
  ]);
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
    script: replies(bash('(until [ -f go ]; do sleep 0; done; touch late.js) &')),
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
