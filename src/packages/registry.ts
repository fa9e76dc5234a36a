import * as z from 'zod';
import { readAtMost } from '../../common/read-bytes.ts';
import { integrityOfShasum } from '../../common/shasum.ts';
import { formatBytes } from '../../common/words.ts';
import { LIMITS, type SandboxHost } from '../sandbox/sandbox.ts';
import { matchesIntegrity } from './integrity.ts';

interface PackageCache {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
}

export interface FetcherOptions {
  registry: string;
  cache: PackageCache;
  signal?: AbortSignal;
}

const ANSWER_SECONDS = 20;

// Requests come from the sandbox and end up in a URL, so they can hold nothing that would lead elsewhere.
const Name = z
  .string()
  .max(214)
  .regex(/^(@[a-z\d][\w.-]*\/[\w-]|[a-z\d])[\w.-]*$/i);
const Request = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('metadata'),
    name: Name,
    full: z.boolean().optional(),
    cachedOnly: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('tarball'),
    name: Name,
    version: z
      .string()
      .max(128)
      .regex(/^\d+\.\d+\.\d+[\w.+-]*$/),
    integrity: z.string().max(512).optional(),
    cachedOnly: z.boolean().optional(),
  }),
]);

const Metadata = z.object({ versions: z.record(z.string(), z.unknown()) });
const Release = z.object({
  dist: z.object({ integrity: z.string().optional(), shasum: z.string().optional() }),
});

/** The registry could not answer, so an earlier answer will have to do. */
class Unreachable extends Error {}

function parseMetadata(bytes: Uint8Array, name: string): z.infer<typeof Metadata> {
  try {
    return Metadata.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    // A wifi login page, most likely.
    throw new Unreachable(
      `The registry's answer for ${name} is not package metadata. Check the registry's address.`,
    );
  }
}

async function readBody(response: Response, what: string): Promise<Uint8Array> {
  const bytes = await readAtMost(response, LIMITS.fileBytes);
  if (bytes) return bytes;
  throw new RangeError(`${what} is larger than ${formatBytes(LIMITS.fileBytes)}.`);
}

/** The harness's side of `npm install`. It asks only the given registry, and checks every tarball that it hands over. */
export function createPackageFetcher({
  registry,
  cache,
  signal,
}: FetcherOptions): NonNullable<SandboxHost['fetchPackage']> {
  const base = registry.replace(/\/*$/, '/');
  // The cache is a convenience: a full disk must not stop an install.
  const recall = (path: string): Promise<Uint8Array | undefined> =>
    cache.get(base + path).catch(() => undefined);
  const keep = (path: string, bytes: Uint8Array): Promise<void> =>
    cache.put(base + path, bytes).catch(() => {});

  async function download(path: string, what: string, accept: string): Promise<Uint8Array> {
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(), ANSWER_SECONDS * 1000);
    let response: Response;
    try {
      response = await fetch(base + path, {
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
        `Could not get ${what} from ${registry}, and it is not in the cache. Check its name, the connection, and that the registry allows requests from a web page (CORS).`,
      );
    }
    const { status } = response;
    if (status === 404) throw new Error(`${what} is not in the registry at ${registry}.`);
    if (status < 400)
      throw new Error(
        `${registry} redirects the request for ${what}, which is not followed. Set a registry that serves packages itself.`,
      );
    throw new Unreachable(`${registry} answered ${status} for ${what}.`);
  }

  async function metadata(name: string, cachedOnly: boolean, full = false): Promise<Uint8Array> {
    const path = name.replace('/', '%2f');
    const key = full ? `${path}#full` : path;
    try {
      if (cachedOnly) throw new Unreachable(`${name} is not in the cache.`);
      const bytes = await download(
        path,
        name,
        `${full ? '' : 'application/vnd.npm.install-v1+json, '}application/json`,
      );
      parseMetadata(bytes, name);
      await keep(key, bytes);
      return bytes;
    } catch (error) {
      const earlier = error instanceof Unreachable && (await recall(key));
      if (!earlier) throw error;
      return earlier;
    }
  }

  async function publishedIntegrity(name: string, version: string, cachedOnly: boolean): Promise<string> {
    const dist = Release.safeParse(parseMetadata(await metadata(name, cachedOnly), name).versions[version])
      .data?.dist;
    const integrity = dist?.integrity ?? (dist?.shasum && integrityOfShasum(dist.shasum));
    if (!integrity)
      throw new Error(`The registry has no checksum for ${name}@${version}, so it was not downloaded.`);
    return integrity;
  }

  async function tarball(
    name: string,
    version: string,
    integrity: string,
    cachedOnly: boolean,
  ): Promise<Uint8Array> {
    // Built here and not taken from the metadata, which could name any host.
    const path = `${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    const earlier = await recall(path);
    if (earlier && matchesIntegrity(earlier, integrity)) return earlier;
    if (cachedOnly) throw new Error(`${name}@${version} is not in the cache.`);
    const bytes = await download(path, `${name}@${version}`, '*/*');
    if (!matchesIntegrity(bytes, integrity))
      throw new Error(
        `${name}@${version} failed its integrity check: what the registry sent does not match ${integrity}.`,
      );
    await keep(path, bytes);
    return bytes;
  }

  return async (untrusted) => {
    const { data: request } = Request.safeParse(untrusted);
    if (!request) throw new Error('That is not a valid package name and version.');
    const { name, cachedOnly = false } = request;
    if (request.kind === 'metadata') return metadata(name, cachedOnly, request.full);
    const integrity = request.integrity ?? (await publishedIntegrity(name, request.version, cachedOnly));
    return tarball(name, request.version, integrity, cachedOnly);
  };
}
