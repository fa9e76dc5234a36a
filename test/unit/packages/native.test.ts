import { expect, test } from 'vitest';
import { substituteFor } from '../../../runtime/programs/npm/substitutes/table.ts';
import { madeRelease } from '../../support/registry.ts';
import { projectWith } from './project.ts';

const PLATFORMS = {
  'linux-x64-gnu': { os: ['linux'], cpu: ['x64'], libc: ['glibc'] },
  'linux-x64-musl': { os: ['linux'], cpu: ['x64'], libc: ['musl'] },
  'darwin-arm64': { os: ['darwin'], cpu: ['arm64'] },
  'wasm32-wasi': { cpu: ['wasm32'], dependencies: { support: '1' } },
};

/** A package as napi-rs publishes one. */
const napi = (version) => [
  madeRelease({
    name: 'fast',
    version,
    optionalDependencies: Object.fromEntries(
      Object.keys(PLATFORMS).map((one) => [`@fast/for-${one}`, version]),
    ),
  }),
  ...Object.entries(PLATFORMS).map(([one, fields]) =>
    madeRelease({ name: `@fast/for-${one}`, version, ...fields }),
  ),
];

const RELEASES = [
  ...napi('1.0.0'),
  ...napi('2.0.0'),
  madeRelease({ name: 'support', version: '1.0.0' }),
  madeRelease({ name: 'built', version: '1.0.0', hasInstallScript: true }),
  madeRelease({
    name: 'rollup',
    version: '4.5.0',
    optionalDependencies: { '@rollup/rollup-linux-x64-gnu': '4.5.0' },
  }),
  ...['3.0.0', '4.3.0', '4.4.0', '4.6.0'].map((version) =>
    madeRelease({ name: '@rollup/wasm-node', version }),
  ),
];

const ON_LINUX = 'npm_config_os=linux npm_config_cpu=x64 npm_config_libc=glibc';

test('native code is downloaded only for a machine that the files will go back to', async () => {
  const { ok } = await projectWith(RELEASES, {});
  expect(await ok('npm i -s fast; ls node_modules')).toBe('fast\n');
  expect(await ok(`${ON_LINUX} npm i -s; ls node_modules/@fast`)).toBe('for-linux-x64-gnu\n');
});

test("an install leaves the machine's native code and built addons alone, and keeps them at their package's version", async () => {
  const { ok, versionOf } = await projectWith(RELEASES, {});
  const own = 'node_modules/@fast/for-darwin-arm64/own.node node_modules/built/own.node';
  await ok(`npm i --os=darwin --cpu=arm64 fast@1 built; touch ${own}`);
  await ok(`npm install && npm install support && npm ci && npm rm support && ls ${own}`);
  await ok('npm install fast@2');
  expect(await versionOf('@fast/for-darwin-arm64')).toBe('2.0.0');
  expect(await ok('npm rm -s fast built; ls node_modules')).toBe('');
});

test('an install fetches the substitutes too, one for each version, and none shows in the project', async () => {
  const { ok } = await projectWith(RELEASES, {});
  await ok('npm install fast older@npm:fast@1');
  expect(await ok('cd /opt/substitutes; ls -d */node_modules/*/')).toBe(
    ['1.0.0', '2.0.0']
      .flatMap((version) =>
        ['@fast', 'support'].map((name) => `@fast+for-wasm32-wasi@${version}/node_modules/${name}/\n`),
      )
      .join(''),
  );
  expect(await ok("find . /tmp -name '*wasm32*' -o -name support -o -name '.substitute*'")).toBe('');
});

test('a substitute that was used once comes from the cache, without a request that would need approval', async () => {
  const { sh, ok, fetchPackage } = await projectWith(RELEASES, {});
  await ok('npm install fast@1; rm -r /opt/substitutes/*');
  const denying = {
    fetchPackage: (request) =>
      request.cachedOnly ? fetchPackage(request) : Promise.reject(new Error('Denied.')),
  };
  expect(await ok('npm rebuild >/dev/null; ls /opt/substitutes', denying)).toBe(
    '@fast+for-wasm32-wasi@1.0.0\n',
  );
  expect(
    await sh('sed -i s/1.0.0/2.0.0/g node_modules/fast/package.json; npm rebuild', denying),
  ).toMatchObject({
    exit: 1,
    stderr:
      'npm: fast is native code, and @fast/for-wasm32-wasi@2.0.0, which runs in its place, could not be fetched: Denied.\n',
  });
});

test('where a release of Rollup has no WebAssembly build, the nearest earlier one is taken', async () => {
  const { ok } = await projectWith(RELEASES, {});
  expect(
    await ok('npm i -s rollup; grep -ho "4[.0-9]*" /opt/substitutes/*/node_modules/@rollup/*/package.json'),
  ).toBe('4.4.0\n');
});

test.each([
  ['a JavaScript version of a package in the table', { name: 'typescript', version: '6.0.0' }],
  [
    'a native package that lists no binding',
    { name: 'x', version: '1.0.0', optionalDependencies: { 'x-linux-x64': '1' } },
  ],
  [
    'a binding from elsewhere',
    { name: 'x', version: '1.0.0', optionalDependencies: { 'x-linux-x64': '1', 'x-wasm32-wasi': 'npm:y@1' } },
  ],
  [
    'a version that is a path',
    { name: 'esbuild', version: '1/../..', optionalDependencies: { 'x-linux-x64': '1' } },
  ],
])('there is no substitute for %s', (_, manifest) => {
  expect(substituteFor(manifest)).toBeUndefined();
});
