import * as z from 'zod';
import { integrityOfShasum } from '../../common/shasum.ts';
import type { SandboxHost } from '../sandbox/sandbox.ts';
import { download, freshOrCached, Unreachable, type PackageCache, type Server } from './download.ts';
import { matchesIntegrity } from './integrity.ts';

export interface FetcherOptions {
  registry: string;
  cache: PackageCache;
  signal?: AbortSignal;
}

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

/** The harness's side of `npm install`. It asks only the given registry, and checks every tarball that it hands over. */
export function createPackageFetcher(options: FetcherOptions): NonNullable<SandboxHost['fetchPackage']> {
  const server: Server = { kind: 'registry', url: options.registry, signal: options.signal };
  const base = options.registry.replace(/\/*$/, '/');
  const { cache } = options;

  function metadata(name: string, cachedOnly: boolean, full = false): Promise<Uint8Array> {
    const url = base + name.replace('/', '%2f');
    return freshOrCached(cache, full ? `${url}#full` : url, async () => {
      if (cachedOnly) throw new Unreachable(`${name} is not in the cache.`);
      const accept = `${full ? '' : 'application/vnd.npm.install-v1+json, '}application/json`;
      const bytes = await download(server, url, name, accept);
      parseMetadata(bytes, name);
      return bytes;
    });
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
    const url = `${base}${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    const earlier = await cache.get(url);
    if (earlier && matchesIntegrity(earlier, integrity)) return earlier;
    if (cachedOnly) throw new Error(`${name}@${version} is not in the cache.`);
    const bytes = await download(server, url, `${name}@${version}`, '*/*');
    if (!matchesIntegrity(bytes, integrity))
      throw new Error(
        `${name}@${version} failed its integrity check: what the registry sent does not match ${integrity}.`,
      );
    await cache.put(url, bytes);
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
