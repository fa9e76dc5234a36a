import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Agent, EnvHttpProxyAgent, interceptors, request, type Dispatcher } from 'undici';
import { isLoopback } from '../../common/addresses';

/** These describe the hop or the browser. Some servers refuse any request that has an Origin. */
const NOT_PASSED_ON =
  /^(host|connection|keep-alive|transfer-encoding|origin|referer|cookie|set-cookie|user-agent|www-authenticate|sec-.*)$/;

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'nothing is listening there. Start the server, or check the address',
  ENOTFOUND: 'that name does not resolve. Check its spelling',
  EAI_AGAIN: 'that name could not be looked up. Check your connection',
  UND_ERR_CONNECT_TIMEOUT: 'it did not answer. Check the address, and any firewall on the way',
  UND_ERR_SOCKET: 'it closed the connection without an answer',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'its certificate is self-signed. Name it in NODE_EXTRA_CA_CERTS to trust it',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak HTTPS. Try http://',
};

// The harness has its own time limits, and a model on a CPU may be silent for minutes.
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

const direct = new Agent(PATIENT);
let byEnvironment: Dispatcher | undefined;

export function dispatcherFor(url: URL): Dispatcher {
  if (isLoopback(url)) return direct;
  // It warns that it is experimental, which is nothing that the user can act on.
  process.removeAllListeners('warning');
  return (byEnvironment ??= new EnvHttpProxyAgent(PATIENT));
}

/** Makes a request for the page, so that CORS never applies. If there was no answer, it says why. */
export async function relay(
  url: URL,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<string | undefined> {
  const abandoned = new AbortController();
  outgoing.once('close', () => abandoned.abort());
  const body = await buffer(incoming);
  try {
    const answer = await request(url, {
      method: incoming.method as Dispatcher.HttpMethod,
      headers: { ...passedOn(incoming.headers), 'user-agent': 'tabwright' },
      body: body.length > 0 ? body : undefined,
      signal: abandoned.signal,
      dispatcher: dispatcherFor(url).compose(interceptors.redirect({ maxRedirections: 5 })),
    });
    outgoing.writeHead(answer.statusCode, passedOn(answer.headers)).flushHeaders();
    await pipeline(answer.body, outgoing);
    return undefined;
  } catch (error) {
    if (outgoing.headersSent || abandoned.signal.aborted) throw error;
    const { code = '', message } = error as NodeJS.ErrnoException;
    const failure = `Could not reach ${url.origin}: ${CAUSES[code] ?? (message || code)}.`;
    outgoing.writeHead(502, { 'Content-Type': 'application/json' });
    outgoing.end(JSON.stringify({ error: { message: failure } }));
    return failure;
  }
}

function passedOn(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_PASSED_ON.test(name)));
}
