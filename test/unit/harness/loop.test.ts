import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ModelError } from '../../../src/model/model';
import { call, calls, faultIn, hosted, replies } from '../../support/hosted';

const write = (path, content = 'x') => call('write_file', { path, content });

test('the loop reads in under 100 lines', () => {
  expect(readFileSync('src/harness/loop.ts', 'utf8').split('\n').length).toBeLessThan(100);
});

test.each([
  ['an unknown tool', { name: 'teleport' }, /no tool named "teleport".*read_file/],
  ['arguments that are not JSON', { name: 'bash', arguments: '{"command": "touch x' }, /bash was not run/],
  ['a missing argument', { name: 'bash', arguments: {} }, /bash was not run.*command/s],
  ['a call that was cut off', { name: 'bash', arguments: { command: 'touch x' }, cut: true }, /cut off/],
])('%s never runs, and the model is told', async (_, bad, told) => {
  const session = await hosted({ script: replies({ calls: [bad] }) });
  expect((await session.run()).reason).toBe('done');
  expect(session.requests[1].messages.at(-1).content).toMatch(told);
  expect(session.sandbox.commands).toEqual([]);
});

test('reading is free, and writing and commands ask', async () => {
  const script = replies(call('read_file', { path: 'a' }), write('b'), call('bash', { command: 'touch c' }));
  const answer = () => ({ answer: 'deny', words: 'Not today.' });
  const session = await hosted({ files: { a: 'A' }, settings: { mode: 'ask' }, script, answer });
  await session.run();
  expect(session.questions.map(({ action }) => action.tool)).toEqual(['write_file', 'bash']);
  expect(session.results()).toEqual([
    'A',
    ...Array(2).fill(expect.stringContaining('They said: Not today.')),
  ]);
  expect([session.sandbox.text('b'), session.sandbox.commands]).toEqual([undefined, []]);
});

test('an approval for the session covers that command and no more', async () => {
  const script = replies(...['ls', 'ls', 'ls && rm -rf x'].map((command) => call('bash', { command })));
  const session = await hosted({ settings: { mode: 'ask' }, script, answer: () => ({ answer: 'session' }) });
  await session.run();
  expect(session.questions.map(({ action }) => action.command)).toEqual(['ls', 'ls && rm -rf x']);
});

test('Stop withdraws an open question, and a late answer to it does nothing', async () => {
  const session = await hosted({ settings: { mode: 'ask' }, script: replies(write('a')) });
  await session.send({ text: 'Go.' });
  await session.until(({ live }) => live.question);
  await session.stop();
  await session.answer(session.questions[0].id, { answer: 'once' });
  expect([session.live.question, session.sandbox.text('a')]).toEqual([undefined, undefined]);
});

test('a failed request keeps the message, and Retry sends the very same request', async () => {
  const fail = () => Promise.reject(new ModelError('auth', 'The key was refused.', 'Check it.'));
  const session = await hosted({ script: replies(fail) });
  expect(await session.run()).toMatchObject({
    reason: 'error',
    message: 'The key was refused.',
    fix: 'Check it.',
  });
  await session.resume();
  await session.idle();
  expect(session.last('stop').reason).toBe('done');
  expect(session.requests[1]).toEqual(session.requests[0]);
});

test('a message typed mid-run steers the next step, even when the model thought it was done', async () => {
  const steer = (text, reply) => () => session.send({ text }).then(() => reply);
  const session = await hosted({
    script: replies(steer('Use tabs.', write('a')), steer('And more.', { text: 'Done.' })),
  });
  await session.run();
  expect(session.requests.map(({ messages }) => messages.at(-1).content)).toEqual([
    'Do the task.',
    'Use tabs.',
    'And more.',
  ]);
  expect(session.requests.map(faultIn).filter(Boolean)).toEqual([]);
  expect(session.all('stop')).toHaveLength(1);
});

test('reads in one reply run together, and changes in order', async () => {
  const read = (path) => call('read_file', { path });
  const session = await hosted({
    files: { a: 'A', b: 'B' },
    script: replies(calls(read('a'), read('b'), write('a', 'new'), read('a'))),
  });
  // Reading a waits until b is being read, which never happens if they run in turn.
  const { files } = session.sandbox;
  const realRead = files.read;
  let startedB;
  const bStarted = new Promise((resolve) => (startedB = resolve));
  files.read = async (path) => {
    if (path === 'b') startedB();
    if (path === 'a') await bStarted;
    return realRead(path);
  };
  await session.run();
  expect(session.requests[1].messages.slice(3).map(({ content }) => content)).toEqual([
    'A',
    'B',
    expect.stringMatching(/^Wrote a,/),
    'new',
  ]);
});

test('requests only grow at the end, so that a prefix cache holds', async () => {
  const session = await hosted({
    script: replies(write('a'), write('lib/b'), { text: 'Done.' }, write('c')),
  });
  await session.run();
  await session.run('More.');
  for (const [index, { messages, tools }] of session.requests.slice(1).entries()) {
    const before = session.requests[index];
    expect([messages.slice(0, before.messages.length), tools]).toEqual([before.messages, before.tools]);
  }
});

test.each([
  ['cut off', { text: 'Half an', finish: 'length' }],
  ['empty', {}],
  ['a runaway', { text: 'again '.repeat(500), finish: 'runaway' }],
])('a reply that is %s is sent back, but not for ever', async (_, reply) => {
  const once = await hosted({ script: replies(reply) });
  expect((await once.run()).reason).toBe('done');
  expect(once.requests[1].messages.at(-1).content).toMatch(/^\[Harness\] Your reply was/);

  const always = await hosted({ script: () => reply });
  expect((await always.run()).reason).toBe('error');
  expect(always.requests).toHaveLength(3);
});
