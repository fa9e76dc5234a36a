import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectModel } from '../../../src/model/connect';
import { endpointFromUrl } from '../../../src/model/endpoint';
import { inTurn, startEndpoint } from '../../support/endpoint';
import { ask, HASTY, serve, signal, task } from './support';

const KEY = 'sk-test-4f9aB2cD7eF0gH3iJ6kL';
const failure = (promise) =>
  promise.then(
    () => expect.unreachable('it should have failed'),
    (error) => error,
  );

/** Without tools, so that no refusal can be met by changing the request. */
async function refuse(status, error, options) {
  const { model, server } = await serve(() => ({ status, error }), options);
  const thrown = await failure(model.send(model.prepare({ messages: [task], tools: [] }), { signal }));
  return { thrown, attempts: server.requests.length, window: model.info.contextWindow };
}

test.each([
  ['Ollama', 400, 'the prompt is longer than the context length', 32_768],
  [
    'LM Studio',
    400,
    { error: 'The number of tokens to keep from the initial prompt is greater than the context length' },
    32_768,
  ],
  [
    'llama.cpp',
    400,
    {
      error: {
        message: 'the request exceeds the available context size',
        type: 'exceed_context_size_error',
        n_prompt_tokens: 5000,
        n_ctx: 4096,
      },
    },
    4096,
  ],
  [
    'llama.cpp, as a 500',
    500,
    {
      error: { code: 500, message: 'request (9000 tokens) exceeds the available context size (8192 tokens)' },
    },
    8192,
  ],
  [
    'vLLM',
    400,
    {
      object: 'error',
      message: "This model's maximum context length is 16384 tokens. However, you requested 20000",
    },
    16_384,
  ],
  ['OpenAI', 400, 'Your input exceeds the context window of this model.', 32_768],
  ['OpenAI, by code', 400, { error: { message: 'Too long.', code: 'context_length_exceeded' } }, 32_768],
  ['OpenRouter', 400, "This endpoint's maximum context length is 131072 tokens.", 131_072],
  ['Groq', 400, 'Please reduce the length of the messages or completion.', 32_768],
  [
    'Groq, by the minute',
    413,
    'Request too large for model on tokens per minute (TPM): Limit 6000, Requested 9000',
    6000,
  ],
  [
    'Mistral',
    400,
    {
      object: 'error',
      message: 'Prompt contains 40000 tokens, too large for model with 32000 maximum context length',
    },
    32_000,
  ],
  [
    'Gemini',
    400,
    [
      {
        error: {
          code: 400,
          message: 'The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).',
        },
      },
    ],
    1_048_575,
  ],
  [
    'OpenAI, by the minute',
    429,
    'Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 30000, Requested 37313. The input or output tokens must be reduced.',
    30_000,
  ],
  ['a proxy, by the minute', 429, 'Rate limit exceeded: Limit 12,000, Used 0, Requested 12,400', 12_000],
  ['Alibaba', 400, 'InternalError.Algo.InvalidParameter: Range of input length should be [1, 5000]', 5000],
  ['Bedrock', 400, 'Input is too long for requested model.', 32_768],
  ['Anthropic', 400, 'prompt is too long: 213462 tokens > 200000 maximum', 200_000],
])('an overflow at %s is not retried, and teaches the window', async (_, status, error, window) => {
  expect(await refuse(status, error)).toMatchObject({ thrown: { kind: 'overflow' }, attempts: 1, window });
});

test.each([
  [401, 'Incorrect API key provided', 'auth', 1],
  [400, [{ error: { message: 'API key not valid. Please pass a valid API key.' } }], 'auth', 1],
  [403, 'Forbidden', 'auth', 1],
  [402, 'Insufficient Balance', 'quota', 1],
  [429, { error: { message: 'You exceeded your current quota', code: 'insufficient_quota' } }, 'quota', 1],
  [429, 'You exceeded your current quota. Please retry in 0.001s.', 'rate-limit', 5],
  [429, 'Rate limit reached for tokens per min. Reduce the prompt, or the context length.', 'rate-limit', 5],
  [
    429,
    'Rate limit reached on tokens per min (TPM): Limit 30000, Used 20000, Requested 15000.',
    'rate-limit',
    5,
  ],
  [429, 'Rate limit reached. Please try again in 7m12.5s.', 'rate-limit', 1],
  [404, "model 'nope' not found", 'unknown-model', 1],
  [404, 'The model `nope` does not exist or you do not have access to it.', 'unknown-model', 1],
  [400, 'nope is not a valid model ID', 'unknown-model', 1],
  [404, 'Not found', 'bad-request', 1],
  [400, 'gemma3 does not support tools', 'no-tools', 1],
  [500, 'tools param requires --jinja flag', 'no-tools', 1],
  [400, 'Function tools with reasoning_effort are not supported', 'bad-request', 1],
  [400, 'reasoning_content must be passed back to the API', 'bad-request', 1],
  [400, "property 'reasoning_content' is unsupported", 'bad-request', 1],
  [400, { object: 'error', message: "Unexpected role 'user' after role 'tool'" }, 'bad-request', 1],
  [422, { detail: [{ msg: 'Field required' }] }, 'bad-request', 1],
  [400, { error: { message: 'Failed to call a function.', code: 'tool_use_failed' } }, 'bad-call', 2],
  [500, 'model requires more system memory (9 GiB) than is available', 'server', 1],
  [500, 'Internal error', 'server', 3],
  [529, 'Overloaded', 'server', 3],
  [408, 'Timeout', 'server', 3],
])('%i %j is %s, after %i attempts', async (status, error, kind, attempts) => {
  const outcome = await refuse(status, error);
  expect(outcome).toMatchObject({
    thrown: { kind, adapted: false, fix: expect.stringMatching(/\w/) },
    attempts,
  });
  const words =
    typeof error === 'string' ? error : /"(?:message|msg)":"([^"]*)/.exec(JSON.stringify(error))[1];
  expect(outcome.thrown.message).toContain(words);
});

describe('retries', () => {
  test('outlast a model that is loading', async () => {
    const loading = Array(20).fill({ status: 503, error: 'Loading model' });
    const { model } = await serve(inTurn(...loading, { text: 'Ready' }));
    expect((await ask(model)).text).toBe('Ready');
  });

  test.each(['cut', 'reset'])(
    'after a %s stream void what it said, and send the same bytes',
    async (fault) => {
      const { model, server } = await serve(inTurn({ text: 'Half', fault }, { text: 'Whole' }));
      const events = [];
      expect((await ask(model, [task], { onEvent: (event) => events.push(event) })).text).toBe('Whole');
      const after = events.slice(events.findIndex((event) => event.type === 'retry') + 1);
      expect(after.map((event) => event.text).join('')).toBe('Whole');
      expect(server.requests[1].raw).toBe(server.requests[0].raw);
    },
  );

  test.each([['30'], [new Date(Date.now() + 55_000).toUTCString()]])(
    'count down to Retry-After: %s, and Stop ends the wait',
    async (after) => {
      const { model, server } = await serve(() => ({ status: 429, headers: { 'Retry-After': after } }));
      const stop = new AbortController();
      const earliest = after === '30' ? Date.now() + 30_000 : Date.parse(after) - 1;
      const thrown = await failure(
        ask(model, [task], { signal: stop.signal, onEvent: (event) => stop.abort(event) }),
      );
      expect(thrown).toMatchObject({ type: 'retry', attempt: 1 });
      expect(thrown.at).toBeGreaterThanOrEqual(earliest);
      expect(server.requests).toHaveLength(1);
    },
  );

  test('are not made when the server asks for an hour', async () => {
    const { model } = await serve(() => ({ status: 429, headers: { 'Retry-After': '3600' } }));
    expect((await failure(ask(model))).message).toContain('3600 s');
  });
});

test('a server that is down connects, and then says how to start it', async () => {
  const { server, model } = await serve(() => ({}), { settings: { preset: 'ollama' } });
  await server.close();
  expect(await failure(ask(model))).toMatchObject({
    kind: 'unreachable',
    fix: expect.stringContaining(`:${server.port} ollama serve`),
  });
});

test.each([
  ['in mid-stream', () => ({ text: 'Hm', fault: 'stall' }), { betweenBytes: 20 }],
  ['from the start', () => new Promise(() => {}), { beforeFirstByte: 20 }],
])('silence %s ends the request', async (_, script, timers) => {
  const { model } = await serve(script, { patience: { ...HASTY, ...timers } });
  expect(await failure(ask(model))).toMatchObject({ kind: 'stalled' });
});

test('Stop closes the connection, so that the server stops working', async () => {
  const { model, server } = await serve(() => ({ text: 'Hm', fault: 'stall' }));
  const stop = new AbortController();
  expect(
    await failure(ask(model, [task], { signal: stop.signal, onEvent: () => stop.abort('stopped') })),
  ).toBe('stopped');
  await server.requests[0].closed;
});

describe('the key', () => {
  test('goes in Authorization, with no header of the openai package', async () => {
    const { model, server } = await serve(() => ({ text: 'Hi' }), { key: ` Bearer ${KEY}\n` });
    await ask(model);
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(Object.keys(server.requests[0].headers).filter((name) => /^(x-|openai)/.test(name))).toEqual([]);
  });

  test('is optional', async () => {
    const { model, server } = await serve(() => ({ text: 'Hi' }));
    await ask(model);
    expect(server.seen.filter((request) => request.headers.authorization)).toEqual([]);
  });

  test.each([401, 400, 500])('is in no message when a %i echoes it', async (status) => {
    const error = `${'x'.repeat(560)} ${KEY.slice(0, 9)}****${KEY.slice(-4)} ${KEY}`;
    const { model } = await serve(() => ({ status, error }), { key: KEY });
    const events = [];
    const { message, fix, stack } = await failure(
      ask(model, [task], { onEvent: (event) => events.push(event) }),
    );
    expect(JSON.stringify([message, fix, stack, events, model.info])).not.toMatch(/sk-test|J6kL/);
  });

  test('is called wrong only if one was sent', async () => {
    const said = async (options) =>
      (await failure(ask((await serve(() => ({ status: 401 }), options)).model))).message;
    expect(await said({})).toContain('needs an API key, and none was sent');
    expect(await said({ settings: { extraHeaders: { 'api-key': '{key}' } } })).toContain('none was sent');
    expect(await said({ key: KEY })).toContain('did not accept the API key');
  });

  test('follows no redirect to another origin, in any header', async () => {
    const elsewhere = await startEndpoint(() => ({ text: 'Hi' }));
    const script = () => ({ status: 307, headers: { Location: `${elsewhere.url}/chat/completions` } });
    for (const extraHeaders of [{}, { 'api-key': '{key}' }]) {
      const { model, server } = await serve(script, { key: KEY, settings: { extraHeaders } });
      await ask(model).catch(() => {});
      expect(server.requests[0].headers['api-key' in extraHeaders ? 'api-key' : 'authorization']).toContain(
        KEY,
      );
    }
    await elsewhere.close();
    expect(JSON.stringify(elsewhere.seen)).not.toContain(KEY);
  });

  test('that a provider needs is asked for before any request is made', async () => {
    const fetch = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new TypeError('No request may leave'));
    onTestFinished(() => fetch.mockRestore());
    const model = await connectModel(endpointFromUrl('api.openai.com', 'm'), undefined, HASTY);
    expect(await failure(ask(model))).toMatchObject({
      kind: 'auth',
      message: 'This tab has no API key for OpenAI.',
    });
    expect(fetch.mock.calls.filter(([url]) => String(url).startsWith('http'))).toEqual([]);
  });

  test('that was copied in its shortened form is named as the fault', async () => {
    const { model } = await serve(() => ({ text: 'Hi' }), { key: 'sk-ab…yz' });
    expect(await failure(ask(model))).toMatchObject({ kind: 'auth', fix: 'Copy the whole key again.' });
  });
});
