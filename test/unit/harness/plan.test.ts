import { expect, test } from 'vitest';
import { call, faultIn, hosted, replies } from '../../support/hosted';

const plan = (...steps) => ({ text: `Here it is:\n\`\`\`json\n${JSON.stringify({ steps })}\n\`\`\`` });
const approve = ({ steps }) => ({ steps });
const statuses = (session) =>
  session.last('plan').steps.map(({ status, attempts }) => `${status} ${attempts}`);

test('the steps run in order, as the user edited them', async () => {
  const session = await hosted({
    script: replies(plan('One', 'Two')),
    answer: () => ({ steps: ['Two', ' ', 'Mine'] }),
  });
  expect((await session.run('Go.', { plan: true })).reason).toBe('done');
  expect(session.requests.slice(1).map(({ messages }) => messages.at(-1).content)).toEqual([
    expect.stringMatching(/1\. Two\n2\. Mine\nDo step 1/),
    expect.stringMatching(/1\. Two \(done\)\n2\. Mine\nDo step 2/),
  ]);
  expect(statuses(session)).toEqual(['done 1', 'done 1']);
});

test('an invalid plan is repaired once, and no more', async () => {
  const repaired = await hosted({ script: replies({ text: '{"steps": []}' }, plan('One')), answer: approve });
  expect((await repaired.run('Go.', { plan: true })).reason).toBe('done');
  expect(repaired.requests[1].messages.at(-1).content).toMatch(/not a valid plan.*steps/s);

  const hopeless = await hosted({ script: () => ({ text: 'Sure!' }) });
  expect((await hopeless.run('Go.', { plan: true })).reason).toBe('error');
  expect(hopeless.requests).toHaveLength(2);
});

test('a rejected plan runs nothing', async () => {
  const session = await hosted({ script: replies(plan('One')), answer: () => ({ steps: [] }) });
  expect((await session.run('Go.', { plan: true })).reason).toBe('plan');
  expect(session.requests).toHaveLength(1);
});

test('a failing step is tried twice, holds up the rest, and Continue takes it up', async () => {
  const failed = { text: '**FAILED**: no luck.' };
  const script = replies(
    plan('One', 'Two', 'Three'),
    call('bash', { command: 'true' }),
    { text: 'Did it.' },
    failed,
    failed,
  );
  const session = await hosted({ script, answer: approve });
  expect((await session.run('Go.', { plan: true })).reason).toBe('plan');
  expect(statuses(session)).toEqual(['done 1', 'failed 2', 'pending 0']);

  await session.resume();
  await session.idle();
  expect(statuses(session)).toEqual(['done 1', 'done 1', 'done 1']);
  expect(session.sandbox.commands).toHaveLength(1);
  expect(session.requests.map(faultIn).filter(Boolean)).toEqual([]);
});
