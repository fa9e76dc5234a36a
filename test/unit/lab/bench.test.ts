import { expect, test } from 'vitest';
import { allOf } from '../../../src/harness/log/tree';
import { ModelError } from '../../../src/model/model';
import { exportSessions } from '../../../src/share/sessions/export-sessions';
import { lab } from '../../../src/scripts/lab';
import { isFinished, newComparison, sessionsOf } from '../../../src/workshop/lab/experiment';
import { PRESETS } from '../../../src/workshop/lab/presets';
import { ofSide } from '../../../src/workshop/lab/statistics';
import { call } from '../../support/hosted';
import { bench } from './support';

const comparison = (preset, tasks, repeats = 1) =>
  newComparison({ sides: PRESETS[preset].sides, tasks, repeats });
const givesUp = () => ({ text: 'All tests pass.' });

test('a stale prompt wastes a call, and the figures are those of the stored runs', async () => {
  const { run, store } = bench();
  const { trials } = await run(comparison(0, ['paginate']));
  const [stale, computed] = trials;
  expect(stale).toMatchObject({ side: 0, passed: true, wastedCalls: 1, steps: computed.steps + 1, cost: 0 });
  expect(computed).toMatchObject({ side: 1, passed: true, wastedCalls: 0, wastedTokens: 0 });

  const replies = allOf(await store.readEntries(stale.session), 'assistant');
  const tokens = replies.map(({ usage }) => usage.input + usage.output);
  expect(replies[0].calls[0].name).toBe('grep_files');
  expect(stale.wastedTokens).toBe(tokens[0]);
  expect(stale.tokens).toBe(tokens.reduce((sum, count) => sum + count));
  expect(stale.tokens).toBeGreaterThan(computed.tokens + stale.wastedTokens);
});

test('a receipt turns an untested guess into a pass', async () => {
  const { trials } = await bench().run(comparison(1, ['median']));
  expect(trials.map(({ passed }) => passed)).toEqual([false, true]);
});

test('a claim of success counts for nothing, and subagents are paid for', async () => {
  const script = ({ last }) =>
    last.text.includes('paginate') ? call('delegate', { task: 'Look.' }) : givesUp();
  const info = { name: 'priced', provider: 'custom', local: false };
  const { run } = bench({ script, info, prices: { priced: { input: 2, output: 2 } } });
  const [trial] = (await run(comparison(3, ['paginate']))).trials;
  expect(trial).toMatchObject({ passed: false, ending: 'done', steps: 3 });
  expect(trial.failures).toContain('page 1 starts at the first item');
  expect(trial.cost).toBeCloseTo((trial.tokens * 2) / 1e6, 10);
});

test('Stop drops the run under way, and going on does each missing run once', async () => {
  const stop = new AbortController();
  let asked = 0;
  const { run, store } = bench({ script: () => (++asked === 2 && stop.abort(), givesUp()) });
  let saved = comparison(0, ['cache'], 2);
  await expect(run(saved, { signal: stop.signal, onProgress: (next) => (saved = next) })).rejects.toThrow(
    /abort/,
  );
  expect([saved.trials.length, isFinished(saved)]).toEqual([1, false]);

  const done = await run(saved);
  expect(done.trials.map(({ side, repeat }) => `${side}${repeat}`)).toEqual(['00', '10', '11', '01']);
  expect(isFinished(done)).toBe(true);
  expect((await sessionsOf(done, store)).sort()).toEqual(done.trials.map(({ session }) => session).sort());

  const projects = (await store.listSessions()).map(({ project }) => project);
  expect(new Set(projects).size, 'no two runs share their memory').toBe(4);
  expect(await (await exportSessions(store)).text()).not.toContain('"lab"');
});

test('a server that fails midway stops the bench, and counts against neither side', async () => {
  const script = (conversation) => {
    if (conversation.step === 1) throw new ModelError('quota', 'The credit is used up.', 'Add some.');
    return lab(conversation);
  };
  const { run, store } = bench({ script });
  await expect(run(comparison(0, ['paginate']))).rejects.toThrow('The credit is used up. Add some.');
  expect(await store.listSessions()).toEqual([]);
});

test('a run that reaches its limit of steps is judged as it stands', async () => {
  const [first, second] = PRESETS[3].sides;
  const sides = [first, second].map((side, at) => ({
    ...side,
    settings: { ...side.settings, maxSteps: 2 + at },
  }));
  const { trials } = await bench().run(newComparison({ sides, tasks: ['rename'], repeats: 1 }));
  expect(ofSide(trials, 0)).toMatchObject([{ ending: 'steps', passed: false }]);
  expect(ofSide(trials, 1)).toMatchObject([{ ending: 'steps', passed: true }]);
});
