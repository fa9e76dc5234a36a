import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { estimateTokens } from '../../common/tokens';
import { readConversation, type Conversation } from '../../src/model/conversation';
import { estimateRequest } from '../../src/model/body-tokens';
import { API_IDS, APIS, type Api } from '../../common/model-apis';
import { loadProtocol } from '../../src/model/load-protocol';
import { messagesEvents, messagesFault, promptCache } from './messages-api';
import { responsesEvents, responsesFault } from './responses-api';

export interface EndpointReply {
  text?: string;
  reasoning?: string;
  calls?: { name: string; arguments?: object | string; id?: string }[];
  /** The wire's `finish_reason`, such as 'length'. */
  finish?: string;
  /** Replaces the estimate. `false` sends none. */
  usage?: object | false;
  /** An HTTP error instead of a reply. `error` is its message, or its whole body. */
  status?: number;
  error?: string | object;
  headers?: Record<string, string>;
  /** After the text and calls: 'cut' ends the stream early, 'reset' drops the socket, 'stall' goes silent. */
  fault?: 'cut' | 'reset' | 'stall';
  /** Holds the end of the stream back until this settles. */
  hold?: Promise<unknown>;
  /** Sent as the whole response body. */
  raw?: string | Uint8Array;
}

export type EndpointScript = (conversation: Conversation) => EndpointReply | Promise<EndpointReply>;

export interface EndpointOptions {
  models?: string[];
  /** Requests without this bearer key get a 401. */
  key?: string;
  /** Told in the model list, and enforced. */
  contextWindow?: number;
  /** `false` sends no CORS headers. */
  cors?: boolean;
  /** JSON for other paths, such as `/props`. */
  routes?: Record<string, object | (() => object | Promise<object>)>;
  port?: number;
  /** The APIs that it has. All three by default. */
  apis?: Api[];
}

export interface SeenRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
}

const ALLOWED_HEADERS =
  'authorization, content-type, anthropic-version, anthropic-dangerous-direct-browser-access';

/** A script that gives these replies in turn, and repeats the last. */
export function inTurn(...replies: EndpointReply[]): EndpointScript {
  let next = 0;
  return () => replies[Math.min(next++, replies.length - 1)]!;
}

/** A loopback server that speaks all three protocols, and is as strict as the strictest provider. */
export async function startEndpoint(script: EndpointScript, options: EndpointOptions = {}) {
  const {
    models = ['test-model'],
    key,
    contextWindow,
    cors = true,
    routes = {},
    port = 0,
    apis = API_IDS,
  } = options;
  /** Every request, preflights included. */
  const seen: SeenRequest[] = [];
  /** The chat requests. */
  const requests: (SeenRequest & Conversation & { api: Api; closed: Promise<void> })[] = [];
  /** Why requests were refused as malformed. A test can expect this to stay empty. */
  const rejected: string[] = [];
  let callCount = 0;
  const cache = promptCache();

  async function chat(api: Api, request: SeenRequest, response: ServerResponse) {
    const body = JSON.parse(request.raw);
    const conversation = readConversation(body, await loadProtocol(api));
    const closed = new Promise<void>((resolve) => response.once('close', resolve));
    requests.push({ ...request, ...conversation, api, closed });
    const fault = { chat: historyFault, responses: responsesFault, messages: messagesFault }[api](body);
    if (fault) {
      rejected.push(fault);
      return fail(response, 400, fault);
    }
    const input = estimateRequest(body);
    if (contextWindow && input > contextWindow) {
      const message = `This model's maximum context length is ${contextWindow} tokens. You sent ${input}.`;
      return fail(response, 400, message);
    }
    const reply = await script(conversation);
    for (const [name, value] of Object.entries(reply.headers ?? {})) response.setHeader(name, value);
    if (reply.status) return fail(response, reply.status, reply.error ?? `Scripted ${reply.status}`);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    if (reply.raw !== undefined) return response.end(reply.raw);
    const newId = () => `call_${++callCount}`;
    const inPieces = {
      ...reply,
      text: pieces(reply.text),
      reasoning: pieces(reply.reasoning),
      calls: (reply.calls ?? []).map(({ id = newId(), name, arguments: args = {} }) => ({
        id,
        name,
        pieces: pieces(typeof args === 'string' ? args : JSON.stringify(args)),
      })),
    };
    const output = estimateTokens(
      (reply.reasoning ?? '') + (reply.text ?? '') + JSON.stringify(reply.calls ?? []),
    );
    const usage = { input, output, cache: api === 'messages' && cache(body) };
    const events = { chat: chatEvents, responses: responsesEvents, messages: messagesEvents }[api];
    await stream(response, reply, events(inPieces, usage, body));
  }

  async function route(request: SeenRequest, response: ServerResponse) {
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    const path = request.path.replace(/\?.*/, '');
    const extra = routes[path];
    if (extra) return json(response, 200, typeof extra === 'function' ? await extra() : extra);
    if (key && request.headers.authorization !== `Bearer ${key}`) {
      // Real providers echo the key too, which is how keys get into logs.
      return fail(
        response,
        401,
        `Incorrect API key provided: ${request.headers.authorization?.slice(7) ?? ''}`,
      );
    }
    const api = apis.find((id) => path === `/v1${APIS[id].route}`);
    if (request.method === 'POST' && api) return chat(api, request, response);
    if (path !== '/v1/models') return fail(response, 404, 'Not found');
    const data = models.map((id) => ({ id, object: 'model', max_model_len: contextWindow }));
    return json(response, 200, { object: 'list', data });
  }

  const server = createServer(async (incoming, response) => {
    try {
      const { method = 'GET', url: path = '/', headers } = incoming;
      const request = { method, path, headers, raw: await readText(incoming) };
      seen.push(request);
      if (cors) {
        response.setHeader('Access-Control-Allow-Origin', '*');
        response.setHeader('Access-Control-Allow-Headers', ALLOWED_HEADERS);
        response.setHeader('Access-Control-Expose-Headers', 'retry-after');
        response.setHeader('Access-Control-Max-Age', '600');
      }
      await route(request, response);
    } catch (error) {
      rejected.push(String(error));
      if (response.headersSent) response.destroy();
      else fail(response, 400, `The test endpoint failed: ${error}`);
    }
  });
  await new Promise<void>((resolve, reject) =>
    server.once('error', reject).listen(port, '127.0.0.1', resolve),
  );
  const address = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${address.port}/v1`,
    port: address.port,
    model: models[0]!,
    requests,
    seen,
    rejected,
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function json(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}

function fail(response: ServerResponse, status: number, error: string | object) {
  json(response, status, typeof error === 'string' ? { error: { message: error } } : error);
}

/** Up to three pieces, so that every test also tests their joining. */
function pieces(text = '') {
  const characters = [...text];
  const size = Math.ceil(characters.length / 3);
  return [0, 1, 2].map((part) => characters.slice(part * size, (part + 1) * size).join('')).filter(Boolean);
}

/** The event 'end' stands before those that close the reply, which is where a fault strikes. */
async function stream(response: ServerResponse, reply: EndpointReply, events: Iterable<object | string>) {
  for (const event of events) {
    if (event !== 'end') {
      const name = event.type ? `event: ${event.type}\n` : '';
      response.write(`${name}data: ${event === '[DONE]' ? event : JSON.stringify(event)}\n\n`);
      continue;
    }
    await reply.hold;
    if (reply.fault === 'stall') return;
    if (reply.fault === 'cut') return response.end();
    if (reply.fault === 'reset') return response.write('\n', () => response.destroy());
  }
  response.end();
}

function* chatEvents({ text, reasoning, calls, finish, usage }, { input, output }) {
  const object = 'chat.completion.chunk';
  const delta = (delta: object, finish: string | null = null) => ({
    object,
    choices: [{ index: 0, delta, finish_reason: finish }],
  });
  yield delta({ role: 'assistant', content: '' });
  for (const piece of reasoning) yield delta({ reasoning_content: piece });
  for (const piece of text) yield delta({ content: piece });
  for (const [index, { id, name, pieces }] of calls.entries()) {
    yield delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] });
    for (const piece of pieces) yield delta({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  yield 'end';
  yield delta({}, finish ?? (calls.length > 0 ? 'tool_calls' : 'stop'));
  if (usage !== false)
    yield { object, choices: [], usage: usage ?? { prompt_tokens: input, completion_tokens: output } };
  yield '[DONE]';
}

/** What a strict provider would refuse in this request, if anything. */
export function historyFault({ model, messages }): string | undefined {
  if (typeof model !== 'string') return 'model is required';
  if (messages.length === 0) return 'messages must not be empty';
  const ids = new Set();
  const waiting = new Set();
  for (const [index, message] of messages.entries()) {
    const at = `messages[${index}]`;
    if (!['system', 'user', 'assistant', 'tool'].includes(message.role)) return `${at} has an unknown role`;
    if (message.role === 'system' && index > 0) return `${at}: a system message must come first`;
    if (!message.content?.length && !message.tool_calls?.length) return `${at} is empty`;
    if (typeof message.content === 'string' && /\p{Surrogate}/u.test(message.content)) {
      return `${at} holds a lone surrogate`;
    }
    if (message.role === 'tool') {
      if (!waiting.delete(message.tool_call_id)) return `${at} is a result without a call`;
      continue;
    }
    if (waiting.size > 0) return `${at} follows a call without its result: ${[...waiting]}`;
    for (const call of message.tool_calls ?? []) {
      if (!call.id || ids.has(call.id)) return `${at} has a missing or repeated call id`;
      if (!isJson(call.function.arguments)) return `${at} has arguments that are not JSON`;
      ids.add(call.id);
      waiting.add(call.id);
    }
  }
  if (waiting.size > 0) return `the last message has a call without its result: ${[...waiting]}`;
  if (messages.at(-1).role === 'assistant') return 'the last message must be from the user or a tool';
}

function isJson(text: string) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
