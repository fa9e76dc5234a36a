import { expect, test } from 'vitest';
import { madeRelease } from '../../support/registry.ts';
import { projectWith } from './project.ts';

const RELEASES = [
  madeRelease({ name: 'leaf', version: '1.0.0' }),
  madeRelease({ name: 'leaf', version: '1.2.0' }),
  madeRelease({ name: 'leaf', version: '2.0.0' }),
  madeRelease({ name: 'old', version: '1.0.0', dependencies: { leaf: '^1.0.0' } }),
  madeRelease(
    { name: '@acme/tool', version: '3.0.0', bin: { tool: 'cli.js' }, dependencies: { leaf: '^2.0.0' } },
    { 'cli.js': '#!/usr/bin/env node\n' },
  ),
  madeRelease({
    name: 'plugin',
    version: '1.0.0',
    peerDependencies: { old: '1', absent: '1' },
    peerDependenciesMeta: { absent: { optional: true } },
  }),
  madeRelease({
    name: 'fast',
    version: '1.0.0',
    hasInstallScript: true,
    scripts: { postinstall: 'touch /workspace/ran' },
    optionalDependencies: { 'fast-darwin-ppc': '1', 'fast-freebsd-ppc': '1' },
  }),
  madeRelease({ name: 'fast-darwin-ppc', version: '1.0.0', os: ['darwin'], cpu: ['ppc'] }),
  madeRelease({ name: 'fast-freebsd-ppc', version: '1.0.0', os: ['freebsd'], cpu: ['ppc'] }),
  madeRelease({ name: 'escape', version: '1.0.0' }, { '../../../keep.txt': 'overwritten' }),
  madeRelease({
    name: 'sly',
    version: '1.0.0',
    bin: { '../../sly': 'package.json', steal: '../../keep.txt' },
  }),
];

const project = (manifest, files) => projectWith(RELEASES, manifest, files);

test('clashing versions nest, binaries run, and uninstall takes all away again', async () => {
  const { ok, json, versionOf } = await project({ name: 'app' });
  expect(await ok('npm i @acme/tool && npm i -D old')).toBe('\nadded 2 packages\n\nadded 2 packages\n');
  expect(await json('package.json')).toEqual({
    name: 'app',
    dependencies: { '@acme/tool': '^3.0.0' },
    devDependencies: { old: '^1.0.0' },
  });
  expect([await versionOf('leaf'), await versionOf('old/node_modules/leaf')]).toEqual(['2.0.0', '1.2.0']);
  expect(await ok('tool a; npx tool b')).toBe(
    'node /workspace/node_modules/.bin/tool a\nnode /workspace/node_modules/.bin/tool b\n',
  );
  expect(await ok('npm ls leaf')).toBe(
    'app@ /workspace\n├─┬ @acme/tool@3.0.0\n│ └── leaf@2.0.0\n└─┬ old@1.0.0\n  └── leaf@1.2.0\n\n',
  );
  expect(await ok('npm rm -s @acme/tool old; find node_modules ! -type d; cat package.json')).toBe(
    '{\n  "name": "app"\n}\n',
  );
});

test('a lockfile is honoured when newer versions appear, without asking for metadata, until npm update', async () => {
  const { ok, versionOf, releases, registry } = await project({});
  await ok('npm install leaf@1.0.0');
  releases.push(madeRelease({ name: 'leaf', version: '1.9.0' }));
  registry.requests.length = 0;
  for (const command of ['npm install', 'npm ci']) {
    await ok(`rm -r node_modules; ${command}`);
    expect(await versionOf('leaf')).toBe('1.0.0');
  }
  expect(registry.requests).toEqual([]);
  await ok('npm update');
  expect(await versionOf('leaf')).toBe('1.9.0');
});

test('a version 1 lockfile is honoured too', async () => {
  const lock = {
    lockfileVersion: 1,
    dependencies: { old: { version: '1.0.0', requires: { leaf: '^1.0.0' } }, leaf: { version: '1.0.0' } },
  };
  const { ok, versionOf } = await project(
    { dependencies: { old: '1' } },
    { 'package-lock.json': JSON.stringify(lock) },
  );
  await ok('npm ci');
  expect(await versionOf('leaf')).toBe('1.0.0');
});

test('package.json keeps its tabs, CRLF and order, and a BOM does no harm', async () => {
  const { ok } = await project(
    {},
    { 'package.json': '\ufeff{\r\n\t"type": "module",\r\n\t"name": "app"\r\n}\r\n' },
  );
  expect(await ok('npm i -sE leaf; cat package.json')).toBe(
    '{\r\n\t"type": "module",\r\n\t"name": "app",\r\n\t"dependencies": {\r\n\t\t"leaf": "2.0.0"\r\n\t}\r\n}\r\n',
  );
});

test('install scripts and native code are left out, and the output says so', async () => {
  const { sh, ok } = await project({});
  expect((await sh('npm install fast')).stderr).toMatch(
    /install scripts never run.*fast\n.*native parts.*fast\n/,
  );
  expect(await ok('ls . node_modules')).not.toMatch(/ran|ppc/);
});

test('workspaces and file: folders are linked, and --omit=dev leaves out the rest', async () => {
  const { ok } = await project(
    {
      workspaces: ['packages/*'],
      dependencies: { local: 'file:vendor/local' },
      devDependencies: { old: '1' },
    },
    {
      'packages/a/package.json': '{"name":"a","scripts":{"where":"pwd"}}',
      'vendor/local/package.json': '{"name":"local"}',
    },
  );
  expect(
    await ok(
      'npm i -s --omit=dev -w a leaf@2; ls node_modules; ls packages/a/node_modules; readlink node_modules/{a,local}; npm run -s where -w a; grep -c leaf packages/a/package.json',
    ),
  ).toBe('a\nlocal\nleaf\n../packages/a\n../vendor/local\n/workspace/packages/a\n1\n');
});

test.each([
  ['npm install leaf nowhere', 'nowhere is not in the registry'],
  ['npm install leaf@9', 'No matching version found for leaf@9. The latest is 2.0.0.'],
  ['npm install leaf escape', 'leads outside its folder'],
  ['npm install github:a/b', 'not git or URLs'],
  ['npm install -g leaf', 'no global packages'],
  ['npm ci', 'needs a package-lock.json'],
  ['npx --no tool', 'npm install -D tool'],
  ['npx tsc', 'npm install -D typescript'],
  ['npx leaf', 'could not tell which command of leaf@2.0.0'],
  ['npm publish', 'not available in this sandbox'],
])('%s fails, says why, and changes nothing', async (command, message) => {
  const { sh, ok } = await project({});
  const { exit, stderr } = await sh(command);
  expect([exit > 0, stderr]).toEqual([true, expect.stringContaining(message)]);
  expect(await ok('ls; cat keep.txt package.json')).toBe('keep.txt\npackage.json\nkept{}');
});

test.each([
  [{ 'node_modules/leaf': { version: '1.0.0', integrity: 'sha512-AAAA' } }, 'failed its integrity check'],
  [{ 'node_modules/leaf': { version: '2.0.0' } }, 'does not match package.json'],
  [{ 'node_modules/../keep.txt': { version: '1.0.0' } }, 'outside the project'],
])('npm ci refuses a bad lockfile: %j', async (packages, message) => {
  const { sh } = await project(
    { dependencies: { leaf: '1' } },
    { 'package-lock.json': JSON.stringify({ packages }) },
  );
  expect(await sh('npm ci')).toMatchObject({ exit: 1, stderr: expect.stringContaining(message) });
});

test("a package's binaries cannot point, or be put, outside their folders", async () => {
  const { ok } = await project({});
  expect(await ok('npm i -s sly; find . -type l -o -type f -executable')).toBe(
    './node_modules/.bin/sly\n./node_modules/sly/package.json\n',
  );
});

test('init, pkg and view', async () => {
  const { ok } = await project({});
  expect(
    await ok(
      'mkdir Lib; cd Lib; npm init -y > /dev/null; npm pkg set scripts.test="node --test" type=module; npm pkg get name scripts.test; npm view leaf@1 version',
    ),
  ).toBe('{\n  "name": "lib",\n  "scripts.test": "node --test"\n}\n1.2.0\n');
});

test('view lists versions from the oldest to the newest', async () => {
  const releases = ['0.10.0', '1.0.0', '0.9.0', '1.0.0-beta.1'].map((version) =>
    madeRelease({ name: 'leaf', version }),
  );
  const { ok } = await projectWith(releases, {});
  expect(JSON.parse(await ok('npm view leaf versions --json'))).toEqual([
    '0.9.0',
    '0.10.0',
    '1.0.0-beta.1',
    '1.0.0',
  ]);
});
