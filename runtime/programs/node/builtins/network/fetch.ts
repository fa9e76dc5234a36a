import { Readable } from 'readable-stream';
import { fromBase64 } from '../../../../../common/bytes.ts';
import type { Program } from '../../program.ts';
import { ClientRequest } from './http-client.ts';
import type { Incoming } from './incoming.ts';

const MAX_REDIRECTS = 20;
const toWeb = (stream: Readable): ReadableStream => Reflect.get(Readable, 'toWeb')(stream);

/** Reaches servers in the sandbox, and `data:` URLs. Any other host fails as it would with no network. */
export function createFetch(program: Program): typeof fetch {
  function send(
    url: URL,
    method: string,
    headers: Headers,
    body: Uint8Array | undefined,
    signal?: AbortSignal,
  ): Promise<Incoming> {
    return new Promise((resolve, reject) => {
      const request = new ClientRequest(program, url.protocol, [
        url,
        { method, headers: Object.fromEntries(headers), signal },
        resolve,
      ]);
      request.on('error', reject).end(body);
    });
  }

  return async function fetch(input, init = {}) {
    const source = input instanceof Request ? input : undefined;
    const address = source?.url ?? String(input);
    if (!URL.canParse(address)) throw new TypeError(`Failed to parse URL from ${address}`);
    let url = new URL(address);
    if (url.protocol === 'data:') return fromData(url);
    const { redirect = source?.redirect ?? 'follow', signal = source?.signal } = init;
    let method = (init.method ?? source?.method ?? 'GET').toUpperCase();
    // Kept apart from any Request or Response, from which the browser strips cookies.
    const headers = new Headers(init.headers ?? source?.headers);
    const content = init.body == null ? source : new Response(init.body);
    if (init.body != null && /^(GET|HEAD)$/.test(method))
      throw new TypeError('Request with GET/HEAD method cannot have body.');
    const usual = {
      accept: '*/*',
      'user-agent': 'node',
      'content-type': content?.headers.get('content-type'),
    };
    for (const [name, value] of Object.entries(usual))
      if (value && !headers.has(name)) headers.set(name, value);
    let body = content?.body ? new Uint8Array(await content.arrayBuffer()) : undefined;

    try {
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        if (!/^https?:$/.test(url.protocol)) throw new Error('unknown scheme');
        const answer = await send(url, method, headers, body, signal ?? undefined);
        const status = answer.statusCode ?? 0;
        const location = [301, 302, 303, 307, 308].includes(status) && answer.headers.location;
        if (!location || redirect === 'manual') return responseOf(answer, url, redirects > 0);
        answer.destroy();
        if (redirect === 'error') throw new Error('unexpected redirect');
        url = new URL(String(location), url);
        if (status === 303 || (status < 303 && method === 'POST')) [method, body] = ['GET', undefined];
      }
      throw new Error('redirect count exceeded');
    } catch (cause) {
      throw signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause });
    }
  };
}

function responseOf(answer: Incoming, url: URL, redirected: boolean): Response {
  const status = answer.statusCode ?? 0;
  const headers = new Headers();
  answer.rawHeaders.forEach((name, at, all) => at % 2 === 0 && headers.append(name, all[at + 1] ?? ''));
  const encoding = headers.get('content-encoding');
  let body = [204, 205, 304].includes(status) ? null : toWeb(answer.on('error', () => {}));
  if (body && (encoding === 'gzip' || encoding === 'deflate'))
    body = body.pipeThrough(new DecompressionStream(encoding));
  const response = new Response(body, { status, statusText: Reflect.get(answer, 'statusMessage'), headers });
  return Object.defineProperties(response, {
    url: { value: url.href },
    redirected: { value: redirected },
    headers: { value: headers },
  });
}

function fromData({ href }: URL): Response {
  const [, type, base64, data = ''] = /^data:([^,]*?)(;base64)?,(.*)$/s.exec(href) ?? [];
  const body = base64 ? fromBase64(data) : decodeURIComponent(data);
  return new Response(body, { headers: { 'content-type': type || 'text/plain' } });
}
