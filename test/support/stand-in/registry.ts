import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MANIFEST = { name: 'shout', version: '1.0.0', bin: { shout: 'cli.js' } };

/** A loopback npm registry with one package, `shout`, whose binary prints its argument in capitals. */
export async function startOnePackageRegistry() {
  const folder = mkdtempSync(join(tmpdir(), 'shout-'));
  mkdirSync(join(folder, 'package'));
  writeFileSync(join(folder, 'package/package.json'), JSON.stringify(MANIFEST));
  writeFileSync(
    join(folder, 'package/cli.js'),
    '#!/usr/bin/env node\nconsole.log(process.argv[2].toUpperCase())',
  );
  const tarball = execFileSync('tar', ['-cz', '-C', folder, 'package']);
  rmSync(folder, { recursive: true });

  const server = createServer((request, response) => {
    if (request.url === '/shout.tgz') return response.end(tarball);
    const versions = { '1.0.0': { ...MANIFEST, dist: { tarball: `${url}shout.tgz` } } };
    response.end(JSON.stringify({ name: 'shout', 'dist-tags': { latest: '1.0.0' }, versions }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  return { url, close: () => server.close() };
}
