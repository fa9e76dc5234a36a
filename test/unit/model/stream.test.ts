import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DONE, event, replyTo } from './support';

const piece = (index, id, name, args) =>
  event({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
const end = (reason = 'stop') => event({}, reason) + DONE;
const written = (reply) =>
  reply.calls.map((call) => `${call.name} ${call.arguments}${call.cut ? ' cut' : ''}`);
const [A, B] = ['{"path":"a"}', '{"path":"b"}'];
const _ = undefined;

describe('two calls stay two calls, with ids of their own', () => {
  test.each(
    Object.entries({
      'all at index 0': [piece(0, 'x', 'read_file', A), piece(0, 'y', 'read_file', B)],
      'without an index': [
        piece(_, 'x', 'read_file', '{"path"'),
        piece(_, _, _, ':"a"}'),
        piece(_, 'y', 'read_file', B),
      ],
      'without ids': [piece(0, _, 'read_file', A), piece(1, _, 'read_file', B)],
      'without ids or indexes': [piece(_, _, 'read_file', A), piece(_, _, 'read_file', B)],
      'with one id for both': [piece(0, 'x', 'read_file', A), piece(1, 'x', 'read_file', B)],
      'with one id and one index': [piece(0, 'x', 'read_file', A), piece(0, 'x', 'read_file', B)],
      'with one index, and names before arguments': [
        piece(0, _, 'read_file', ''),
        piece(0, _, _, A),
        piece(0, _, 'read_file', ''),
        piece(0, _, _, B),
      ],
      interleaved: [
        piece(0, 'x', 'read_file', '{"path"'),
        piece(1, 'y', 'read_file', '{"path"'),
        piece(0, _, _, ':"a"}'),
        piece(1, _, _, ':"b"}'),
      ],
      'interleaved at one index': [
        piece(0, 'x', 'read_file', '{"path"'),
        piece(0, 'y', 'read_file', '{"path"'),
        piece(0, 'x', _, ':"a"}'),
        piece(0, 'y', _, ':"b"}'),
      ],
      'with arguments as objects': [
        piece(0, 'x', 'read_file', { path: 'a' }),
        piece(1, 'y', 'read_file', { path: 'b' }),
      ],
    }),
  )('%s', async (_, pieces) => {
    const reply = await replyTo([...pieces, end()]);
    expect(written(reply)).toEqual([`read_file ${A}`, `read_file ${B}`]);
    expect(new Set(reply.calls.map((call) => call.id).filter(Boolean)).size).toBe(2);
  });
});

describe('one call stays one call', () => {
  test.each(
    Object.entries({
      'with its id and name on every piece': [
        piece(0, 'x', 'read_file', '{"path"'),
        piece(0, 'x', 'read_file', ':"a"}'),
        piece(0, 'x', 'read_file', ''),
      ],
      'with a new id on every piece': [piece(0, 'x', 'read_file', '{"path"'), piece(0, 'y', _, ':"a"}')],
      'with a new index on every piece': [piece(0, 'x', 'read_file', '{"path"'), piece(1, _, _, ':"a"}')],
      'with its name in pieces': [piece(0, 'x', 'read_', ''), piece(0, _, 'file', A)],
      'with its name last': [piece(0, 'x', _, A), piece(0, _, 'read_file', '')],
      'after a placeholder': [
        piece(0, 'x', 'read_file', '{}'),
        piece(0, _, _, '{"path"'),
        piece(0, _, _, ':"a"}'),
      ],
      'resent as it grows': [
        piece(0, 'x', 'read_file', '{"pa'),
        piece(0, _, _, A),
        piece(0, 'x', 'read_file', A),
      ],
      'in the old function_call field': [event({ function_call: { name: 'read_file', arguments: A } })],
    }),
  )('%s', async (_, pieces) => {
    expect(written(await replyTo([...pieces, end()]))).toEqual([`read_file ${A}`]);
  });

  test('wherever its arguments are split', async () => {
    const cuts = fc.array(fc.nat(200), { maxLength: 30 });
    const content = fc.oneof(fc.json({ maxDepth: 2 }), fc.string());
    await fc.assert(
      fc.asyncProperty(content, cuts, async (content, cuts) => {
        const args = JSON.stringify({ content, more: [{}, { content: {} }] });
        const edges = [0, ...cuts.sort((a, b) => a - b), Infinity];
        const pieces = edges.slice(1).map((edge, index) => piece(0, _, _, args.slice(edges[index], edge)));
        const reply = await replyTo([piece(0, 'x', 'write_file', ''), ...pieces, end()]);
        expect(written(reply)).toEqual([`write_file ${args}`]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('the end of a stream', () => {
  const hello = event({ content: 'Hello' });

  test.each(
    Object.entries({
      'a finish reason without [DONE]': hello + event({}, 'stop'),
      '[DONE] without a finish reason': hello + DONE,
      'a last event without its line end': hello + event({}, 'stop').trim(),
      'events without blank lines or spaces': (hello + end())
        .replaceAll('\n\n', '\n')
        .replaceAll('data: ', 'data:'),
      'a BOM, comments and pings': `\ufeff${hello}: wait\n\nevent: ping\ndata: ping\n\nid: 4\n${end()}`,
      'an event over several lines': `data: {"choices":\ndata: [{"delta":{"content":"Hello"}}]}\n\n${end()}`,
      'a plain JSON reply': JSON.stringify({ choices: [{ message: { content: 'Hello' } }] }, null, 2),
    }),
  )('%s is an answer', async (_, stream) => {
    expect(await replyTo([stream])).toMatchObject({ text: 'Hello', finish: 'stop' });
  });

  test.each([
    ['no sign of the end', hello, 'cut'],
    ['nothing at all', '', 'cut'],
    ['only [DONE]', DONE, 'cut'],
    ['half a JSON reply', '{"choices":[{"message":{"content":"Hel', 'cut'],
    ['a damaged chunk', `${hello}data: {"choices":[{"del\n\n${end()}`, 'server'],
    ['the finish reason "error"', hello + end('error'), 'server'],
    ['a content filter', hello + end('content_filter'), 'bad-request'],
    ['an error with status 200', '{"error":{"message":"Overloaded"}}', 'server'],
    ['a web page', '<!doctype html><title>My router</title>', 'bad-request'],
  ])('%s is an error', async (_, stream, kind) => {
    await expect(replyTo([stream])).rejects.toMatchObject({ kind });
  });

  test('a plain JSON reply keeps its calls and usage', async () => {
    const call = { function: { name: 'run_tests', arguments: '{}' } };
    const usage = { prompt_tokens: 9, completion_tokens: 2 };
    const reply = await replyTo([
      JSON.stringify({ choices: [{ message: { tool_calls: [call, call] } }], usage }),
    ]);
    expect(written(reply)).toEqual(['run_tests {}', 'run_tests {}']);
    expect(reply.usage).toEqual({ input: 9, output: 2 });
  });

  test('a call at the token limit is cut, even if the server closed its JSON', async () => {
    expect(written(await replyTo([piece(0, 'x', 'read_file', A), end('length')]))).toEqual([
      `read_file ${A} cut`,
    ]);
  });

  test('an unfinished call is cut when the server gives no finish reason', async () => {
    expect(written(await replyTo([piece(0, 'x', 'read_file', '{"pa'), DONE]))).toEqual([
      'read_file {"pa cut',
    ]);
  });
});

test.each([
  { usage: { prompt_tokens: 9, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 7 } } },
  { usage: { prompt_tokens: 9, completion_tokens: 2, prompt_cache_hit_tokens: 7 } },
  { choices: [{ usage: { prompt_tokens: 9, completion_tokens: 2, num_cached_tokens: 7 } }] },
  { x_groq: { usage: { prompt_tokens: 9, completion_tokens: 2, cached_tokens: 7 } } },
  { timings: { prompt_n: 2, cache_n: 7, predicted_n: 2 } },
])('usage is found in %j', async (chunk) => {
  const zeros = 'data: {"usage":{"prompt_tokens":0,"completion_tokens":0}}\n\n';
  const reply = await replyTo([`data: ${JSON.stringify(chunk)}\n\n`, event({ content: 'Hi' }), zeros, end()]);
  expect(reply.usage).toEqual({ input: 9, output: 2, cached: 7 });
});

test.each([
  [{ completion_tokens: 12, total_tokens: 100 }, { output: 91 }],
  [
    { completion_tokens: 12, total_tokens: 100, completion_tokens_details: { reasoning_tokens: 79 } },
    { output: 12, extraReasoning: 79 },
  ],
  [
    { completion_tokens: 91, total_tokens: 100, completion_tokens_details: { reasoning_tokens: 79 } },
    { output: 91 },
  ],
  [
    { completion_tokens: 2, prompt_tokens_details: { cache_write_tokens: 7 } },
    { output: 2, cacheWrite: 7 },
  ],
])('every token of %j is counted once', async (counts, expected) => {
  const usage = `data: ${JSON.stringify({ usage: { prompt_tokens: 9, ...counts } })}\n\n`;
  expect((await replyTo([event({ content: 'Hi' }), usage, end()])).usage).toEqual({ input: 9, ...expected });
});

test.each([
  ['\n<think>Is 1 < 2?</think>\n\nYes', 'Is 1 < 2?', 'Yes'],
  ['[THINK]Hm[/THINK]Yes', 'Hm', 'Yes'],
  ['<think>\n\n</think>\n\nYes', undefined, 'Yes'],
  ['<think>Never closed <', 'Never closed <', ''],
  ['The template opened it.\n</think>\n\nYes', 'The template opened it.', 'Yes'],
  ['Models write <think>this</think>\nfirst', undefined, 'Models write <think>this</think>\nfirst'],
  ['```\n</think>\n```', undefined, '```\n</think>\n```'],
  ['<thing>', undefined, '<thing>'],
  ['<th', undefined, '<th'],
])('%j is sorted into reasoning and answer, whole or letter by letter', async (content, reasoning, text) => {
  for (const pieces of [[content], [...content]]) {
    const reply = await replyTo([...pieces.map((content) => event({ content })), end()]);
    expect([reply.reasoning, reply.text]).toEqual([reasoning, text]);
  }
});

describe('a runaway reply', () => {
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

  test('that repeats itself is cut off, and the loop is not kept', async () => {
    const loop = times(500, () => event({ content: 'Let me check again. ' }));
    expect(await replyTo([event({ content: 'Start: ' }), ...loop])).toMatchObject({
      finish: 'runaway',
      text: 'Start: Let me check again. Let me check again. […]',
    });
  });

  test('that reasons without end is cut off, sooner in a small window', async () => {
    const thoughts = times(1000, (index) => event({ reasoning: `Wait, what about case ${index}? ` }));
    const stream = [...thoughts, event({ content: 'Done' }), end()];
    expect(await replyTo(stream, { contextWindow: 4096 })).toMatchObject({ finish: 'runaway', text: '' });
    expect(await replyTo(stream, { contextWindow: 32_768 })).toMatchObject({ finish: 'stop', text: 'Done' });
  });

  test('that loops inside a call never runs it', async () => {
    const loop = times(3000, () => piece(0, _, _, 'import x from y;\\n'));
    const reply = await replyTo([piece(0, 'x', 'write_file', '{"content":"'), ...loop]);
    expect(reply).toMatchObject({ finish: 'runaway', calls: [{ cut: true }] });
  });

  test('that makes the same call for ever keeps one', async () => {
    const reply = await replyTo(times(100, (index) => piece(index, `c${index}`, 'read_file', A)));
    expect([reply.finish, ...written(reply)]).toEqual(['runaway', `read_file ${A}`]);
  });

  test('is not a long table, nor a file of equal lines', async () => {
    const rows = times(1000, (index) => event({ content: `| row ${index} | passed | passed | passed |\n` }));
    const zeros = times(1000, () => piece(0, _, _, '0,0,0,0,0,0,0,0\\n'));
    const reply = await replyTo([
      ...rows,
      piece(0, 'x', 'write_file', '{"content":"'),
      ...zeros,
      piece(0, _, _, '"}'),
      end(),
    ]);
    expect(reply.finish).toBe('stop');
    expect(JSON.parse(reply.calls[0].arguments).content).toHaveLength(16_000);
  });
});
