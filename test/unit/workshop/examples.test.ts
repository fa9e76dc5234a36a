import { expect, test } from 'vitest';
import { examplesOf } from '../../../src/workshop/run/examples';

const call = (slot, more) => ({ slot, name: slot, args: [], hostCalls: [], printed: '', ...more });
const entry = (type, more) => ({ id: 'a', parent: null, time: 1, type, ...more });

test('an example shows the fields and arguments that a lesson uses, and opens on the call that returns most', () => {
  const history = [
    entry('config', { settings: { mode: 'auto' } }),
    entry('user', { text: 'Hi', plan: false }),
  ];
  const args = [history, { limit: 9, fixed: 1 }];
  const returned = [{ role: 'user', text: 'Hi' }];
  const calls = [call('context', { args, returned }), call('context', { args, returned: [] })];
  const [example] = examplesOf(calls, 'function context(history) {}');
  expect(example.first).toBe(0);
  expect(example.calls[0]).toEqual({
    input: [
      {
        label: 'history',
        code: "[\n  { type: 'config', id: 'a' },\n  { type: 'user', id: 'a', text: 'Hi' },\n]",
      },
    ],
    output: [{ label: 'returns', code: "[ { role: 'user', text: 'Hi' } ]" }],
  });
});

test('the example of `clamp` opens on a text that was cut', () => {
  const clamp = (text, returned) => call('clamp', { args: [{ text }, 9], returned });
  expect(examplesOf([clamp('It fits.', 'It fits.'), clamp('It is too long.', 'It…ng.')], '')[0].first).toBe(
    1,
  );
});

test('a long log keeps one entry of each kind and its end, a long text both ends, and each says what is left out', () => {
  const notes = (count) => Array.from({ length: count }, () => entry('note', { text: 'n' }));
  const history = [...notes(20), entry('user', { text: `Start${'x'.repeat(991)}End.` }), ...notes(10)];
  const [{ code }] = examplesOf([call('verify', { args: [history] })], '')[0].calls[0].input;
  expect(code.match(/'note'|'user'|\d+ more( characters)?/g)).toEqual([
    "'note'",
    '19 more',
    "'user'",
    '900 more characters',
    '4 more',
    ...Array(6).fill("'note'"),
  ]);
  expect(code).toMatch(/'Startx+' .* 'x+End\.'/);
});

test('what the host gave is input, and what was stored, printed or thrown is output', () => {
  const hostCalls = [
    { method: 'load', args: [], result: [] },
    { method: 'append', args: [{ id: 'a' }] },
  ];
  const [{ calls }] = examplesOf(
    [call('tools', { args: [{}], hostCalls, printed: 'Hi\n', thrown: 'No.' })],
    '',
  );
  expect(calls[0].input.map(({ label }) => label)).toEqual(['input', 'await host.load()']);
  expect(calls[0].output.map(({ code }) => code)).toEqual([
    "await host.append({ id: 'a' })",
    'Hi',
    "new Error('No.')",
  ]);
});
