import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { packageSource } from '../../../src/packages/package-source.ts';
import { createPackageFetcher } from '../../../src/packages/registry.ts';
import { madeRelease, startRegistry } from '../../support/registry.ts';
import { memoryCache } from './memory-cache.ts';

const release = madeRelease({ name: '@shop/tax', version: '1.0.0' });
const METADATA = { kind: 'metadata', name: '@shop/tax' };
const TARBALL = { kind: 'tarball', name: '@shop/tax', version: '1.0.0' };

async function setUp(releases = [release]) {
  const [registry, cache] = [await startRegistry(releases), memoryCache()];
  onTestFinished(registry.close);
  return { registry, cache, fetchPackage: createPackageFetcher({ registry: registry.url, cache }) };
}

async function fetcherFor(answer) {
  const server = createServer(answer);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close().closeAllConnections());
  return createPackageFetcher({
    registry: `http://127.0.0.1:${server.address().port}`,
    cache: memoryCache(),
  });
}

test('what was fetched once is there offline', async () => {
  const { registry, fetchPackage } = await setUp();
  const online = [await fetchPackage(METADATA), await fetchPackage(TARBALL)];
  await registry.close();
  expect([await fetchPackage(METADATA), await fetchPackage(TARBALL)]).toEqual(online);
  expect(Buffer.from(online[1])).toEqual(release.tarball);
  await expect(fetchPackage({ kind: 'metadata', name: 'other' })).rejects.toThrow('it is not in the cache');
});

test.each([
  ...[
    '../admin',
    '.',
    'a/b',
    'a?x=1',
    'a#b',
    '//127.0.0.1:1/a',
    '@a/..',
    'a\n',
    '',
    '-/all',
    'a'.repeat(215),
  ].map((name) => ({ kind: 'metadata', name })),
  ...['latest', '1.0.0/../../x', '1.0.0?x'].map((version) => ({ ...TARBALL, version })),
  { kind: 'url', name: 'a' },
  null,
])('a malformed request reaches nothing: %j', async (request) => {
  const { registry, fetchPackage } = await setUp();
  await expect(fetchPackage(request)).rejects.toThrow('not a valid package');
  expect(registry.requests).toEqual([]);
});

test('a tarball that differs from its checksum is refused and not kept', async () => {
  const { fetchPackage, cache } = await setUp([{ ...release, tarball: Buffer.from('swapped') }]);
  await expect(fetchPackage(TARBALL)).rejects.toThrow('failed its integrity check');
  expect([...cache.stored.keys()].filter((key) => key.endsWith('.tgz'))).toEqual([]);
});

test('a weak checksum cannot vouch for what a strong one rejects, and an unknown kind vouches for nothing', async () => {
  const { fetchPackage } = await setUp();
  const weak = `sha1-${createHash('sha1').update(release.tarball).digest('base64')}`;
  await expect(fetchPackage({ ...TARBALL, integrity: weak })).resolves.toBeDefined();
  for (const integrity of [`${weak} sha512-AAAA`, 'md5-AAAA', ''])
    await expect(fetchPackage({ ...TARBALL, integrity })).rejects.toThrow('integrity');
});

test('a store that fails does not stop an install', async () => {
  const { registry } = await setUp();
  const fail = () => Promise.reject(new Error('The disk is full.'));
  const fetchPackage = packageSource({ readPackage: fail, writePackage: fail }, { registry: registry.url });
  expect(Buffer.from(await fetchPackage(TARBALL))).toEqual(release.tarball);
});

test('a damaged cache entry is fetched again', async () => {
  const { fetchPackage, cache } = await setUp();
  await fetchPackage(TARBALL);
  for (const key of cache.stored.keys()) cache.stored.set(key, Uint8Array.of(1));
  expect(Buffer.from(await fetchPackage(TARBALL))).toEqual(release.tarball);
});

test('neither the metadata nor a redirect can send a request to another server', async () => {
  const { registry: other } = await setUp();
  const elsewhere = `${other.url}/@shop/tax/-/tax-1.0.0.tgz`;
  const fetchPackage = await fetcherFor((request, response) => {
    if (request.url.endsWith('.tgz')) response.writeHead(302, { location: elsewhere }).end();
    else
      response.end(
        JSON.stringify({
          versions: { '1.0.0': { dist: { tarball: elsewhere, integrity: release.integrity } } },
        }),
      );
  });
  await expect(fetchPackage(TARBALL)).rejects.toThrow('redirects');
  expect(other.requests).toEqual([]);
});

test('a login page is not taken for metadata', async () => {
  const fetchPackage = await fetcherFor((_request, response) => response.end('<html>Welcome to the wifi'));
  await expect(fetchPackage(METADATA)).rejects.toThrow('not package metadata');
});
