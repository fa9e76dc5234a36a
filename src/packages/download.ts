import { readAtMost } from '../../common/read-bytes.ts';
import { formatBytes } from '../../common/words.ts';
import { LIMITS } from '../sandbox/sandbox.ts';

export interface PackageCache {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
}

/** Where packages come from, as messages name it. */
export interface Server {
  kind: 'registry' | 'index' | 'distribution';
  url: string;
  signal?: AbortSignal;
}

const ANSWER_SECONDS = 20;

/** The server could not answer, so an earlier answer will have to do. */
export class Unreachable extends Error {}

export class NotFound extends Error {}

/** What `fresh` gives, which is kept. Where its server is unreachable, what it gave last time. */
export async function freshOrCached(
  cache: PackageCache,
  key: string,
  fresh: () => Promise<Uint8Array>,
): Promise<Uint8Array> {
  try {
    const bytes = await fresh();
    await cache.put(key, bytes);
    return bytes;
  } catch (error) {
    const earlier = error instanceof Unreachable && (await cache.get(key));
    if (!earlier) throw error;
    return earlier;
  }
}

async function readBody(response: Response, what: string): Promise<Uint8Array> {
  const bytes = await readAtMost(response, LIMITS.fileBytes);
  if (bytes) return bytes;
  throw new RangeError(`${what} is larger than ${formatBytes(LIMITS.fileBytes)}.`);
}

export async function download(
  server: Server,
  url: string,
  what: string,
  accept: string,
): Promise<Uint8Array> {
  const { kind, signal } = server;
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), ANSWER_SECONDS * 1000);
  let response: Response;
  try {
    response = await fetch(url, {
      headers: { accept },
      credentials: 'omit',
      redirect: 'manual',
      referrerPolicy: 'no-referrer',
      signal: AbortSignal.any(signal ? [signal, silence.signal] : [silence.signal]),
    }).finally(() => clearTimeout(timer));
    if (response.ok) return await readBody(response, what);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof RangeError) throw error;
    throw new Unreachable(
      `Could not get ${what} from ${server.url}, and it is not in the cache. Check its name, the connection, and that the ${kind} allows requests from a web page (CORS).`,
    );
  }
  const { status } = response;
  if (status === 404) throw new NotFound(`${what} is not in the ${kind} at ${server.url}.`);
  if (status < 400)
    throw new Error(
      `${server.url} redirects the request for ${what}, which is not followed. Set the address that serves packages itself.`,
    );
  throw new Unreachable(`${server.url} answered ${status} for ${what}.`);
}
