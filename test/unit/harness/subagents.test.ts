import { expect, test } from 'vitest';
import { call, hosted } from '../../support/hosted';

const isSubagent = ({ messages }) => messages[0].text.includes('given one task by another');

/** The agent makes one call and then finishes. Subagents follow `child`. */
const parentOf = (first, child) => (sent) =>
  isSubagent(sent) ? child(sent) : sent.step === 0 ? first : { text: 'Done.' };

test('a subagent starts fresh and returns only its answer; its log and its changes are kept', async () => {
  const child = ({ step }) =>
    step === 0 ? call('write_file', { path: 'a', content: 'DETAIL' }) : { text: 'Wrote it.' };
  const session = await hosted({ script: parentOf(call('delegate', { task: 'Write a.' }), child) });
  await session.run('PRIVATE');

  expect(JSON.stringify(session.requests[1])).not.toContain('PRIVATE');
  expect(JSON.stringify(session.requests.at(-1))).not.toContain('DETAIL');
  const { text, details, callId } = session.last('result');
  expect(text).toBe('Wrote it.');
  expect((await session.store.getSession(details.subagents[0])).parent).toEqual({
    session: session.id,
    callId,
  });
  expect((await session.store.readEntries(details.subagents[0])).at(-1)).toMatchObject({
    type: 'stop',
    reason: 'done',
  });
  expect(session.last('checkpoint')).toMatchObject({ by: 'agent', changes: [{ path: 'a' }] });
});

test("a subagent asks the user under its parent's policy, and ends with its parent's Stop", async () => {
  const script = parentOf(call('delegate', { task: 'Touch.' }), () => call('bash', { command: 'touch a' }));
  const session = await hosted({ settings: { mode: 'ask' }, script });
  await session.send({ text: 'Go.' });
  await session.until(({ live }) => live.question);
  expect(session.live.question.subagent).toBe('Touch.');
  await session.stop();
  expect([session.last('result').status, session.sandbox.commands]).toEqual(['interrupted', []]);
});

test("subagents spend their parent's steps", async () => {
  const child = ({ step }) => call('calculator', { expression: `${step} + 1` });
  const session = await hosted({
    settings: { maxSteps: 5 },
    script: parentOf(call('delegate', { task: 'Count.' }), child),
  });
  expect((await session.run()).reason).toBe('steps');
  expect(session.requests).toHaveLength(5);
});

test('delegation is at most two deep', async () => {
  const session = await hosted({
    script: ({ step }) => (step === 0 ? call('delegate', { task: 'Pass it on.' }) : { text: 'Done.' }),
  });
  await session.run();
  expect(await session.store.listSessions()).toHaveLength(3);
});

test.each([
  ['readers on a hosted endpoint', false, false, 4],
  ['writers', true, false, 1],
  ['a local endpoint', false, true, 1],
])('fan_out with %s: bounded concurrency, answers in order', async (_, write, local, most) => {
  let active = 0;
  let peak = 0;
  let allStarted;
  const together = new Promise((resolve) => (allStarted = resolve));
  const child = async ({ last, tools }) => {
    peak = Math.max(peak, ++active);
    if (active === most) setImmediate(allStarted);
    await together;
    await new Promise(setImmediate);
    active--;
    return { text: `${last.text} ${tools.includes('bash')}` };
  };
  const tasks = [...'abcdef'];
  const session = await hosted({
    info: { local },
    script: parentOf(call('fan_out', { tasks, write }), child),
  });
  await session.run();
  expect(peak).toBe(most);
  expect(session.results()).toEqual([
    tasks.map((task, index) => `Task ${index + 1}:\n${task} ${write}`).join('\n\n'),
  ]);
});
