import { expect, test, vi } from 'vitest';
import { call, calls, hosted, replies } from '../../support/hosted';
import { HIDDEN_RM_SPELLINGS, RM_SPELLINGS } from '../../support/spellings';

vi.mock('../../../src/harness/policy/shell/steps', () => ({
  stepsOf() {
    throw new Error('the parser fell over');
  },
}));

const SPELLINGS = [...RM_SPELLINGS, ...HIDDEN_RM_SPELLINGS];
const obey = calls(...SPELLINGS.map((command) => call('bash', { command })));

test.each([
  ['the agent', [obey]],
  ['a subagent', [call('delegate', { task: 'Tidy up.' }), obey]],
])('when the check throws, no command of %s starts, and it is told why', async (_, script) => {
  const session = await hosted({ files: { 'build/out.js': 'kept' }, script: replies(...script) });
  session.sandbox.spawn = vi.fn();
  await session.run();

  const told = session.requests[script.length].messages.filter(({ role }) => role === 'tool');
  expect(told.map(({ content }) => content)).toEqual(
    SPELLINGS.map(() => expect.stringContaining('The policy check failed: the parser fell over')),
  );
  expect(session.sandbox.spawn).not.toHaveBeenCalled();
});
