import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RETURNS, ToolOutlines } from '../../../src/workshop/run/shapes';
import { explainWrongShape } from '../../../src/workshop/run/wrong-shape';

const explain = (slot, value) => explainWrongShape(`\`${slot}\` has to return`, RETURNS[slot], value);
const MESSAGES = '`context` has to return a list of messages, as in `[{ role, text }]`';

test.each([
  ['context', [{ role: 'user', content: 'Hi' }], 'A message has `text`, not `content`.'],
  ['context', [{ type: 'user', id: 'a', time: 1, text: 'Hi' }], 'A message has `role`, not `type`.'],
  ['context', [{ role: 'user' }], 'A message needs `text` (a string), and yours is missing or undefined.'],
  ['context', [{ role: 'user', text: {} }], 'In a message, `text` has to be a string, not an object.'],
  [
    'context',
    [{ role: 'human', text: 'Hi' }],
    "In a message, `role` has to be 'system', 'user', 'assistant' or 'tool', not 'human'.",
  ],
  [
    'context',
    [{ role: 'assistant', text: '', calls: [{ id: 'a', tool: 'b', arguments: '{}' }] }],
    'An item of `calls` has `name`, not `tool`.',
  ],
  ['context', { role: 'user', text: 'Hi' }, `${MESSAGES}, not an object.`],
  ['context', undefined, `${MESSAGES}, not undefined.`],
  ['context', ['Hi'], `${MESSAGES}, but item 1 of the list is a string.`],
  ['prompt', [{ name: 'a', content: 'Hi' }], 'A section has `text`, not `content`.'],
  ['prompt', [{ name: 'a' }], 'A section needs `text` (a string), and yours is missing or undefined.'],
  ['attach', [{ name: 'a.js', text: '' }], 'An attachment has `path`, not `name`.'],
  ['policy', 'allow', '`policy` has to return a decision, as in `{ verdict, reason }`, not a string.'],
  ['policy', { decision: 'ask', why: 'Hm.' }, 'A decision has `verdict`, not `decision`.'],
  ['verify', { type: 'notice', message: 'Again.' }, 'A receipt or a notice has `text`, not `message`.'],
  [
    'measure',
    { dollars: null },
    'In an object of numbers, `dollars` has to be a number, not undefined, null or NaN.',
  ],
  ['admit', undefined, '`admit` has to return true or false, not undefined.'],
])('%s returning %j gets one plain sentence', (slot, value, sentence) => {
  expect(explain(slot, value)).toBe(sentence);
});

test('so does a tool that is declared wrongly', () => {
  const tool = { name: 'a', description: '', parameters: {}, effect: 'read', run: 'function' };
  const shape = { schema: ToolOutlines, whole: 'a list of tools', part: 'a tool' };
  const about = (changes) => explainWrongShape('', shape, [{ ...tool, ...changes }]);
  expect(about({ run: undefined, execute: 'function' })).toBe('A tool has `run`, not `execute`.');
  expect(about({ name: 'a b' })).toBe(
    "In a tool, `name` has to be made of letters, digits, _ and -, not 'a b'.",
  );
});

test.each([
  ['context', [{ role: 'assistant', text: 'Hi' }], [{ calls: [] }]],
  ['prompt', [{ text: 'Hi' }], [{ name: 'prompt' }]],
  ['policy', { verdict: 'ask' }, { reason: 'No reason was given.' }],
  ['verify', { type: 'notice', text: 'Again.' }, { source: 'verify' }],
  ['verify', { type: 'receipt', verified: true }, { reason: 'No reason was given.' }],
  ['stop', { type: 'notice', text: 'Stuck?' }, { source: 'loop' }],
  ['compact', { summary: 'So far.', firstKept: null }, { type: 'compaction' }],
  ['tools', 4.5, '4.5'],
])('%s returning %j gets the obvious default', (slot, value, filled) => {
  expect({ value: RETURNS[slot].schema.parse(value) }).toMatchObject({ value: filled });
});

test("whatever a piece returns, the sentence is short, and in none of the schema's own words", () => {
  const key = fc.constantFrom('role', 'type', 'text', 'calls', 'content', 'verdict', 'reason', 'constructor');
  const word = fc.constantFrom('user', 'assistant', 'notice', 'stop', 'receipt', 'x'.repeat(500), 1, null);
  const value = fc.anything({ key, values: [word], maxDepth: 3 });
  const property = fc.property(fc.constantFrom(...Object.keys(RETURNS)), value, (slot, returned) => {
    if (RETURNS[slot].schema.safeParse(returned).success) return;
    expect(explain(slot, returned)).toMatch(/^[A-Z`].{10,200}\.$/);
    expect(explain(slot, returned)).not.toMatch(/invalid|expected|received/i);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
