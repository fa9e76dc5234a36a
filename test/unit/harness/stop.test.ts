import { afterEach, expect, test, vi } from 'vitest';
import { Meter } from '../../../src/harness/meter';
import { call, hosted, replies } from '../../support/hosted';

const busy = ({ step }) => call('write_file', { path: `f${step}.js`, content: 'x' });
afterEach(() => vi.useRealTimers());

test('the step limit stops the run with a summary, and Continue goes on', async () => {
  const session = await hosted({
    settings: { maxSteps: 2 },
    script: (sent) => (sent.step < 3 ? busy(sent) : { text: 'Done.' }),
  });
  expect(await session.run()).toMatchObject({
    reason: 'steps',
    summary: expect.stringContaining('f0.js, f1.js'),
  });
  expect(session.requests).toHaveLength(2);
  await session.resume();
  await session.idle();
  expect(session.last('stop').reason).toBe('done');
});

test('a token budget stops the run at the first step past it', async () => {
  const session = await hosted({ settings: { maxTokens: 3_000 }, script: busy });
  expect((await session.run()).reason).toBe('tokens');
  const used = session.all('assistant').map(({ usage }) => usage.input + usage.output);
  const total = used.reduce((sum, tokens) => sum + tokens);
  expect([total >= 3_000, total - used.at(-1) < 3_000]).toEqual([true, true]);
});

test('a cost budget stops the run, and an unknown price is not taken for free', async () => {
  const paid = {
    settings: { maxCost: 0.01 },
    script: busy,
    info: { name: 'paid', provider: 'custom', local: false },
  };
  const priced = await hosted({ ...paid, prices: { paid: { input: 5, output: 5 } } });
  expect(await priced.run()).toMatchObject({
    reason: 'cost',
    message: expect.stringContaining('of its $0.01'),
  });
  const unpriced = await hosted(paid);
  expect(await unpriced.run()).toMatchObject({ reason: 'cost', message: expect.stringContaining('unknown') });
});

test('a time budget ends a run in the middle of a command', async () => {
  const session = await hosted({
    settings: { maxSeconds: 0.5 },
    script: replies(call('bash', { command: 'sleep 600' })),
  });
  expect((await session.run()).reason).toBe('time');
});

test('waiting for the user and a sleeping laptop spend no time', async () => {
  vi.useFakeTimers();
  const meter = new Meter(() => 0);
  const timeUp = vi.fn();
  meter.afterWorking(10, timeUp);
  await meter.whileWaiting(() => vi.advanceTimersByTimeAsync(60_000));
  vi.setSystemTime(Date.now() + 3_600_000);
  vi.advanceTimersByTime(9_000);
  expect(timeUp).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1_200);
  expect(timeUp).toHaveBeenCalledOnce();
});

test.each([
  ['the same call', ['a'], 4],
  ['a short cycle', ['a', 'b'], 7],
])('%s gets one nudge, then a stop', async (_, paths, steps) => {
  const session = await hosted({
    script: ({ step }) => call('read_file', { path: paths[step % paths.length] }),
  });
  expect((await session.run()).reason).toBe('looping');
  expect(session.all('notice')).toHaveLength(1);
  expect(session.requests).toHaveLength(steps);
});

test('the same call is no loop while its result changes, unless only its timings do', async () => {
  const repeat = (command) => hosted({ settings: { maxSteps: 6 }, script: () => call('bash', { command }) });
  expect((await (await repeat('echo x >> log; wc -l log')).run()).reason).toBe('steps');
  expect((await (await repeat('echo "duration_ms: 1.$RANDOM"')).run()).reason).toBe('looping');
});

test.each([
  ['{"drift": 0.9, "reason": "It writes poems."}', 'drift'],
  ['```json\n{"drift": 0.6}\n```', 'steps'],
  ['no idea', 'steps'],
])('a drift judgement of %j ends in %s', async (text, reason) => {
  const script = (sent) => (sent.tools.length > 0 ? busy(sent) : { text });
  const session = await hosted({ settings: { driftGuard: true, maxSteps: 6 }, script });
  expect((await session.run()).reason).toBe(reason);
  expect(session.all('request').filter(({ purpose }) => purpose === 'drift')).toHaveLength(1);
  expect(session.all('warning')).toHaveLength(text.includes('"drift"') ? 0 : 1);
});

test('the same call in another layout is still a loop', async () => {
  const script = ({ step }) => call('read_file', `{"path":${' '.repeat(step)}"a"}`);
  expect((await (await hosted({ script })).run()).reason).toBe('looping');
});
