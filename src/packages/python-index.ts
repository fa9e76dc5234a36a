import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import * as z from 'zod';
import { messageOf } from '../../common/errors.ts';
import { normalName } from '../../common/python-names.ts';
import type { PythonFile, PythonListing } from '../../runtime/contract.ts';
import type { SandboxHost } from '../sandbox/sandbox.ts';
import {
  download,
  freshOrCached,
  NotFound,
  Unreachable,
  type PackageCache,
  type Server,
} from './download.ts';

export interface IndexOptions {
  /** The root of a simple API that answers in JSON (PEP 691). */
  indexUrl: string;
  /** The folder of a Pyodide distribution, which holds pyodide-lock.json and its wheels. */
  pyodideUrl?: string;
  cache: PackageCache;
  signal?: AbortSignal;
}

// The name comes from the sandbox and ends up in a URL, so it can hold nothing that would lead elsewhere.
const Name = z
  .string()
  .max(214)
  .regex(/^[a-z\d]+(-[a-z\d]+)*$/);
const Request = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('python-listing'), name: Name }),
  z.object({ kind: z.literal('python-file'), name: Name, filename: z.string() }),
]);

const ProjectPage = z.object({
  files: z.array(
    z.object({
      filename: z.string(),
      url: z.string(),
      hashes: z.object({ sha256: z.string().optional() }).optional(),
      'requires-python': z.string().nullish(),
      yanked: z.unknown().optional(),
    }),
  ),
});
const PyodideLock = z.object({
  packages: z.record(z.string(), z.object({ file_name: z.string(), sha256: z.string() })),
});

/** The sandbox is never told a file's address, and never gets to name one. */
interface Listed {
  file: PythonFile;
  url: string;
  server: Server;
}

const asFolder = (url: string): string => url.replace(/\/*$/, '/');

/** The harness's side of `pip install`. It fetches the index's pages and the files that they list, and checks each file. */
export function createPythonFetcher(options: IndexOptions): NonNullable<SandboxHost['fetchPackage']> {
  const { indexUrl, pyodideUrl, signal } = options;
  const { cache } = options;
  /** As last listed, so that a file is held to the checksum by which it was chosen. */
  const listed = new Map<string, Listed[]>();
  let lock: Promise<z.infer<typeof PyodideLock>> | undefined;

  async function page<Page>(
    server: Server,
    url: string,
    what: string,
    schema: z.ZodType<Page>,
  ): Promise<Page> {
    function parse(bytes: Uint8Array): Page {
      try {
        return schema.parse(JSON.parse(new TextDecoder().decode(bytes)));
      } catch {
        // A wifi login page, or an index that speaks only HTML.
        throw new Unreachable(
          `The answer of ${server.url} for ${what} is not a list of packages in JSON. Check the ${server.kind}'s address.`,
        );
      }
    }
    return parse(
      await freshOrCached(cache, url, async () => {
        const bytes = await download(server, url, what, 'application/vnd.pypi.simple.v1+json, */*;q=0.1');
        parse(bytes);
        return bytes;
      }),
    );
  }

  async function inIndex(name: string): Promise<Listed[]> {
    const server: Server = { kind: 'index', url: indexUrl, signal };
    const url = `${asFolder(indexUrl)}${name}/`;
    const { files } = await page(server, url, name, ProjectPage).catch((error: unknown) => {
      if (error instanceof NotFound) return { files: [] };
      throw error;
    });
    return files.map(({ filename, hashes, yanked, ...rest }) => ({
      file: {
        filename,
        sha256: hashes?.sha256?.toLowerCase(),
        requiresPython: rest['requires-python'] ?? undefined,
        yanked: Boolean(yanked),
      },
      url: new URL(rest.url, url).href,
      server,
    }));
  }

  async function inDistribution(name: string): Promise<Listed[]> {
    if (!pyodideUrl) return [];
    const server: Server = { kind: 'distribution', url: pyodideUrl, signal };
    const url = `${asFolder(pyodideUrl.replace(/pyodide-lock\.json$/, ''))}pyodide-lock.json`;
    lock ??= page(server, url, 'pyodide-lock.json', PyodideLock);
    return Object.entries((await lock).packages)
      .filter(([key]) => normalName(key) === name)
      .map(([, { file_name: path, sha256 }]) => ({
        file: { filename: path.slice(path.lastIndexOf('/') + 1), sha256, yanked: false },
        url: new URL(path, url).href,
        server,
      }));
  }

  /** One source is enough. What went wrong with the other is passed on, in case the install fails for it. */
  async function listing(name: string): Promise<PythonListing> {
    const answers = await Promise.allSettled([inIndex(name), inDistribution(name)]);
    signal?.throwIfAborted();
    const found = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    const [index] = answers;
    if (index.status === 'rejected' && found.length === 0) throw index.reason;
    listed.set(name, found);
    const failed = answers.find((answer) => answer.status === 'rejected');
    return {
      files: found.map(({ file }) => file),
      index: indexUrl,
      problem: failed && messageOf(failed.reason),
    };
  }

  async function file(name: string, filename: string): Promise<Uint8Array> {
    if (!listed.has(name)) await listing(name);
    const found = listed.get(name)?.find((each) => each.file.filename === filename);
    if (!found || !/^https?:/.test(found.url))
      throw new Error(`The index lists no web address for ${filename}, so it was not downloaded.`);
    const expected = found.file.sha256;
    if (!expected)
      throw new Error(`The index has no SHA-256 hash for ${filename}, so it was not downloaded.`);
    const matches = (bytes: Uint8Array): boolean => bytesToHex(sha256(bytes)) === expected;
    const earlier = await cache.get(`sha256:${expected}`);
    if (earlier && matches(earlier)) return earlier;
    const bytes = await download(found.server, found.url, filename, '*/*');
    if (!matches(bytes))
      throw new Error(`${filename} failed its hash check: what was sent does not match sha256:${expected}.`);
    await cache.put(`sha256:${expected}`, bytes);
    return bytes;
  }

  return async (untrusted) => {
    const { data: request } = Request.safeParse(untrusted);
    if (!request) throw new Error('That is not a valid package name.');
    if (request.kind === 'python-file') return file(request.name, request.filename);
    return new TextEncoder().encode(JSON.stringify(await listing(request.name)));
  };
}
