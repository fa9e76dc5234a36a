// Whole runs against stand-ins that are as strict as the providers' documents say.
import { describe, expect, test } from 'vitest';
import { curlOf } from '../../../src/components/inspector/curl';
import { partsOf } from '../../../src/components/inspector/parts';
import { allOf } from '../../../src/harness/log/tree';
import { costOf } from '../../../src/harness/trace/cost';
import { bodyOf, createAgent, defineTool, z } from '../../../src/library';
import { API_IDS, APIS } from '../../../common/model-apis';
import { apiOf, endpointFromUrl } from '../../../src/model/endpoint';
import { loadProtocol } from '../../../src/model/load-protocol';
import { inTurn } from '../../support/endpoint';
import { ask, replyTo, serve, signal, task, tools } from './support';

const PICTURE = 'data:image/png;base64,AQ==';
const tool = (name, output) =>
  defineTool({
    name,
    description: 'Looks.',
    input: z.object({ at: z.number().optional() }),
    effect: 'read',
    run: async (input) => output(input),
  });
const look = tool('look', () => ({
  text: 'A cat',
  images: [{ bytes: Uint8Array.of(1), mediaType: 'image/png' }],
}));
const read = tool('read', ({ at }) => ({
  text: `Part ${at}.\n${'let total = price * count;\n'.repeat(40)}`,
}));
const reading = (...places) => ({
  reasoning: 'Hm.',
  calls: places.map((at) => ({ name: 'read', arguments: { at } })),
});

async function agentOn(script, { agent: more = {}, ...options } = {}) {
  const { server, model } = await serve(script, options);
  const agent = createAgent({ model, tools: [look, read], ...more });
  return { server, model, agent, all: (type) => allOf(agent.log.history, type) };
}

/** Reads until it has read this many times, and summarizes when asked. */
function reader(count) {
  let done = 0;
  return ({ tools }) =>
    tools.length === 0 ? { text: 'It read.' } : done < count ? reading(done++) : { text: 'Done.' };
}

test.each([
  ['api.openai.com', 'responses'],
  ['api.anthropic.com/v1', 'messages'],
  ['openrouter.ai', 'chat'],
  ['https://api.openai.com/v1/chat/completions', 'chat'],
  ['localhost:8080/v1/messages/', 'messages'],
])('%s gets %s', (url, api) => expect(apiOf(endpointFromUrl(url, 'm'))).toBe(api));

describe.each(API_IDS)('over %s', (api) => {
  const settings = { api };

  test('a run with reasoning, two calls and a picture is accepted, and its log shows the exact requests', async () => {
    const first = {
      reasoning: 'Hm.',
      text: 'Looking.',
      calls: [{ name: 'look' }, { name: 'read', arguments: { at: 1 } }],
    };
    const { server, agent, all } = await agentOn(inTurn(first, { text: 'Done.' }), { settings });
    expect((await agent.run('Look')).answer).toBe('Done.');
    expect(server.rejected).toEqual([]);
    expect(server.requests[1].messages.flatMap(({ images }) => images ?? [])).toEqual([PICTURE]);

    const request = all('request').at(-1);
    const body = await bodyOf(request, agent.log.entries, agent.log.readBlob);
    expect(JSON.stringify(body)).toBe(server.requests[1].raw);
    expect(request.body.messages[0]).toHaveProperty('from');
    expect(curlOf(request.model, body)).toContain(`'${server.url}${APIS[api].route}'`);
    const names = partsOf(body, undefined, await loadProtocol(api)).map(({ name }) => name);
    expect(names.slice(0, 7)).toEqual([
      'prompt',
      'look',
      'read',
      'user',
      'assistant',
      'look result',
      'read result',
    ]);
  });

  test('a long run compacts and finishes', async () => {
    const { agent, all } = await agentOn(reader(14), { settings, contextWindow: 4096 });
    expect((await agent.run('Read')).answer).toBe('Done.');
    expect(all('compaction')).not.toEqual([]);
  });

  test('a plan is made', async () => {
    const script = ({ tools }) => ({ text: tools.length === 0 ? '{"steps": ["Look"]}' : 'Done.' });
    const user = { reviewPlan: async (steps) => steps, approve: async () => ({ answer: 'once' }) };
    const { server, agent, all } = await agentOn(script, { settings, agent: { user } });
    await agent.run({ text: 'Look', plan: true });
    expect(all('plan')[0].steps).toMatchObject([{ title: 'Look' }]);
    expect(server.rejected).toEqual([]);
    expect(server.requests[0].raw).not.toContain('cache_control');
  });

  test('the text protocol works', async () => {
    const script = inTurn(
      { text: '<tool_call>{"name": "read", "arguments": {"at": 1}}</tool_call>' },
      { text: 'Done.' },
    );
    const { server, agent } = await agentOn(script, { settings: { api, toolProtocol: 'text' } });
    expect((await agent.run('Read')).answer).toBe('Done.');
    expect(server.requests[1].last.text).toContain('<tool_response>\nPart 1.');
  });

  test.each(['cut', 'reset'])('a %s stream is sent again', async (fault) => {
    const { model } = await serve(inTurn({ text: 'Half', fault }, { text: 'Whole' }), { settings });
    expect((await ask(model)).text).toBe('Whole');
  });

  test('a call at the token limit is cut', async () => {
    const calls = [{ name: 'write_file', arguments: '{"path": "a' }];
    const { model } = await serve(() => ({ calls, finish: 'length' }), { settings });
    expect(await ask(model)).toMatchObject({ finish: 'length', calls: [{ cut: true }] });
  });

  test.each(API_IDS.filter((other) => other !== api))('a session goes on over %s', async (other) => {
    const script = ({ last }) => (last.role === 'user' ? reading(1, 2) : { reasoning: 'So.', text: 'Done.' });
    const [one, two] = [await serve(script, { settings }), await serve(script, { settings: { api: other } })];
    const models = [one.model, two.model, one.model];
    const agent = createAgent({ model: () => models.shift(), tools: [read] });
    for (const text of ['One', 'Two', 'Three']) expect((await agent.run(text)).answer).toBe('Done.');
    expect([...one.server.rejected, ...two.server.rejected]).toEqual([]);
    expect(one.server.requests.at(-1).messages.filter(({ role }) => role === 'tool')).toHaveLength(6);
  });
});

test.each([
  [
    'responses',
    {
      output: [
        { type: 'message', content: [{ type: 'output_text', text: 'Hi' }] },
        { type: 'function_call', call_id: 'a', name: 'run_tests', arguments: '{"a":1}' },
      ],
      status: 'completed',
    },
  ],
  [
    'messages',
    {
      type: 'message',
      content: [
        { type: 'text', text: 'Hi' },
        { type: 'tool_use', id: 'a', name: 'run_tests', input: { a: 1 } },
      ],
      stop_reason: 'tool_use',
    },
  ],
])('a plain JSON reply is read over %s', async (api, reply) => {
  expect(await replyTo([JSON.stringify(reply)], { api })).toMatchObject({
    text: 'Hi',
    calls: [{ id: 'a', arguments: '{"a":1}' }],
  });
});

describe('Messages', () => {
  const settings = { preset: 'anthropic', model: 'claude-opus-5-5' };
  const cachedShare = (replies) => {
    const sum = (name) => replies.reduce((total, { usage }) => total + usage[name], 0);
    return sum('cached') / sum('input');
  };

  test('over 20 steps, at least 85% of the input is read from the cache', async () => {
    const { agent, all } = await agentOn(reader(19), { settings });
    await agent.run('Read');
    expect(all('assistant')).toHaveLength(20);
    expect(cachedShare(all('assistant'))).toBeGreaterThan(0.85);
  });

  test('a step of many calls still finds the cache', async () => {
    const script = inTurn(reading(1, 2, 3, 4), reading(...Array(12).keys()), { text: 'Done.' });
    const { agent, all } = await agentOn(script, { settings });
    await agent.run('Read');
    const [, before, after] = all('assistant');
    expect(after.usage.cached).toBe(before.usage.input);
  });

  test('a write to the cache costs a quarter more than input', () => {
    const usage = { input: 4e6, cached: 1e6, cacheWrite: 2e6, output: 0 };
    expect(costOf({ name: 'm' }, usage, { m: { input: 4, cached: 0.2, output: 20 } })).toBe(4 + 0.2 + 10);
  });

  test('thinking that a compaction has voided is left out, and later thinking goes back', async () => {
    const { server, agent, all } = await agentOn(reader(24), {
      settings: { ...settings, contextWindow: 8192 },
    });
    expect((await agent.run('Read')).answer).toBe('Done.');
    expect(server.rejected).toEqual(
      all('compaction').map(() => expect.stringContaining('different conversation')),
    );
    expect(all('warning')[0].text).toContain('earlier reasoning is now left out');
    expect(server.requests.at(-1).messages.at(-2).reasoning).toBe('Hm.');
  });

  test('blocks go back in the order in which they came', async () => {
    const content = [
      { type: 'thinking', thinking: 'One', signature: 'a' },
      { type: 'text', text: 'First.' },
      { type: 'tool_use', id: 'x', name: 'run_tests', input: {} },
      { type: 'redacted_thinking', data: 'b' },
      { type: 'text', text: 'Second.' },
    ];
    const { model } = await serve(
      () => ({ raw: JSON.stringify({ type: 'message', content, stop_reason: 'tool_use' }) }),
      { settings },
    );
    const reply = await ask(model);
    expect(reply.text).toBe('First.\n\nSecond.');
    expect(
      model.prepare({ messages: [task, { role: 'assistant', ...reply }], tools }).messages[1].content,
    ).toEqual(content);
  });

  test.each([
    ['claude-opus-5-5', undefined, { thinking: { type: 'adaptive', display: 'summarized' } }],
    ['claude-sonnet-4-6', 'minimal', { output_config: { effort: 'low' } }],
    ['claude-haiku-4-5-20251001', 'low', { thinking: { type: 'enabled', budget_tokens: 4096 } }],
    ['claude-sonnet-4-20250514', 'max', { thinking: { type: 'enabled' } }],
    ['claude-opus-4-8', 'none', { thinking: { type: 'disabled' } }],
  ])('%s at effort %s is asked to think in its own way', async (name, reasoningEffort, expected) => {
    const { model, server } = await serve(() => ({ text: 'Hi' }), {
      settings: { ...settings, model: name, reasoningEffort, temperature: 0 },
    });
    await ask(model);
    expect(server.requests[0].body).toMatchObject(expected);
    expect(server.requests[0].headers).toMatchObject({
      'anthropic-version': '2026-10-21',
      'anthropic-dangerous-direct-browser-access': 'true',
    });
  });

  test('the model list tells the output limit and the kind of thinking', async () => {
    const data = [
      {
        id: settings.model,
        max_tokens: 8192,
        capabilities: { thinking: { types: { adaptive: { supported: false } } } },
      },
    ];
    const { model } = await serve(() => ({}), {
      settings: { ...settings, reasoningEffort: 'low' },
      routes: { '/v1/models': { data } },
    });
    expect(model.prepare({ messages: [task], tools })).toMatchObject({
      max_tokens: 8192,
      thinking: { type: 'enabled' },
    });
  });

  test('Ollama gets no header that its CORS rules lack', async () => {
    const { model, server } = await serve(() => ({ text: 'Hi' }), {
      settings: { preset: 'ollama', api: 'messages' },
    });
    await ask(model);
    expect(JSON.stringify(server.seen.map(({ headers }) => headers))).not.toMatch(/anthropic|x-api-key/);
  });

  test('an overload in mid-stream is retried, and a refusal is no answer', async () => {
    const raw =
      'event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}\n\n';
    const { model } = await serve(
      inTurn({ raw }, { text: 'Hi' }, { calls: [{ name: 'run_tests' }], finish: 'refusal' }),
      { settings },
    );
    expect((await ask(model)).text).toBe('Hi');
    await expect(ask(model)).rejects.toThrow('content filter');
  });
});

test.each([
  ['anthropic/claude-opus-5.5', { type: 'ephemeral' }],
  ['openai/gpt-5.5', undefined],
])('through OpenRouter, %s gets the cache control %j', async (name, expected) => {
  const { model } = await serve(() => ({}), { settings: { preset: 'openrouter', model: name } });
  expect(model.prepare({ messages: [task], tools }).cache_control).toEqual(expected);
});

describe('a refusal', () => {
  const NEEDS_RESPONSES =
    "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";

  async function outcome(accepts, refusal, options) {
    const { server, agent, all } = await agentOn(
      ({ body }) => (accepts(body) ? { text: 'Done.' } : refusal),
      options,
    );
    const { answer, stop } = await agent.run('Look');
    return {
      answer,
      stop,
      warnings: all('warning').map(({ text }) => text),
      sent: server.requests.at(-1),
      logged: all('request'),
    };
  }

  test.each([
    [400, NEEDS_RESPONSES],
    [404, 'This model is only supported in v1/responses and not in v1/chat/completions.'],
    [400, 'The model does not exist on this endpoint. Use the Responses API instead.'],
  ])('%i %j switches to Responses, visibly, with reasoning on', async (status, error) => {
    const { answer, warnings, sent, logged } = await outcome(
      (body) => body.input,
      { status, error },
      { settings: { reasoningEffort: 'high' } },
    );
    expect([answer, sent.body.reasoning.effort]).toEqual(['Done.', 'high']);
    expect(warnings).toEqual([expect.stringMatching(/^Switched to the Responses API/)]);
    expect(logged.map(({ model }) => model.api)).toEqual(['chat', 'responses']);
  });

  test('turns reasoning off only when no other API will do, and says so', async () => {
    const { answer, warnings } = await outcome(
      (body) => body.reasoning_effort === 'none',
      { status: 400, error: NEEDS_RESPONSES },
      { apis: ['chat'] },
    );
    expect([answer, warnings.at(-1)]).toEqual(['Done.', expect.stringMatching(/^Reasoning is now off/)]);
  });

  test('by a proxy without its preset’s API leads to Chat Completions, unless the user chose the API', async () => {
    expect((await outcome(() => true, {}, { apis: ['chat'], settings: { preset: 'openai' } })).answer).toBe(
      'Done.',
    );
    const { stop } = await outcome(() => true, {}, { apis: ['chat'], settings: { api: 'messages' } });
    expect(stop).toMatchObject({
      message: expect.stringContaining('has no Messages API'),
      fix: expect.stringContaining('--api'),
    });
  });

  test('by two APIs that name each other ends', async () => {
    const { stop } = await outcome(() => false, {
      status: 400,
      error: 'Use /v1/responses or /v1/chat/completions.',
    });
    expect(stop.reason).toBe('error');
  });

  test.each([
    [
      'responses',
      'Your organization must be verified to generate reasoning summaries.',
      (body) => !body.reasoning.summary,
      0,
    ],
    ['responses', 'Encrypted content is not supported with this model.', (body) => !body.include, 0],
    [
      'responses',
      "Unsupported parameter: 'reasoning.effort' is not supported with this model.",
      (body) => !body.reasoning?.effort,
      1,
    ],
    ['chat', 'Unrecognized request argument supplied: reasoning_effort', (body) => !body.reasoning_effort, 1],
    [
      'messages',
      '"thinking.type.disabled" is not supported for this model.',
      (body) => body.thinking.type === 'adaptive',
      1,
      'none',
    ],
    [
      'messages',
      'adaptive thinking is not supported on this model',
      (body) => body.thinking.type === 'enabled',
      0,
    ],
    [
      'messages',
      'max_tokens: 8192 > 4096, which is the maximum allowed number of output tokens',
      (body) => body.max_tokens === 4096,
      0,
    ],
    [
      'messages',
      'cache_control: Extra inputs are not permitted',
      (body) => !body.cache_control && body.messages[0].content[0].cache_control,
      0,
    ],
  ])('over %s of %j is met', async (api, error, accepts, notices, reasoningEffort = 'low') => {
    const { answer, warnings } = await outcome(
      accepts,
      { status: 400, error },
      { settings: { api, model: 'claude-next', reasoningEffort } },
    );
    expect([answer, warnings.length]).toEqual(['Done.', notices]);
  });

  test.each([
    "Invalid schema for function 'read': In context=('properties', 'at'), array schema missing items.",
    'tools.1.custom.input_schema: JSON schema is invalid.',
    "Invalid 'tools[1].function.parameters'",
    'GenerateContentRequest.tools[0].function_declarations[1].parameters.properties[at].items: missing field.',
  ])('%j drops that tool, with a notice', async (error) => {
    const { sent, warnings } = await outcome((body) => body.tools.length === 1, { status: 400, error });
    expect([sent.tools, warnings]).toEqual([
      ['look'],
      [expect.stringMatching(/^The tool read is now left out/)],
    ]);
  });

  test('of a reply’s schema, in whatever words, is met by asking without', async () => {
    const error = 'json_schema.strict: Field required';
    const { model } = await serve(({ body }) =>
      body.response_format ? { status: 400, error } : { text: '{}' },
    );
    const send = () =>
      model.send(model.prepare({ messages: [task], tools: [], replySchema: {} }), { signal });
    await expect(send()).rejects.toMatchObject({ adapted: true });
    expect((await send()).text).toBe('{}');
  });

  test('in unknown words, of the largest request so far, gets one compaction', async () => {
    const script = reader(8);
    const { agent, all } = await agentOn((sent) =>
      sent.step > 5 ? { status: 400, error: 'Ungültige Anfrage' } : script(sent),
    );
    expect((await agent.run('Read')).answer).toBe('Done.');
    expect(all('compaction')[0].trigger).toBe('overflow');
  });

  test('in unknown words is shown as it came when a compaction does not help', async () => {
    let count = 0;
    const { agent, all } = await agentOn(() =>
      ++count > 3 ? { status: 400, error: `Refusal ${count}` } : reading(count),
    );
    expect((await agent.run('Read')).stop.message).toContain('Refusal 4');
    expect(all('compaction')).toEqual([]);
  });

  test.each([
    [400, { error: { message: 'Failed to call a function.', code: 'tool_use_failed' } }],
    [500, 'error parsing tool call: raw=\'{"path": a}\''],
    [500, 'Failed to parse tool call arguments as JSON'],
  ])('%i %j, twice running, is told to the model', async (status, error) => {
    const { server, agent } = await agentOn(({ last }) =>
      last.text === 'Look' ? { status, error } : { text: 'Done.' },
    );
    expect((await agent.run('Look')).answer).toBe('Done.');
    expect(server.requests.map(({ last }) => last.text)).toEqual([
      'Look',
      'Look',
      expect.stringMatching(/could not be read.*server said: \w/),
    ]);
  });
});

test('a model that keeps writing unreadable calls is stopped, and its text is no answer', async () => {
  const { agent } = await agentOn(() => ({ text: '<|call|>look<|done|>' }));
  expect(await agent.run('Look')).toEqual({
    stop: expect.objectContaining({ reason: 'error', message: expect.stringContaining('cannot be read') }),
  });
});
