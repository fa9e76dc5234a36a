import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeTar } from '../../runtime/shell/tar.ts';

const CACHE = resolve('.cache/packages');
const sha512 = (bytes) => createHash('sha512').update(bytes).digest('base64');

/** A folder in which this machine's npm has installed these packages, such as 'zod@4.1.0'. It is made only once. */
export function installedByNpm(specs) {
  const folder = join(CACHE, createHash('sha1').update(specs.join()).digest('hex').slice(0, 12));
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  writeFileSync(join(draft, 'package.json'), '{}');
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--cache', join(CACHE, 'npm')];
  execFileSync('npm', ['install', ...flags, ...specs], { cwd: draft, stdio: 'pipe' });
  // Another test file may have been quicker.
  if (existsSync(folder)) rmSync(draft, { recursive: true });
  else renameSync(draft, folder);
  return folder;
}

/** The published tarballs of these packages and of all that they need, for `startRegistry`. */
export function publishedReleases(specs) {
  const { packages } = JSON.parse(readFileSync(join(installedByNpm(specs), 'package-lock.json'), 'utf8'));
  return Object.entries(packages).flatMap(([place, entry]) => {
    if (!entry.integrity) return [];
    const { integrity, resolved: _url, dev: _dev, optional: _optional, peer: _peer, ...manifest } = entry;
    const [algorithm, digest] = integrity.split('-');
    const hex = Buffer.from(digest, 'base64').toString('hex');
    const path = join(
      CACHE,
      'npm/_cacache/content-v2',
      algorithm,
      hex.slice(0, 2),
      hex.slice(2, 4),
      hex.slice(4),
    );
    const name = place.replace(/^.*node_modules\//, '');
    return {
      manifest: { name, ...manifest },
      integrity,
      tarball: existsSync(path) ? readFileSync(path) : undefined,
    };
  });
}

/** A package of a test's own. Paths are those in the tarball's `package` folder. */
export function madeRelease(manifest, files = {}) {
  const entries = Object.entries({ 'package.json': JSON.stringify(manifest), ...files }).map(
    ([path, text]) => ({
      name: `package/${path}`,
      kind: 'file',
      mode: 0o644,
      mtime: new Date(0),
      bytes: Buffer.from(text),
      target: '',
    }),
  );
  const tarball = gzipSync(writeTar(entries));
  return { manifest, tarball, integrity: `sha512-${sha512(tarball)}` };
}

/** An npm registry on loopback, open to web pages. `releases` may be added to; of a name, the last is the latest. */
export async function startRegistry(releases) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url).slice(1);
    requests.push(path);
    const named = releases.filter(({ manifest }) => manifest.name === path.split('/-/')[0]);
    const urlOf = ({ name, version }) => `${url}/${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    const versions = named.map(({ manifest, integrity }) => [
      manifest.version,
      { ...manifest, dist: { integrity, tarball: urlOf(manifest) } },
    ]);
    const metadata =
      named.length > 0 &&
      JSON.stringify({
        name: path,
        'dist-tags': { latest: versions.at(-1)[0] },
        versions: Object.fromEntries(versions),
      });
    const body = path.includes('/-/')
      ? named.find(({ manifest }) => urlOf(manifest) === `${url}/${path}`)?.tarball
      : metadata;
    response.writeHead(body ? 200 : 404, { 'access-control-allow-origin': '*' }).end(body || '{}');
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const url = `http://127.0.0.1:${server.address().port}`;
  function close() {
    server.closeAllConnections();
    return new Promise((closed) => server.close(closed));
  }
  return { url, requests, close };
}
