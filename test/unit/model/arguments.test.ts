import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { parseArguments } from '../../../src/model/reply/arguments';

const schema = z.toJSONSchema(
  z.object({
    path: z.string(),
    old_text: z.string().optional(),
    limit: z.int().optional(),
    all: z.boolean().optional(),
    note: z.string().nullable().optional(),
    steps: z.array(z.object({ size: z.number() })).optional(),
  }),
);

test.each([
  ['{"path": "a", "limit": "20"}', { path: 'a', limit: 20 }],
  ['{"path": "a", "all": "True"}', { path: 'a', all: true }],
  ['{"file_path": "a", "old_string": "x"}', { path: 'a', old_text: 'x' }],
  ['{"Path": "a", "oldText": "x"}', { path: 'a', old_text: 'x' }],
  ['{"path": "a, }", }', { path: 'a, }' }],
  ["{path: 'it\\'s \"a\"', all: False}", { path: 'it\'s "a"', all: false }],
  ['{"path": "two\nlines"}', { path: 'two\nlines' }],
  ['{"path": "a", "limit": null, "all": ""}', { path: 'a' }],
  ['{"path": 404}', { path: '404' }],
  ['"{\\"path\\": \\"a\\"}"', { path: 'a' }],
  ['{"arguments": {"path": "a"}}', { path: 'a' }],
  ['{"path": "a", "steps": "[{\\"size\\": \\"1.5\\"}]"}', { path: 'a', steps: [{ size: 1.5 }] }],
])('%s is mended, and says so', (text, value) => {
  const parsed = parseArguments(text, schema);
  expect(parsed.value).toEqual(value);
  expect(parsed.mended).not.toEqual([]);
});

test.each(['', ' ', 'null', '[]'])('%j means no arguments', (text) => {
  expect(parseArguments(text, schema)).toEqual({ ok: true, value: {}, mended: [] });
});

test.each([
  { path: '20', old_text: '', note: null },
  { path: 'a', file_path: 'b' },
  { path: null, limit: 'twenty' },
  { path: 1.1 },
])('%j is left for the schema to judge', (value) => {
  expect(parseArguments(JSON.stringify(value), schema)).toEqual({ ok: true, value, mended: [] });
});

test.each([
  ['{"path": "a', /end before/],
  ['{"path": "a" "limit": 1}', /position 13/],
  ['{"path": "C:\\dir\\new"}', /for a backslash/],
  ['{"path": "a"}{"path": "b"}', /not valid JSON/],
  ['"a.js"', /one JSON object, shaped like \{"path"/],
])('%s goes back with a precise error', (text, error) => {
  expect(parseArguments(text, schema)).toEqual({ ok: false, error: expect.stringMatching(error) });
});

test('a __proto__ argument is only data', () => {
  expect(parseArguments('{"__proto__": {"path": "a"}}', schema).value.path).toBeUndefined();
});

test('text survives mending, and cut-off JSON is never completed', () => {
  const tricky = fc.array(fc.oneof(fc.string(), fc.constantFrom(',}', "'", '\\', 'True', 'a:', '\n')));
  fc.assert(
    fc.property(tricky, fc.nat(), (parts, seed) => {
      const value = { path: 'a', old_text: parts.join('') };
      const json = JSON.stringify(value);
      expect(parseArguments(json.replace(/\}$/, ',}'), schema).value).toEqual(value);
      expect(parseArguments(json.slice(0, 1 + (seed % (json.length - 1))), schema).ok).toBe(false);
    }),
    { seed: 1, numRuns: 300 },
  );
});
