import { toBase64 } from '../../../../common/bytes.ts';
import type { Call } from '../../../shell/call.ts';
import { Failure, reasonOf } from '../../../shell/errors.ts';
import { baseName } from '../../../shell/paths.ts';
import { Pipe } from '../../../shell/pipe.ts';
import { decode, encode } from '../../../shell/text.ts';
import type { Releases } from '../releases.ts';
import { checkName } from '../tree.ts';

/**
 * It prints its port, then `id form path` for each request. It reads `[id, body]`: metadata, or a tarball in base64.
 * Tarballs get this registry's usual address, which is the one that a lockfile leaves out.
 */
const SERVER = String.raw`
const waiting = [];
const server = require('http').createServer(({ url, headers }, response) => {
  const form = /install-v1/.test(headers.accept) ? 'short' : 'full';
  console.log(waiting.push(response) - 1, form, url.slice(1));
});
server.keepAliveTimeout = 0;
server.listen(0, () => console.log(server.address().port));
require('readline').createInterface({ input: process.stdin }).on('close', () => process.exit()).on('line', (line) => {
  const [id, body] = JSON.parse(line);
  if (typeof body === 'string') return waiting[id].end(Buffer.from(body, 'base64'));
  for (const [version, { name, dist = {} }] of Object.entries(body?.versions ?? {}))
    dist.tarball = 'http://localhost:' + server.address().port + '/' + name + '/-/' + name.split('/').pop() + '-' + version + '.tgz';
  waiting[id].writeHead(body ? 200 : 404).end(JSON.stringify(body ?? {}));
});`;

async function bodyFor(releases: Releases, path: string, full: boolean): Promise<unknown> {
  const [given = '', file] = path.split('/-/');
  const name = checkName(given);
  if (file === undefined) return JSON.parse(decode(await releases.fetch({ kind: 'metadata', name, full })));
  const version = file.slice(`${baseName(name)}-`.length, -'.tgz'.length);
  const { integrity } = await releases.entryFor(name, version);
  return toBase64(await releases.fetch({ kind: 'tarball', name, version, integrity }));
}

/** Serves the host's packages on a port in the sandbox while `work` runs, for a real package manager to read. */
export async function withLocalRegistry<T>(
  call: Call,
  releases: Releases,
  work: (url: string) => Promise<T>,
): Promise<T> {
  const requests = new Pipe('interactive');
  const answers = new Pipe('interactive');

  async function answer(id: string, form: string, path: string): Promise<void> {
    let body: unknown = null;
    try {
      body = await bodyFor(releases, decodeURIComponent(path), form === 'full');
    } catch (error) {
      await call.complain(`warn ${reasonOf(error)}`, 0);
    }
    answers.write(encode(`${JSON.stringify([id, body])}\n`));
  }

  async function serve(): Promise<void> {
    for (let text; (text = await call.nextText(requests));) {
      for (const line of text.trim().split('\n')) {
        const [id = '', form = '', path = ''] = line.split(' ');
        answer(id, form, path).catch(() => answers.end());
      }
    }
  }

  const server = call.system.runtime
    .runNode({
      argv: ['node', '-e', SERVER],
      cwd: '/',
      env: {},
      stdin: answers,
      signal: call.signal,
      onOutput: (stream, bytes) => void (stream === 'stdout' && requests.write(bytes)),
    })
    .finally(() => requests.end());
  try {
    const port = (await call.nextText(requests))?.trim();
    if (!port) throw new Failure('the registry inside this sandbox did not start. Nothing was changed.');
    serve().catch(() => answers.end());
    return await work(`http://localhost:${port}/`);
  } finally {
    answers.end();
    await server;
  }
}
