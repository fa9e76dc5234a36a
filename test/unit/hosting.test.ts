import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FairQueue } from '../../src/cli/room/fair-queue';
import { hideKey } from '../../src/cli/room/hide-key';
import { openRoom } from '../../src/cli/room/room';
import { upstreamAt } from '../../src/cli/room/upstream';
import { ISOLATION_HEADERS, serveFolder } from '../../src/cli/static-server';
import { createAgent, defineTool, openAiModel, z } from '../../src/library';
import { ISOLATION_HEADERS as FROM_SERVICE_WORKER } from '../../src/offline/headers';
import { parseSiteConfig } from '../../src/store/settings/site-config';
import { startEndpoint } from '../support/endpoint';

const KEY = 'the-instructors-key';
const TOKEN = 'token-of-the-room';

async function startRoom(script, key = KEY) {
  const endpoint = await startEndpoint(script, { key: KEY });
  const lent = { upstream: upstreamAt(endpoint.url, key), model: endpoint.model, slots: 1 };
  const { routes: intercept } = await openRoom({ token: TOKEN, lent });
  const server = await serveFolder({ root: 'public', port: 0, intercept });
  onTestFinished(() => Promise.all([server.close(), endpoint.close()]));
  const ask = (path, { token = TOKEN, method = 'POST', model = endpoint.model, body = {} } = {}) =>
    fetch(server.url + path, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body:
        method === 'POST'
          ? JSON.stringify({ model, stream: true, messages: [{ role: 'user', content: 'Hi' }], ...body })
          : undefined,
    });
  return { endpoint, url: server.url, ask };
}

test('thirty clients finish runs through the relay on a one-slot endpoint, and none sees the key', async () => {
  let active = 0;
  const { endpoint, url } = await startRoom(async ({ last }) => {
    if (++active > 1) return { status: 400, error: 'Only one slot.' };
    await new Promise(setImmediate);
    active--;
    return last.role === 'user'
      ? { calls: [{ name: 'double', arguments: { n: Number(last.text) } }] }
      : { text: last.text };
  });
  const double = defineTool({
    name: 'double',
    description: 'Doubles.',
    input: z.object({ n: z.number() }),
    effect: 'read',
    run: async ({ n }) => ({ text: String(n * 2) }),
  });

  const seats = Array.from({ length: 30 }, (_, seat) => seat);
  const runs = await Promise.all(
    seats.map(async (seat) => {
      const agent = createAgent({
        model: await openAiModel({ url: `${url}v1`, model: endpoint.model, key: TOKEN }),
        tools: [double],
      });
      return { ...(await agent.run(String(seat))), log: agent.log.entries };
    }),
  );
  expect(runs.map(({ answer }) => answer)).toEqual(seats.map((seat) => String(seat * 2)));
  expect(JSON.stringify([runs, await (await fetch(`${url}config.json`)).text()])).not.toContain(KEY);
  expect(JSON.stringify(endpoint.requests.map(({ headers }) => headers))).not.toContain(TOKEN);
});

test('the relay forwards nothing but chat, for its one model, from those with the token', async () => {
  const { endpoint, ask } = await startRoom(() => ({ text: 'Hello' }));
  const refused = await Promise.all([
    ask('v1/chat/completions', { token: '' }),
    ask('v1/chat/completions', { token: 'another-token-here' }),
    ask('v1/models', { method: 'GET', token: '' }),
    ask('v1/embeddings'),
    ask('v1/chat/completions', { model: 'costlier' }),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([401, 401, 401, 404, 404]);
  expect(endpoint.requests).toEqual([]);
  expect((await (await ask('v1/models', { method: 'GET' })).json()).data).toMatchObject([
    { id: endpoint.model },
  ]);
});

test('an error that quotes the key reaches the room without it', async () => {
  const { ask } = await startRoom(() => ({
    status: 429,
    error: `Slow down, ${KEY}.`,
    headers: { 'retry-after': '7', 'x-key': KEY },
  }));
  const response = await ask('v1/chat/completions');
  expect([response.status, response.headers.get('retry-after'), response.headers.get('x-key')]).toEqual([
    429,
    '7',
    null,
  ]);
  expect(await response.text()).toContain('Slow down, [hidden].');

  const wrongKey = await startRoom(() => ({}), 'a-wrong-key');
  expect(await (await wrongKey.ask('v1/chat/completions')).text()).toContain(
    "The room's own key was refused",
  );
});

test.each([
  `data: {"error":{"message":"Bad key ${KEY}"}}\n\n`,
  `event: error\ndata: {"message":"Bad key ${KEY.slice(0, 7)}*****${KEY.slice(-4)}"}\n\n`,
  `{\n"error": {\n"message": "Bad key ${KEY}"}}`,
])('so does %j inside a reply that began well, wherever it is split', async (error) => {
  const start = 'data: {"choices":[{"delta":{"content":"é ****bold"}}]}\n\n';
  const { ask } = await startRoom(() => ({ raw: start + error }));
  const relayed = await (await ask('v1/chat/completions')).text();
  expect(relayed).toContain('Bad key [hidden]"');
  expect(relayed).toContain(start);
  const pieces = [...Buffer.from(start + error)].map((byte) => Uint8Array.of(byte));
  expect(await text(hideKey(pieces, KEY))).toBe(relayed);
});

test('a key that is an ordinary word is left in replies', async () => {
  const reply = 'data: {"error":null,"content":"Run ollama serve"}\n\n';
  expect(await text(hideKey([Buffer.from(reply)], 'ollama'))).toBe(reply);
});

test.each(['chat', 'responses', 'messages'])(
  'the relay passes on all that a run sends over %s',
  async (api) => {
    const { endpoint, url } = await startRoom(({ step }) =>
      step === 0 ? { reasoning: 'Hm', text: 'Looking', calls: [{ name: 'look' }] } : { text: 'Done' },
    );
    const images = [{ bytes: Uint8Array.of(1), mediaType: 'image/png' }];
    const look = defineTool({
      name: 'look',
      description: 'Looks.',
      input: z.object({}),
      effect: 'read',
      run: async () => ({ text: 'A cat', images }),
    });
    const model = await openAiModel({ url: `${url}v1`, model: endpoint.model, key: TOKEN, api });
    const send = vi.spyOn(model, 'send');
    expect((await createAgent({ model, tools: [look] }).run('Look')).answer).toBe('Done');
    expect(endpoint.requests.map(({ body }) => body)).toEqual(send.mock.calls.map(([body]) => body));
  },
);

const user = (...content) => [{ role: 'user', content }];

test.each([
  ['chat/completions', { tools: [{ type: 'openrouter:web_search' }] }],
  ['chat/completions', { messages: user({ type: 'file', file: { file_id: 'file-1' } }) }],
  [
    'chat/completions',
    { messages: user({ type: 'image_url', image_url: { url: 'http://127.0.0.1/a.png' } }) },
  ],
  ['responses', { input: 'Hi', tools: [{ type: 'file_search', vector_store_ids: ['vs_1'] }] }],
  ['responses', { input: 'Hi', tool_choice: { type: 'web_search' } }],
  ['responses', { input: [{ type: 'item_reference', id: 'msg_1' }] }],
  ['responses', { input: [{ id: 'msg_1' }] }],
  ['responses', { input: user({ type: 'input_image', file_id: 'file-1' }) }],
  [
    'responses',
    {
      input: [
        { type: 'function_call_output', call_id: 'a', output: [{ type: 'input_file', file_id: 'file-1' }] },
      ],
    },
  ],
  ['messages', { tools: [{ type: 'code_execution_20250825', name: 'code_execution' }] }],
  [
    'messages',
    {
      messages: user({
        type: 'tool_result',
        tool_use_id: 'a',
        content: [{ type: 'image', source: { type: 'file', file_id: 'f' } }],
      }),
    },
  ],
])('the relay refuses %s with %j', async (route, body) => {
  const { endpoint, ask } = await startRoom(() => ({ text: 'Hello' }));
  expect((await ask(`v1/${route}`, { body })).status).toBe(400);
  expect(endpoint.seen).toEqual([]);
});

test('the relay drops the fields that reach stored things, hosted tools or other models', async () => {
  const { endpoint, ask } = await startRoom(() => ({ text: 'Hello' }));
  const names =
    'previous_response_id conversation prompt background container mcp_servers models plugins web_search_options n';
  const body = {
    ...Object.fromEntries(names.split(' ').map((name) => [name, 'theirs'])),
    input: [{ type: 'reasoning', id: 'theirs', summary: [] }],
    store: true,
  };
  for (const route of ['chat/completions', 'responses', 'messages']) await ask(`v1/${route}`, { body });
  expect(endpoint.seen.map(({ raw }) => /theirs|"store":true/.test(raw))).toEqual([false, false, false]);
});

test('clients take turns, and an abandoned request gives up its place', async () => {
  const queue = new FairQueue(1);
  const order = [];
  const gone = new AbortController();
  const ask = (name, signal = new AbortController().signal) =>
    queue.run(name[0], signal, async () => void order.push(name));
  const all = [ask('a1'), ask('a2'), ask('a3'), ask('a4'), ask('b1'), ask('c1', gone.signal), ask('b2')];
  gone.abort();
  await Promise.allSettled(all);
  expect(order).toEqual(['a1', 'a2', 'b1', 'a3', 'b2', 'a4']);
});

test('every way of hosting sends the same isolation headers', () => {
  expect(FROM_SERVICE_WORKER).toEqual(ISOLATION_HEADERS);
  const vercel = JSON.parse(readFileSync('vercel.json', 'utf8')).headers[0].headers;
  for (const [key, value] of Object.entries(ISOLATION_HEADERS)) {
    expect(readFileSync('public/_headers', 'utf8')).toContain(`${key}: ${value}\n`);
    expect(vercel).toContainEqual({ key, value });
  }
});

test('every way of hosting closes the pages that hold the project’s code, and no other', async () => {
  const server = await serveFolder({ root: 'public', port: 0 });
  onTestFinished(server.close);
  const allowed = async (path) => (await fetch(server.url + path)).headers.get('connection-allowlist');
  const { source, headers } = JSON.parse(readFileSync('vercel.json', 'utf8')).headers[1];
  expect(headers).toEqual([{ key: 'Connection-Allowlist', value: '()' }]);
  for (const page of ['preview.html', 'sandbox.html']) {
    expect(await allowed(page)).toBe('()');
    expect(readFileSync('public/_headers', 'utf8')).toContain(`/${page}\n  Connection-Allowlist: ()\n`);
    expect(`/${page}`).toMatch(new RegExp(`^${source}$`));
  }
  expect(await allowed('config.json')).toBeNull();
});

test('config.json opens as Windows saves it, and a slip in it is named', () => {
  expect(parseSiteConfig('\uFEFF{\r\n"course": " break-it "\r\n}')).toEqual({ course: 'break-it' });
  expect(() => parseSiteConfig('{"cuorse": "x"}')).toThrow(/takes endpoint, model.*cuorse/s);
  expect(() => parseSiteConfig('{"model": "x"}')).toThrow('go together');
  expect(() => parseSiteConfig('{"model": "x",}')).toThrow('not valid JSON');
});
