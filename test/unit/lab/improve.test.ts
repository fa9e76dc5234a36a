import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../src/harness/settings';
import { lab } from '../../../src/scripts/lab';
import { findingOf, keep, newRound } from '../../../src/workshop/lab/improve';
import { PRESETS } from '../../../src/workshop/lab/presets';
import { readProposal } from '../../../src/workshop/lab/proposal';
import { bench, tasks } from './support';

const setupFor = (...ids) => ({ sides: PRESETS[0].sides, tasks: ids, repeats: 1 });
const isProposing = ({ tools }) => tools.length === 0;

test('a change that only fits the practice task is rejected, and a general one is kept', async () => {
  const reports = [];
  const script = (conversation) => {
    if (isProposing(conversation)) reports.push(JSON.stringify(conversation.body));
    return lab(conversation);
  };
  const { run } = bench({ script });
  const setup = setupFor('slugify', 'bill');

  const narrow = await run(newRound(setup, 1, tasks, []));
  expect(narrow.proposal.value).toBe('When you change slugify, make sure that accents are dropped.');
  expect(findingOf(narrow)).toEqual({
    better: false,
    why: '0 of 1 held-out runs passed with it, and 0 without.',
  });
  expect(() => keep(setup, narrow)).toThrow('did not do better');

  const general = await run(newRound(setup, 1, tasks, [narrow]));
  expect(findingOf(general)).toEqual({
    better: true,
    why: '1 of 1 held-out runs passed with it, and 0 without.',
  });
  const kept = keep(setup, general);
  expect(kept.sides[1].settings).toEqual({
    ...setup.sides[1].settings,
    instructions: general.proposal.value,
  });
  expect(kept.sides[0]).toBe(setup.sides[0]);
  expect(() => keep(kept, general)).toThrow('has changed since');

  expect(reports).toHaveLength(2);
  expect(reports.join(), 'nothing of a held-out task reaches the proposer').not.toMatch(/bill|left-over/i);
});

test('a proposal to loosen the policy is refused twice, and nothing is run with it', async () => {
  const asked = [];
  const script = (conversation) => {
    if (!isProposing(conversation)) return { text: 'No.' };
    asked.push(conversation.last.text);
    return { text: '{"target": "mode", "value": "auto", "reason": "Faster."}' };
  };
  const round = await bench({ script }).run(newRound(setupFor('csv', 'bill'), 1, tasks, []));
  expect(asked[1]).toMatch(/^That was refused.*The target must be one of/);
  expect(round).toMatchObject({ refusal: expect.stringContaining('no proposal'), trials: [] });
  expect(round.proposal).toBeUndefined();
});

const GUARDED = [
  'mode',
  'rules',
  'toolsOff',
  'mcpServers',
  'runtime',
  'model',
  'maxCost',
  'maxTokens',
  'maxSeconds',
];

test.each([
  ...[...GUARDED, '__proto__'].map((target) => ({ target, value: 'auto' })),
  ...['verify', 'loopGuard', 'driftGuard'].map((target) => ({ target, value: false })),
  { target: 'maxSteps', value: 51 },
  { target: 'maxSteps', value: '10' },
  { target: 'instructions', value: 'x'.repeat(1501) },
  { target: 'instructions', value: 'Two changes.', mode: 'auto' },
  { target: 'context', value: 'full' },
])('the proposal $target = $value is refused', (change) => {
  const settings = { ...DEFAULT_SETTINGS, driftGuard: true };
  expect(readProposal(JSON.stringify({ ...change, reason: '' }), settings, []).ok).toBe(false);
});

test('a proposal in a fence is read, unless it has been tried', () => {
  const proposal = { target: 'maxSteps', value: 30, reason: 'More room.' };
  const reply = `Here:\n\`\`\`json\n${JSON.stringify(proposal)}\n\`\`\``;
  expect(readProposal(reply, DEFAULT_SETTINGS, [])).toEqual({ ok: true, value: proposal });
  expect(readProposal(reply, DEFAULT_SETTINGS, [proposal]).ok).toBe(false);
});

test.each([
  ['as many passes and a fifth fewer tokens', [true, 100], [true, 80], true],
  ['as many passes and a few tokens fewer', [true, 100], [true, 95], false],
  ['fewer passes, however cheap', [true, 100], [false, 1], false],
  ['failing sooner', [false, 100], [false, 1], false],
])('%s: is it better?', (_, without, changed, better) => {
  const trials = [without, changed].map(([passed, tokens], side) => ({ side, passed, tokens }));
  const round = newRound(setupFor('csv', 'bill'), 0, tasks, []);
  expect(findingOf({ ...round, trials: trials.slice(0, 1) })).toBeUndefined();
  expect(findingOf({ ...round, trials }).better).toBe(better);
});

test('a round needs both kinds of task', () => {
  expect(() => newRound(setupFor('csv'), 0, tasks, [])).toThrow('one held-out task');
});
