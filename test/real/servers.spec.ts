import { createServer } from 'node:http';
import { createReadStream, statSync } from 'node:fs';
import { once } from 'node:events';
import { connect as dial, createServer as createRelay } from 'node:net';
import { pipeline } from 'node:stream';
import { API_IDS } from '../../common/model-apis';
import { apiOf, endpointFromUrl } from '../../src/model/endpoint';
import { expect, test } from '../support/browser';
import { GGUF, MODEL, startLlama, startOllama } from './servers';

const WINDOW = 1024;
const user = (text) => ({ role: 'user', text });
const ask = (page, endpoint, request, stopAfter?) =>
  page.evaluate((given) => worker.ask(...given), [{ ...endpoint, temperature: 0 }, request, stopAfter]);
const report = (what, value) => console.log(`    ${what}: ${JSON.stringify(value)}`);

const city = {
  type: 'object',
  properties: { city: { enum: ['Rome', 'Paris', 'Oslo'] } },
  required: ['city'],
};
const tools = [{ name: 'temperature', description: 'The temperature in a city now.', parameters: city }];
const callSchema = {
  type: 'object',
  properties: { name: { enum: ['temperature'] }, arguments: city },
  required: ['name', 'arguments'],
};

const EXAMPLE = [
  user('What is the temperature in Rome?'),
  {
    role: 'assistant',
    text: '',
    calls: [{ id: 'first', name: 'temperature', arguments: '{"city": "Rome"}' }],
  },
  { role: 'tool', callId: 'first', name: 'temperature', text: '21 degrees' },
  { role: 'assistant', text: 'It is 21 degrees in Rome.', calls: [] },
];

async function expectStreamedReply(page, endpoint) {
  const { reply, events, info, error } = await ask(page, endpoint, {
    messages: [user('What is the capital of France?')],
    maxOutputTokens: 16,
  });
  expect(error).toBeUndefined();
  report('reply', reply.text);
  const pieces = events.filter(({ type }) => type === 'text').map(({ text }) => text);
  expect(pieces.length).toBeGreaterThan(3);
  expect(pieces.join('')).toBe(reply.text);
  expect(reply.text).toContain('Paris');
  expect(reply.usage.input).toBeGreaterThan(5);
  expect(info.contextWindow).toBe(WINDOW);
}

async function expectStop(page, endpoint) {
  const { error, events } = await ask(page, endpoint, { messages: [user('Tell a very long story.')] }, 3);
  expect(error.message).toBe('Stopped');
  expect(events.filter(({ type }) => type === 'text')).toHaveLength(3);
  await expectStreamedReply(page, endpoint);
}

/** Each message fits and the whole does not, which is when Ollama drops the task without a word. */
async function expectOverflow(page, endpoint) {
  const filler = [
    user('let total = price * count;\n'.repeat(60)),
    { role: 'assistant', text: 'Noted.', calls: [] },
  ];
  const messages = [
    user('Remember the word "kiwi".'),
    filler[1],
    ...filler,
    ...filler,
    ...filler,
    user('Which word?'),
  ];
  const { error } = await ask(page, endpoint, { messages, maxOutputTokens: 4 });
  expect(error?.kind).toBe('overflow');
  report('overflow', error.message);
}

/** The schema guarantees the call's shape. The city, and the use of the result, are the model's own. */
async function expectToolRound(page, endpoint, protocol, constraint = { replySchema: callSchema }) {
  const messages = [...EXAMPLE, user('What is the temperature in Paris?')];
  const { extraBody = {}, replySchema } = constraint;
  const first = await ask(
    page,
    { ...endpoint, extraBody },
    { messages, tools, replySchema, maxOutputTokens: 80 },
  );
  report('call', first.reply ?? first.error);
  expect(first.body.tools ? 'native' : 'text').toBe(protocol);
  const [call] = first.reply.calls;
  expect(call).toEqual({ id: expect.any(String), name: 'temperature', arguments: expect.any(String) });
  expect(city.properties.city.enum).toContain(JSON.parse(call.arguments).city);

  const result = { role: 'tool', callId: call.id, name: call.name, text: '37 degrees' };
  messages.push({ role: 'assistant', ...first.reply }, result);
  const second = await ask(page, endpoint, { messages, tools, maxOutputTokens: 30 });
  report('after the result', second.reply ?? second.error);
  expect(second.reply.text).toContain('37');
  expect(second.info.api).toBe(apiOf(endpoint));
}

async function connect(page, url) {
  await page.getByLabel('Address').fill(url);
  await page.getByRole('button', { name: 'Connect', exact: true }).click();
  return page.getByRole('status', { name: 'Connection check' });
}

test.beforeEach(({ page, pagesUrl }) => page.goto(`${pagesUrl}model.html`));

for (const [name, start, fix] of [
  ['llama-server', () => startLlama(WINDOW), '-c 16384'],
  ['Ollama', () => startOllama({ OLLAMA_CONTEXT_LENGTH: String(WINDOW) }), 'OLLAMA_CONTEXT_LENGTH=16384'],
]) {
  test.describe(name, () => {
    let server, endpoint;
    test.beforeAll(async () => {
      server = await start();
      endpoint = endpointFromUrl(server.url, MODEL);
    });
    test.afterAll(() => server.stop());

    for (const api of API_IDS) {
      test(`streams a reply over ${api}`, ({ page }) => expectStreamedReply(page, { ...endpoint, api }));
    }
    test('stops, and answers again', ({ page }) => expectStop(page, endpoint));
    test('overflows', ({ page }) => expectOverflow(page, endpoint));
    test('makes a call by the text protocol', ({ page }) => expectToolRound(page, endpoint, 'text'));
    test('is recognised by the connection check', async ({ page }) => {
      await page.getByLabel('Model', { exact: true }).fill(MODEL);
      const check = await connect(page, server.url);
      await expect(check).toContainText(fix);
      await expect(check).toContainText('text protocol');
      report('check', await check.innerText());
    });
  });
}

// The model's own chat template has no tools, so these two give it one that has.
for (const api of API_IDS) {
  test(`llama-server makes a native call over ${api}, and uses its result`, async ({ page }) => {
    const server = await startLlama(WINDOW, '--chat-template-file', 'test/real/tools.jinja');
    const endpoint = endpointFromUrl(server.url, MODEL, api);
    const constraint = { extraBody: { tool_choice: api === 'messages' ? { type: 'any' } : 'required' } };
    await expectToolRound(page, endpoint, 'native', constraint).finally(server.stop);
  });
}

test('Ollama makes a native call', async ({ page }) => {
  const server = await startOllama();
  await expectToolRound(page, endpointFromUrl(server.url, `${MODEL}-tools`), 'native').finally(server.stop);
});

test('Ollama refuses another origin, and the fix that is shown cures it', async ({ page, pagesUrl }) => {
  // Ollama lets localhost and 127.0.0.1 in by default, so the page comes from the IPv6 loopback.
  const relay = createRelay((socket) =>
    pipeline(socket, dial(new URL(pagesUrl).port, '127.0.0.1'), socket, () => {}),
  );
  await once(relay.listen(0, '::1'), 'listening');
  const origin = `http://[::1]:${relay.address().port}`;
  await page.goto(`${origin}/model.html`);
  let server = await startOllama();
  try {
    const check = await connect(page, server.url);
    await expect(check).toContainText('is running, but');
    const [, origins] = /OLLAMA_ORIGINS='(\S+)' ollama serve/.exec(await check.textContent());
    expect(origins).toBe(origin);
    await server.stop();
    server = await startOllama({ OLLAMA_ORIGINS: origins });
    await expect(await connect(page, server.url)).toContainText('accepts requests from this page');
  } finally {
    relay.close();
    await server.stop();
  }
});

test('a GGUF file from disk connects through the form', async ({ page }) => {
  await page.getByRole('radio', { name: 'In this tab' }).check();
  await page.locator('[type=file]').setInputFiles(GGUF);
  await page.getByRole('button', { name: 'Connect', exact: true }).click();
  await page.getByRole('button', { name: 'Continue' }).click();
  const endpoint = await page.evaluate(() => store.defaultEndpoint());
  expect(endpoint).toMatchObject({ preset: 'tab', model: MODEL, textOnly: [MODEL] });
  await expectStreamedReply(page, { ...endpoint, contextWindow: WINDOW });
});

test('the model downloads into the tab once, and works there with the network off', async ({
  page,
  context,
}) => {
  const host = createServer((_, response) => {
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Content-Length': statSync(GGUF).size });
    createReadStream(GGUF).pipe(response);
  }).listen(0, '127.0.0.1');
  await once(host, 'listening');
  const baseUrl = `http://127.0.0.1:${host.address().port}/${MODEL}.gguf`;
  const endpoint = { ...endpointFromUrl(baseUrl, MODEL), preset: 'tab', baseUrl, contextWindow: WINDOW };
  const hello = { messages: [user('Hi')], maxOutputTokens: 1 };
  const { events, error } = await ask(page, endpoint, hello).finally(() =>
    host.close().closeAllConnections(),
  );
  expect(error).toBeUndefined();
  expect(events[0].text).toMatch(/^Downloading .* of \d+ MB$/);

  await page.reload();
  expect((await ask(page, endpoint, hello)).events[0].text).toMatch(/^Loading/);
  await context.setOffline(true);
  await expectStop(page, endpoint);
  await expectOverflow(page, endpoint);
  await expectToolRound(page, endpoint, 'text');
});
