import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { FairQueue } from './fair-queue';
import { askUpstream, type Upstream } from './upstream';

const MAX_REQUEST = 16 * 2 ** 20;
const MAX_WAITING_FROM_ONE = 64;

const ChatRequest = z.looseObject({ model: z.string(), messages: z.array(z.unknown()) });

export interface Room {
  upstream: Upstream;
  token: string;
  /** The one model that the room may use. */
  model: string;
  contextWindow?: number;
  course?: string;
  slots: number;
}

type Intercept = (request: IncomingMessage, response: ServerResponse) => Promise<void> | undefined;

/** Lends one endpoint to those who hold the room's token, on the app's own origin. They never get its key. */
export function roomRoutes(room: Room): Intercept {
  const { model, contextWindow, course } = room;
  const queue = new FairQueue(room.slots);

  async function answer(route: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (route === 'GET /config.json')
      return send(response, 200, { endpoint: './v1', model, contextWindow, course });
    if (!sameSecret(request.headers.authorization ?? '', `Bearer ${room.token}`)) {
      return refuse(
        response,
        401,
        "This model is for the room only. Open the room's link, or scan its QR code.",
      );
    }
    if (route === 'GET /v1/models') {
      return send(response, 200, {
        object: 'list',
        data: [{ id: model, object: 'model', context_length: contextWindow }],
      });
    }
    if (route !== 'POST /v1/chat/completions')
      return refuse(response, 404, 'Only chat and the model list are relayed.');

    const body = await bodyOf(request);
    if (!body) return refuse(response, 413, `A request may be ${MAX_REQUEST / 2 ** 20} MB at most.`);
    const chat = parsed(body);
    if (!chat) return refuse(response, 400, 'That is not a chat request.');
    if (chat.model !== model)
      return refuse(response, 404, `The model ${chat.model} does not exist in this room. Use ${model}.`);

    const client = request.socket.remoteAddress ?? '';
    if (queue.waitingFrom(client) >= MAX_WAITING_FROM_ONE)
      return refuse(response, 429, 'Too many of your requests are waiting.');
    const abandoned = new AbortController();
    response.once('close', () => abandoned.abort());
    // Written out again, so that the upstream reads the very `model` that was checked.
    await queue.run(client, abandoned.signal, () =>
      forward(room.upstream, JSON.stringify(chat), response, abandoned.signal),
    );
  }

  return (request, response) => {
    const path = request.url?.split('?')[0] ?? '';
    if (path !== '/config.json' && !path.startsWith('/v1/')) return undefined;
    return answer(`${request.method} ${path}`, request, response);
  };
}

async function forward(
  upstream: Upstream,
  body: string,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const answer = await askUpstream(upstream, '/chat/completions', { body, signal }).catch(() => undefined);
  if (!answer) return refuse(response, 502, "The room's model did not answer. Tell whoever runs the room.");

  const { statusCode, headers } = answer;
  const passedOn = Object.fromEntries(
    ['content-type', 'retry-after'].flatMap((name) => (headers[name] ? [[name, headers[name]]] : [])),
  );
  if (statusCode === 200) {
    response.writeHead(200, { ...passedOn, 'cache-control': 'no-store' }).flushHeaders();
    return pipeline(answer.body, response);
  }
  // Servers quote the key in their errors, whole or in part.
  const text = await answer.body.text();
  if (statusCode === 401 || statusCode === 403) {
    return refuse(response, 403, "The room's own key was refused. Tell whoever runs the room.");
  }
  response.writeHead(statusCode < 400 ? 502 : statusCode, passedOn);
  response.end(upstream.key ? text.replaceAll(upstream.key, '[key]') : text);
}

/** Undefined past the limit. */
async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  if (Number(request.headers['content-length']) > MAX_REQUEST) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_REQUEST) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function parsed(body: string): z.infer<typeof ChatRequest> | undefined {
  try {
    const json = JSON.parse(body);
    return ChatRequest.safeParse(json).success ? json : undefined;
  } catch {
    return undefined;
  }
}

function sameSecret(given: string, wanted: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(wanted));
}

function refuse(response: ServerResponse, status: number, message: string): void {
  send(response, status, { error: { message } });
}

function send(response: ServerResponse, status: number, json: object): void {
  response
    .writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' })
    .end(JSON.stringify(json));
}
