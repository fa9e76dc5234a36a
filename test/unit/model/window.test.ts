import { expect, test } from 'vitest';
import { estimateRequest } from '../../../src/model/body-tokens';
import { ask, serve, task } from './support';

const hello = () => ({ text: 'Hello' });
const ollama = (window) => ({
  '/api/ps': { models: [{ name: 'test-model:latest', context_length: window }] },
});
const lmstudio = {
  models: [{ key: 'test-model', loaded_instances: [{ id: 'test-model', config: { context_length: 6000 } }] }],
};

test.each([
  ['llamacpp', { '/props': { default_generation_settings: { n_ctx: 6000 } } }],
  ['ollama', ollama(6000)],
  ['lmstudio', { '/api/v1/models': lmstudio }],
  [
    'vllm',
    {
      '/v1/models': {
        data: [
          { id: 'other', owned_by: 'vllm' },
          { id: 'test-model', max_model_len: 6000 },
        ],
      },
    },
  ],
  ...['context_length', 'context_window', 'max_context_length'].map((field) => [
    'custom',
    { '/v1/models': { data: [{ id: 'test-model', [field]: 6000 }] } },
  ]),
])('the window of %s is read, with GET requests only', async (provider, routes) => {
  const { model, server } = await serve(hello, { routes });
  expect(model.info).toMatchObject({ provider, contextWindow: 6000, local: true });
  expect(new Set(server.seen.map((request) => request.method))).toEqual(new Set(['GET']));
});

test("the user's own window wins", async () => {
  const { model } = await serve(hello, { routes: ollama(6000), settings: { contextWindow: 3000 } });
  await ask(model);
  expect(model.info.contextWindow).toBe(3000);
});

test('a server that never describes itself can still chat', async () => {
  const never = () => new Promise(() => {});
  const { model } = await serve(hello, { routes: { '/v1/models': never, '/props': never } });
  expect((await ask(model)).text).toBe('Hello');
});

test("Ollama's window is corrected once the model has loaded", async () => {
  const models = [];
  const load = () => (models.push({ name: 'test-model', context_length: 32_768 }), hello());
  const { model } = await serve(load, { routes: { '/api/ps': { models } } });
  expect(model.info.contextWindow).toBe(4096);
  await ask(model);
  expect(model.info.contextWindow).toBe(32_768);
});

test('a server that was restarted with a larger window is followed, and an unchanged one keeps its cache', async () => {
  const props = { default_generation_settings: { n_ctx: 2048 } };
  const { model } = await serve(hello, { routes: { '/props': props } });
  const wire = () => model.prepare({ messages: [task], tools: [] }).messages[0];
  const before = wire();
  await model.refresh();
  expect(wire()).toBe(before);
  props.default_generation_settings.n_ctx = 16_384;
  await model.refresh();
  expect(model.info.contextWindow).toBe(16_384);
});

test('llama.cpp gets the text protocol when its template would drop the tools', async () => {
  const props = { default_generation_settings: {}, chat_template_caps: { supports_tool_calls: false } };
  const { model, server } = await serve(hello, { routes: { '/props': props } });
  await ask(model);
  expect(server.requests[0].messages[0].text).toContain('read_file');
});

/** Grows a conversation until the client objects. Gives that step, and the first at which a window of 4096 was full. */
async function grow(count, options, tokensPerStep = 300) {
  let fullAt;
  const { model } = await serve(({ body, step }) => {
    const read = count(body);
    if (estimateRequest(body) > 4096 * 0.99) fullAt ??= step;
    return { text: 'ok', usage: { prompt_tokens: read, completion_tokens: 1 } };
  }, options);
  const messages = [task];
  for (let step = 0; step < 30; step++) {
    const reply = await ask(model, messages).catch((error) => error);
    if (reply instanceof Error) return { error: reply, step, fullAt, window: model.info.contextWindow };
    messages.push(
      { role: 'assistant', ...reply },
      { role: 'user', text: 'sum += price(item); '.repeat(tokensPerStep / 5) },
    );
  }
  return {};
}

function dropOldest(body) {
  const messages = [...body.messages];
  while (estimateRequest({ ...body, messages }) > 4096) messages.shift();
  return estimateRequest({ ...body, messages });
}

test.each([170, 300, 700, 1500])(
  'Ollama dropping its oldest messages is noticed at once, in steps of %i',
  async (size) => {
    const { error, step, fullAt } = await grow(dropOldest, { routes: ollama(4096) }, size);
    expect(error).toMatchObject({
      kind: 'overflow',
      fix: expect.stringContaining('OLLAMA_CONTEXT_LENGTH=16384'),
    });
    expect(step).toBe(fullAt);
  },
);

test('an unknown server that caps its prompt is noticed when its count stops growing', async () => {
  const { error, step, fullAt, window } = await grow((body) => Math.min(estimateRequest(body), 4096), {});
  expect([error.kind, step, window]).toEqual(['overflow', fullAt + 1, 4096]);
});

test.each([
  ['honest counts', estimateRequest],
  ['a fixed placeholder', () => 10],
  ['a large fixed placeholder', () => 1500],
])('truncation is not read into %s', async (_, count) => {
  expect(await grow(count, {})).toEqual({});
});
