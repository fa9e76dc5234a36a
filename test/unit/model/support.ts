import { onTestFinished, vi } from 'vitest';
import { connectModel } from '../../../src/model/connect';
import { endpointFromUrl } from '../../../src/model/endpoint';
import { PATIENCE } from '../../../src/model/client/retry';
import { startEndpoint } from '../../support/endpoint';

export const signal = new AbortController().signal;
export const task = { role: 'user', text: 'Fix the test' };

const tool = (name, properties, required) => ({
  name,
  description: `The ${name} tool.`,
  parameters: { type: 'object', properties, required },
});
export const tools = [
  tool('read_file', { path: { type: 'string' }, limit: { type: 'integer' } }, ['path']),
  tool('write_file', { path: { type: 'string' }, content: { type: 'string' } }, ['path', 'content']),
  tool('run_tests', {}, []),
];

/** The product's numbers of attempts, without the waiting. */
export const HASTY = {
  ...PATIENCE,
  waits: Object.fromEntries(
    Object.entries(PATIENCE.waits).map(([sort, waits]) => [sort, waits.map(() => 0)]),
  ),
};

export function ask(model, messages = [task], options = {}) {
  return model.send(model.prepare({ messages, tools }), { signal, ...options });
}

/** A model on a loopback server that lasts for one test. */
export async function serve(script, { settings = {}, key, patience = HASTY, ...options } = {}) {
  const server = await startEndpoint(script, options);
  onTestFinished(server.close);
  const endpoint = { ...endpointFromUrl(server.url, server.model), ...settings };
  return { server, endpoint, model: await connectModel(endpoint, key, patience) };
}

/** The reply to a response that arrives in exactly these pieces, which a socket would not keep apart. */
export async function replyTo(pieces, settings = {}, messages = [task]) {
  const body = () => ReadableStream.from(pieces.map((piece) => Buffer.from(piece)));
  vi.stubGlobal('fetch', async (_, { method }) =>
    method === 'POST' ? new Response(body()) : new Response('', { status: 404 }),
  );
  try {
    const endpoint = { ...endpointFromUrl('https://models.example/v1', 'm'), ...settings };
    return await ask(await connectModel(endpoint, undefined, HASTY), messages);
  } finally {
    vi.unstubAllGlobals();
  }
}

export const event = (delta, finish = null) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason: finish }] })}\n\n`;

export const DONE = 'data: [DONE]\n\n';
