// What a model or its server may send, of the kinds that `npm run fuzz` found fault with.
import { expect, test } from 'vitest';
import { parseArguments } from '../../../src/model/reply/arguments';
import { recoverCalls } from '../../../src/model/reply/text-calls';
import { getJson } from '../../../src/model/server/survey';
import { ask, DONE, event, replyTo, serve, signal } from '../model/support';

const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
const numbered = (count: number, item) => Array.from({ length: count }, (_, index) => item(index));

test('arguments may nest 100 levels, and the model is told of more', () => {
  expect(parseArguments(`{"a":${nested(99)}}`, {}).ok).toBe(true);
  for (const depth of [100, 50_000]) {
    expect(parseArguments(`{"a":${nested(depth)}}`, {}).error).toContain('more than 100 levels');
  }
});

test('a written call that nests deeply is kept as written', () => {
  const args = `{"a":${nested(50_000)}}`;
  const { calls } = recoverCalls(`<tool_call>{"name":"bash","arguments":${args}}</tool_call>`, ['bash']);
  expect(calls).toEqual([{ name: 'bash', arguments: args }]);
});

test.each(['[TOOL_CALLS]{"a":', '```[', '{"name":"other","arguments":<tool_call>'])(
  'a megabyte of %s is read to its end, as text',
  (opener) => {
    const text = opener.repeat(1e6 / opener.length);
    expect(recoverCalls(text, ['bash'])).toEqual({ text, calls: [] });
  },
);

test('no more than 200 written calls are taken, in a row or in a list', () => {
  const calls = Array(20_000).fill('{"name":"bash"}');
  for (const text of [calls.join('\n'), `[${calls}]`])
    expect(recoverCalls(text, ['bash']).calls).toHaveLength(200);
});

test.each([
  ['a chunk that nests deeply', [`data: {"error":${nested(50_000)}}\n\n`, DONE], 'not valid JSON'],
  ['an event that never closes', ['data: {"a":1,\n'.repeat(3000)], 'not valid JSON'],
  ['a line that never ends', ['data: ', ...Array(9).fill('a'.repeat(1e6))], 'over 8,000,000 characters'],
])('a stream with %s fails with its cause', async (_, pieces, cause) => {
  await expect(replyTo(pieces)).rejects.toThrow(cause);
});

test.each([
  ['text', numbered(3, (n) => event({ content: `${n}`.repeat(1e6) }))],
  [
    'calls',
    numbered(300, (index) =>
      event({ tool_calls: [{ index, function: { name: 'bash', arguments: `{"n":${index}}` } }] }),
    ),
  ],
])('a reply with no end of %s is cut off as a runaway', async (_, events) => {
  const { finish, calls } = await replyTo([...events, DONE]);
  expect(finish).toBe('runaway');
  expect(calls.length).toBeLessThanOrEqual(201);
});

test('a huge refusal is known by its status alone', async () => {
  const { model } = await serve(() => ({ status: 401, error: 'word '.repeat(2 ** 19) }));
  await expect(ask(model)).rejects.toThrow(/none was sent \(HTTP 401\)\.$/);
});

test('a huge list of models is not read', async () => {
  const { server, endpoint } = await serve(() => ({}), {
    routes: { '/v1/huge': { data: 'a'.repeat(2 ** 25) } },
  });
  await expect(getJson(`${server.url}/huge`, { endpoint, signal })).rejects.toMatchObject({
    seen: { body: '' },
  });
});
