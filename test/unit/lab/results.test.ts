import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { csvOf } from '../../../src/workshop/lab/csv';
import { isFinished } from '../../../src/workshop/lab/experiment';
import { findingOf } from '../../../src/workshop/lab/improve';
import { loadExperiments, loadSetup, saveExperiment } from '../../../src/workshop/lab/notebook';
import { paired, passRateOf, spreadOf } from '../../../src/workshop/lab/statistics';

const FROZEN = JSON.parse(readFileSync('test/frozen/lab-v1.json', 'utf8'));

function store(items) {
  const methods = {
    getItem: (key) => items[key] ?? null,
    setItem() {
      throw new DOMException('Full.', 'QuotaExceededError');
    },
  };
  vi.stubGlobal('localStorage', Object.assign(Object.create(methods), items));
}
afterEach(() => vi.unstubAllGlobals());

test('results of version 1 open, beside one that is damaged', () => {
  store({ 'tabwright.lab.v1.damaged': '{"kind":', ...FROZEN });
  const [round, comparison, ...rest] = loadExperiments();
  expect(rest).toEqual([]);
  expect([round, comparison].map(isFinished)).toEqual([true, true]);
  expect([round.answer, findingOf(round).better]).toEqual(['kept', true]);
  expect(comparison.trials.map(({ wastedCalls }) => wastedCalls)).toEqual([1, 0, 0, 1]);
  expect(loadSetup().tasks).toEqual(comparison.tasks);
  expect(saveExperiment(round), 'a full store is reported').toBe(false);
});

test('in the CSV, names stay text, numbers stay numbers, and an unknown cost is empty', () => {
  store(FROZEN);
  const { sides, trials } = loadExperiments()[1];
  const settings = { model: { kind: 'endpoint', endpoint: 'e', name: '007' } };
  const trial = { ...trials[0], steps: 6, tokens: 90, cost: undefined, ms: 1500, failures: ['@a "b",\nc'] };
  const [, row] = csvOf([{ name: '=cmd()', settings }, sides[1]], [trial]).split('\r\n');
  expect(row).toContain(`"A","'=cmd()","'007","${trial.task}",1,0,"done",6,90,0,"",1.5,`);
  expect(row).toContain(`"'@a ""b"",\nc"`);
});

test('in the CSV, a scripted model’s tokens are estimates, also in a stored record', () => {
  store(FROZEN);
  const { sides, trials } = loadExperiments()[1];
  const [head, row] = csvOf(sides, trials)
    .split('\r\n')
    .map((line) => line.split(','));
  expect([row[head.indexOf('"model"')], row[head.indexOf('"tokens_estimated"')]]).toEqual([
    '"scripted"',
    '1',
  ]);
});

test('the spread is the sample’s, and one unknown cost makes the whole unknown', () => {
  const spread = spreadOf(
    [2, 4, 9].map((steps) => ({ steps })),
    'steps',
  );
  expect(spread).toEqual({ mean: 5, deviation: Math.sqrt(13), least: 2, most: 9 });
  expect(spreadOf([{ steps: 1 }], 'steps').deviation).toBeUndefined();
  expect(spreadOf([{ cost: 1 }, {}], 'cost')).toBeUndefined();
});

test.each([
  [7, 0.397, 0.892],
  [10, 0.722, 1],
  [0, 0, 0.278],
])('%i passes in 10 have an interval from %f to %f', (passes, low, high) => {
  const rate = passRateOf(Array.from({ length: 10 }, (_, index) => ({ passed: index < passes })));
  expect(rate).toMatchObject({ low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) });
});

test('a run is compared only once the other side has done it too', () => {
  const trials = [0, 1, 1].map((side, index) => ({ side, task: 'csv', repeat: index >> 1 }));
  expect(paired(trials)).toEqual(trials.slice(0, 2));
});
