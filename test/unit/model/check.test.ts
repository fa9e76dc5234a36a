import { describe, expect, test } from 'vitest';
import { checkConnection } from '../../../src/model/check/check';
import { findLocalServers } from '../../../src/model/check/discover';
import { endpointFromUrl } from '../../../src/model/endpoint';
import { findObstacle } from '../../../src/model/server/reach';
import { startEndpoint } from '../../support/endpoint';
import { serve, signal, task, tools } from './support';

const calls = () => ({ calls: [{ name: 'read_file', arguments: { path: 'notes.txt' } }] });
const writes = () => ({
  text: '<tool_call>{"name": "read_file", "arguments": {"path": "notes.txt"}}</tool_call>',
});
const ollama = (window) => ({
  routes: { '/api/ps': { models: [{ name: 'test-model', context_length: window }] } },
});

async function check(script, options) {
  const { endpoint } = await serve(script, options);
  const result = await checkConnection(endpoint, undefined, { signal });
  return { ...result, faults: result.findings.filter((finding) => finding.status !== 'ok') };
}

test('a good server passes, and what it told is kept', async () => {
  expect(await check(calls, ollama(16_384))).toMatchObject({
    faults: [],
    endpoint: { preset: 'ollama', models: ['test-model'], reportedWindow: 16_384, textOnly: [] },
  });
});

test.each([
  ['failure', 'auth', 'OPENAI_API_KEY', () => ({ status: 401 }), {}],
  [
    'failure',
    'unknown-model',
    '`ollama pull test-model`',
    () => ({ status: 404, error: 'model not found' }),
    ollama(0),
  ],
  ['warning', 'small-window', '`OLLAMA_CONTEXT_LENGTH=16384 ollama serve`', calls, ollama(2048)],
  ['warning', 'no-tools', 'trained for tool use', () => ({ text: 'I cannot read files.' }), {}],
])('a %s for %s names the fix %s', async (status, problem, fix, script, options) => {
  expect((await check(script, options)).faults).toMatchObject([
    { status, problem, fix: expect.stringContaining(fix) },
  ]);
});

test.each([
  ['refuses', { status: 400, error: 'test-model does not support tools' }],
  ['ignores', { text: 'I have no tools.' }],
])('the text protocol is chosen for a server that %s tools', async (_, reply) => {
  expect(await check(({ body }) => (body.tools ? reply : writes()))).toMatchObject({
    endpoint: { textOnly: ['test-model'] },
    faults: [{ status: 'warning', problem: 'no-tools' }],
  });
});

test('the text protocol holds only for the model that needs it, and only while it does', async () => {
  const settings = { textOnly: ['other', 'test-model'] };
  const { model } = await serve(calls, { settings: { ...settings, model: 'third' } });
  expect(model.prepare({ messages: [task], tools }).tools).toHaveLength(tools.length);
  expect((await check(calls, { settings })).endpoint.textOnly).toEqual(['other']);
});

test("a model's name cannot add a command to the fix", async () => {
  const options = { ...ollama(0), settings: { model: "x; rm -rf '~'" } };
  const { faults } = await check(() => ({ status: 404, error: 'model not found' }), options);
  expect(faults[0].fix).toContain(String.raw`ollama pull 'x; rm -rf '\''~'\'''`);
});

test('the search for local servers lists those that answer, without embedding models', async () => {
  const servers = await Promise.all(
    [{ models: ['nomic-embed-text', 'qwen3'] }, { key: 'secret' }, { models: [] }, {}].map((options) =>
      startEndpoint(calls, options),
    ),
  );
  await servers[3].close();
  const found = await findLocalServers(servers.map((server) => server.url));
  await Promise.all(servers.map((server) => server.close()));
  expect(found.map(({ endpoint, fault }) => fault?.problem ?? endpoint.models)).toEqual([['qwen3'], 'auth']);
});

// The browser is a stand-in here, and no request is made. test/browser/endpoints.spec.ts has the real one.
describe('a request that got no answer', () => {
  const origin = 'https://class.example';
  test.each([
    ['localhost:11434', { listening: true }, 'cors', `OLLAMA_ORIGINS=${origin} ollama serve`],
    ['localhost:1234', { listening: true }, 'cors', 'lms server start --cors'],
    ['localhost:8080', { listening: true }, 'cors', `--cors-origins ${origin}`],
    ['localhost:8000', { listening: true }, 'cors', `--allowed-origins '["${origin}"]'`],
    ['localhost:5', { listening: true }, 'cors', `Access-Control-Allow-Origin: ${origin}`],
    ['localhost:11434', { listening: false }, 'not-listening', '`ollama serve`'],
    ['https://localhost:11434', { listening: false }, 'not-listening', 'try http://localhost:11434'],
    ['localhost:11434', { listening: undefined }, 'not-listening', 'OLLAMA_ORIGINS'],
    ['localhost:11434', { status: 200, listening: true }, 'dropped', 'log'],
    ['localhost:8080', { status: 401, listening: true }, 'auth', 'OPENAI_API_KEY'],
    ['localhost:11434', { denied: true }, 'local-network', 'allow local network access'],
    ['localhost:11434', { safari: true }, 'mixed-content', 'tabwright serve'],
    ['192.168.1.20:11434', { listening: false }, 'mixed-content', 'tabwright serve'],
  ])(
    'from %s with %j is %s',
    async (url, { status, listening, denied = false, safari = false }, problem, fix) => {
      const browser = {
        origin,
        blocksHttpLoopback: safari,
        deniesLocalNetwork: async () => denied,
        statusOf: async () => status,
        isListening: async () => listening,
      };
      expect(await findObstacle(endpointFromUrl(url, 'm'), undefined, browser)).toMatchObject({
        problem,
        fix: expect.stringContaining(fix),
      });
    },
  );
});
