import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
import { API_IDS, APIS } from '../../../common/model-apis';
import { redact } from '../../../common/redact';
import { FairQueue } from './fair-queue';
import { hideKey } from './hide-key';
import { bodyOf, pathOf, refuse, sameSecret, send, tokenOf, type Routes } from './http';
import { RELAYED_REQUESTS } from './relayed-request';
import { askUpstream, type Upstream } from './upstream';

const MAX_REQUEST = 16 * 2 ** 20;
const MAX_WAITING_FROM_ONE = 64;

export interface LentModel {
  upstream: Upstream;
  /** The one model that the room may use. */
  model: string;
  contextWindow?: number;
  slots: number;
}

/** Lends one endpoint to those who hold the room's token, on the app's own origin. They never get its key. */
export function lentModelRoutes({ upstream, model, contextWindow, slots }: LentModel, token: string): Routes {
  const queue = new FairQueue(slots);

  async function answer(route: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!sameSecret(tokenOf(request), token)) {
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

    const body = await bodyOf(request, MAX_REQUEST);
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
      forward(upstream, APIS[api].route, JSON.stringify(chat), response, abandoned.signal),
    );
  }

  return (request, response) => {
    const path = pathOf(request);
    if (!path.startsWith('/v1/')) return undefined;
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
