import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { inFolder } from '../../support/disk-shell.ts';
import { madeRelease } from '../../support/registry.ts';
import { projectWith } from './project.ts';

const RELEASES = [
  { name: 'leaf', version: '1.0.0' },
  { name: 'leaf', version: '1.2.0', funding: 'https://example.com/fund', license: { type: 'MIT' } },
  { name: 'leaf', version: '1.3.0', deprecated: 'Broken' },
  { name: 'leaf', version: '2.0.0' },
  { name: 'pinned', version: '1.0.0', dependencies: { leaf: '1.0.0' } },
  { name: 'old', version: '1.0.0', dependencies: { leaf: '^1.0.0' } },
  { name: 'old', version: '2.0.0', dependencies: { leaf: '^2.0.0' } },
  { name: 'deep', version: '1.0.0', dependencies: { old: '1', pinned: '1' } },
  { name: '@acme/tool', version: '3.0.0', bin: './cli.js', dependencies: { leaf: '2', old: '2' } },
  {
    name: 'plugin',
    version: '1.0.0',
    peerDependencies: { old: '*', absent: '1' },
    peerDependenciesMeta: { absent: { optional: true } },
  },
  {
    name: 'fast',
    version: '1.0.0',
    scripts: { postinstall: 'true' },
    dependencies: { 'fast-aix': '1' },
    optionalDependencies: { 'fast-aix': '1' },
  },
  { name: 'fast-aix', version: '1.0.0', os: ['aix'], libc: ['glibc'] },
].map((manifest) => madeRelease(manifest));

const FILES = ['package.json', 'package-lock.json'];

test.each([
  [
    'a fresh install, an addition and a removal',
    {
      dependencies: { '@acme/tool': '^3.0.0', first: 'npm:leaf@1.0.0' },
      devDependencies: { fast: '1', plugin: '*' },
    },
    {},
    ['install', 'install -D deep leaf@~1.2', 'uninstall @acme/tool'],
  ],
  [
    'workspaces and overrides, in a lockfile of version 2',
    { workspaces: ['packages/*'], dependencies: { deep: '1' }, overrides: { pinned: { leaf: '2.0.0' } } },
    { 'packages/a/package.json': '{"name":"@my/a","version":"1.0.0","dependencies":{"old":"2"}}' },
    ['install --lockfile-version=2', 'install plugin'],
  ],
])(
  'the files are byte for byte those that npm writes: %s',
  { timeout: 60_000 },
  async (_, fields, others, steps) => {
    const files = { 'package.json': `${JSON.stringify({ name: 'app', ...fields }, null, 2)}\n`, ...others };
    const { ok, registry } = await projectWith(RELEASES, {}, files);
    await inFolder(files, async (cwd) => {
      const flags = [
        '--package-lock-only',
        '--no-audit',
        '--no-update-notifier',
        `--registry=${registry.url}`,
        '--cache=cache',
      ];
      for (const step of steps) {
        await promisify(execFile)('npm', [...step.split(' '), ...flags], {
          cwd,
          env: { PATH: process.env.PATH, HOME: cwd },
        });
        const real = FILES.map((name) => readFileSync(join(cwd, name), 'utf8'));
        if (step.includes('--lockfile-version')) await ok(`cat > package-lock.json <<'END'\n${real[1]}END`);
        else expect(await ok(`npm ${step} -s && cat ${FILES.join(' ')}`), step).toBe(real.join(''));
      }
    });
  },
);

test('an install that changes nothing leaves the lockfile as another npm wrote it, and a new entry follows its habits', async () => {
  const packages = {
    '': { dependencies: { leaf: '1' } },
    'node_modules/leaf': { version: '1.0.0', integrity: RELEASES[0].integrity },
  };
  const lockfile = JSON.stringify({ packages, lockfileVersion: 3 });
  const { ok } = await projectWith(
    RELEASES,
    { dependencies: { leaf: '1' } },
    { 'npm-shrinkwrap.json': lockfile },
  );
  expect(await ok('npm install -s; cat npm-shrinkwrap.json')).toBe(lockfile);
  expect(await ok('npm install -s old@1; ls *.json; grep -c integrity npm-*; ! grep resolved npm-*')).toBe(
    'npm-shrinkwrap.json\npackage.json\n2\n',
  );
});

test("a licence that the registry's short metadata lacks is recorded all the same", async () => {
  const { ok, json, fetchPackage } = await projectWith(
    [
      madeRelease({ name: 'a', version: '1.0.0', license: 'ISC', optionalDependencies: { b: '1' } }),
      madeRelease({ name: 'b', version: '1.0.0', license: 'MIT', os: ['linux'], libc: ['musl'] }),
    ],
    {},
  );
  async function abbreviating(request) {
    const bytes = await fetchPackage(request);
    if (request.kind === 'tarball' || request.full) return bytes;
    return Buffer.from(
      Buffer.from(bytes)
        .toString()
        .replace(/"(license|libc)":[^,]*,/g, ''),
    );
  }
  await ok('npm install a', { fetchPackage: abbreviating });
  expect((await json('package-lock.json')).packages).toMatchObject({
    'node_modules/a': { license: 'ISC' },
    'node_modules/b': { license: 'MIT', libc: ['musl'] },
  });
});
