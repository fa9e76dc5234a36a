import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
import { API_IDS, APIS } from '../../../common/model-apis';
import { redact } from '../../../common/redact';
import { FairQueue } from './fair-queue';
import { hideKey } from './hide-key';
import { RELAYED_REQUESTS } from './relayed-request';
import { askUpstream, type Upstream } from './upstream';

const MAX_REQUEST = 16 * 2 ** 20;
const MAX_WAITING_FROM_ONE = 64;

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
  const firstApi = room.upstream.api;
  const queue = new FairQueue(room.slots);

  async function answer(route: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (route === 'GET /config.json')
      return send(response, 200, {
        endpoint: './v1',
        model,
        ...(firstApi !== 'chat' && { api: firstApi }),
        contextWindow,
        course,
      });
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
    const api = API_IDS.find((id) => route === `POST /v1${APIS[id].route}`);
    if (!api) return refuse(response, 404, 'Only requests to the model, and the model list, are relayed.');

    const body = await bodyOf(request);
    if (!body) return refuse(response, 413, `A request may be ${MAX_REQUEST / 2 ** 20} MB at most.`);
    const { data: chat, error } = RELAYED_REQUESTS[api].safeParse(readJson(body, MAX_JSON_DEPTH.inLog));
    if (!chat) {
      const place = error.issues[0]?.path.join('.') || 'it';
      const rule = 'Only text, inline images, reasoning and function tools are relayed';
      return refuse(
        response,
        400,
        `The room does not take this request. ${rule}, and ${place} is something else.`,
      );
    }
    if (chat.model !== model)
      return refuse(response, 404, `The model ${chat.model} does not exist in this room. Use ${model}.`);

    const client = request.socket.remoteAddress ?? '';
    if (queue.waitingFrom(client) >= MAX_WAITING_FROM_ONE)
      return refuse(response, 429, 'Too many of your requests are waiting.');
    const abandoned = new AbortController();
    response.once('close', () => abandoned.abort());
    // Written out again, so that the upstream reads only what was checked.
    await queue.run(client, abandoned.signal, () =>
      forward(room.upstream, APIS[api].route, JSON.stringify(chat), response, abandoned.signal),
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
  route: string,
  body: string,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const answer = await askUpstream(upstream, route, { body, signal }).catch(() => undefined);
  if (!answer) return refuse(response, 502, "The room's model did not answer. Tell whoever runs the room.");

  const { statusCode, headers } = answer;
  const passedOn = Object.fromEntries(
    ['content-type', 'retry-after'].flatMap((name) => (headers[name] ? [[name, headers[name]]] : [])),
  );
  if (statusCode === 200) {
    response.writeHead(200, { ...passedOn, 'cache-control': 'no-store' }).flushHeaders();
    return pipeline(upstream.key ? hideKey(answer.body, upstream.key) : answer.body, response);
  }
  // Servers quote the key in their errors, whole or in part.
  const text = await answer.body.text();
  if (statusCode === 401 || statusCode === 403) {
    return refuse(response, 403, "The room's own key was refused. Tell whoever runs the room.");
  }
  response.writeHead(statusCode < 400 ? 502 : statusCode, passedOn);
  response.end(redact(text, [upstream.key ?? '']));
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
