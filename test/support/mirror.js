// An npm registry on loopback that this machine's npm fills on demand. Run it alone with: node mirror.js PORT
import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const npm = (...args) => execFileSync('npm', args, { encoding: 'utf8' }).trim();

export async function startMirror(port = 0) {
  const pacote = createRequire(realpathSync(execFileSync('which', ['npm'], { encoding: 'utf8' }).trim()))(
    'pacote',
  );
  const { registry, cache } = JSON.parse(npm('config', 'list', '--json'));
  const options = { registry, cache: resolve(cache, '_cacache'), preferOffline: true };
  const requests = [];

  async function answer(path) {
    const [name, file] = path.split('/-/');
    const prefix = `${name.split('/').at(-1)}-`;
    if (file) return pacote.tarball(`${name}@${file.slice(prefix.length, -'.tgz'.length)}`, options);
    const packument = await pacote.packument(name, options);
    for (const { version, dist } of Object.values(packument.versions))
      dist.tarball = `${url}/${name}/-/${prefix}${version}.tgz`;
    return JSON.stringify(packument);
  }

  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url).slice(1);
    requests.push(path);
    const body = await answer(path).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { 'access-control-allow-origin': '*' }).end(body ?? '{}');
  });
  await new Promise((listening) => server.listen(port, '127.0.0.1', listening));
  const url = `http://127.0.0.1:${server.address().port}`;
  function close() {
    server.closeAllConnections();
    return new Promise((closed) => server.close(closed));
  }
  return { url, requests, close };
}

if (process.argv[1] === import.meta.filename)
  console.log((await startMirror(Number(process.argv[2] ?? 0))).url);
