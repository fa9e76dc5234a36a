import { expect, test } from 'vitest';
import { madeRelease } from '../../support/registry.ts';
import { projectWith } from './project.ts';

const SHOW = '#!/bin/sh\necho "${0##*/} $* by ${npm_config_user_agent%%/*}"\n';

const RELEASES = [
  madeRelease({ name: 'leaf', version: '1.0.0' }),
  madeRelease({ name: 'leaf', version: '1.2.0' }),
  madeRelease({ name: 'leaf', version: '2.0.0' }),
  madeRelease(
    { name: '@acme/tool', version: '1.0.0', bin: { hammer: 'cli' }, dependencies: { leaf: '^1.0.0' } },
    { cli: SHOW },
  ),
  madeRelease({ name: '@acme/tool', version: '2.0.0', bin: { drill: 'cli' } }, { cli: SHOW }),
  madeRelease({ name: 'create-app', version: '1.0.0', bin: 'cli' }, { cli: SHOW }),
  madeRelease({ name: '@acme/create', version: '1.0.0', bin: 'cli' }, { cli: SHOW }),
];

test.each([
  ['npx @acme/tool@1 --fast', 'hammer --fast by npm'],
  ['npx -y -p @acme/tool drill a', 'drill a by npm'],
  ['npm exec --yes @acme/tool -- -v', 'drill -v by npm'],
  ['npm create app@latest here -- --template x', 'create-app here --template x by npm'],
  ['npm init @acme x', 'create x by npm'],
  ['pnpm create app here --template x', 'create-app here --template x by pnpm'],
  ['pnpm dlx @acme/tool -v', 'drill -v by pnpm'],
  ['yarn create app here', 'create-app here by yarn'],
])('%s downloads the package and runs it, outside the project', async (command, printed) => {
  const { ok } = await projectWith(RELEASES, {});
  expect(await ok(`${command}; ls -A`)).toBe(`${printed}\nkeep.txt\npackage.json\n`);
});

test('npx takes what the project has without asking the registry, even if its links were lost', async () => {
  const { ok, registry } = await projectWith(RELEASES, {});
  await ok('npm install @acme/tool@1; rm -r node_modules/.bin; chmod -x node_modules/@acme/tool/cli');
  registry.requests.length = 0;
  expect(await ok('npx @acme/tool a; npx hammer b')).toBe('hammer a by npm\nhammer b by npm\n');
  expect(registry.requests).toEqual([]);
  expect(await ok('npx @acme/tool@2 c')).toBe('drill c by npm\n');
});

const MEMBERS = {
  'packages/app/package.json': {
    name: '@my/app',
    scripts: { say: 'echo app', fail: 'exit 3' },
    dependencies: { lib: 'workspace:*' },
  },
  'packages/lib/package.json': {
    name: 'lib',
    version: '1.0.0',
    scripts: { presay: 'echo first', say: 'echo lib' },
  },
  'packages/old/package.json': { name: 'old', scripts: { say: 'echo old' } },
  // As pnpm on Windows leaves it: a script, with no executable bit.
  'node_modules/.bin/show': SHOW,
};

test.each([
  ['pnpm -s say --a b', 'root --a b'],
  ['pnpm run -s say -x', 'root -x'],
  ['pnpm show 1; pnpm exec show 2', 'show 1 by pnpm,show 2 by pnpm'],
  ['pnpm -rs say', 'first,lib,app'],
  ['pnpm -s --filter app say', 'app'],
  ['pnpm -s -F @my/app... run say', 'first,lib,app'],
  ["pnpm -s -F '...^lib' say", 'app'],
  ["pnpm -F './packages/*' -F '!lib' exec pwd", '/workspace/packages/app'],
  ['pnpm -s -C packages/app say; cd packages/app; pnpm -sw say', 'app,root'],
  ['pnpm -rs fail; echo $?; pnpm -r nothing; echo $?; pnpm nothing; echo $?', '3,1,1'],
  ['yarn -s say -- --a; yarn run show 1', 'root --a,show 1 by yarn'],
  ['yarn -s workspace @my/app say; yarn -s workspace @my/app fail; echo $?', 'app,3'],
  ['yarn -s workspaces foreach -At run say', 'first,lib,app'],
  ['npm run -s say -ws', 'app,first,lib'],
])('%s', async (command, lines) => {
  const { ok } = await projectWith(
    [],
    { scripts: { say: 'echo root' } },
    {
      ...MEMBERS,
      'pnpm-workspace.yaml': "\ufeffpackages:\r\n  - packages/*\r\n  - '!packages/old'\r\n",
    },
  );
  expect((await ok(command)).trim().split('\n').join()).toBe(lines);
});

const MANIFEST = { dependencies: { '@acme/tool': '^1.0.0', leaf: '*' } };

const LOCKFILES = [
  [
    'pnpm-lock.yaml',
    `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      '@acme/tool': { specifier: ^1.0.0, version: 1.0.0 }
      leaf: { specifier: '*', version: 1.2.0 }
packages:
  '@acme/tool@1.0.0': { resolution: { integrity: ${RELEASES[3].integrity} } }
  leaf@1.0.0: { resolution: { integrity: ${RELEASES[0].integrity} } }
  leaf@1.2.0: { resolution: { integrity: ${RELEASES[1].integrity} } }
snapshots:
  '@acme/tool@1.0.0': { dependencies: { leaf: 1.0.0 } }
  leaf@1.0.0: {}
  leaf@1.2.0: {}
`,
  ],
  [
    'pnpm-lock.yaml',
    `lockfileVersion: '6.0'
dependencies:
  '@acme/tool': { specifier: ^1.0.0, version: 1.0.0 }
  leaf: { specifier: '*', version: 1.2.0 }
packages:
  /@acme/tool@1.0.0: { resolution: {}, dependencies: { leaf: 1.0.0 } }
  /leaf@1.0.0: { resolution: {} }
  /leaf@1.2.0: { resolution: {} }
`,
  ],
  [
    'yarn.lock',
    `# yarn lockfile v1

"@acme/tool@^1.0.0":
  version "1.0.0"
  integrity ${RELEASES[3].integrity}
  dependencies:
    leaf "^1.0.0"

leaf@*, "leaf@>= 1.1":
  version "1.2.0"

leaf@^1.0.0:
  version "1.0.0"
`.replaceAll('\n', '\r\n'),
  ],
  [
    'yarn.lock',
    `__metadata:
  version: 8
"@acme/tool@npm:^1.0.0":
  version: 1.0.0
  dependencies:
    leaf: "npm:^1.0.0"
"leaf@npm:*":
  version: 1.2.0
"leaf@npm:^1.0.0":
  version: 1.0.0
`,
  ],
];

test.each(LOCKFILES)(
  '%s (%#) is installed exactly, by any command, and stays the only lockfile',
  async (name, text) => {
    const { sh, ok, versionOf } = await projectWith(RELEASES, MANIFEST, { [name]: text });
    const manager = name.slice(0, 4);
    expect(await ok(`npm install; ${manager} install --frozen-lockfile; ${manager} hammer`)).toBe(
      `\nadded 3 packages\n\nup to date\nhammer  by ${manager}\n`,
    );
    const inner =
      manager === 'pnpm' ? '.pnpm/@acme+tool@1.0.0/node_modules/leaf' : '@acme/tool/node_modules/leaf';
    expect([await versionOf('leaf'), await versionOf(inner)]).toEqual(['1.2.0', '1.0.0']);

    // This registry has no pnpm to write the lockfile with.
    const refusal = manager === 'pnpm' ? 'pnpm is not in the registry' : `would change ${name}`;
    for (const command of ['npm install create-app', `${manager} add create-app`, `${manager} remove leaf`])
      expect(await sh(command)).toMatchObject({ exit: 1, stderr: expect.stringContaining(refusal) });
    expect(
      await sh(`npm pkg set dependencies.create-app=1; ${manager} install --frozen-lockfile`),
    ).toMatchObject({
      exit: 1,
      stderr: expect.stringContaining(`${name} does not match package.json: it lacks create-app@1`),
    });
    expect(await ok(`ls; cat ${name}`)).toBe(`keep.txt\nnode_modules\npackage.json\n${name}\n${text}`);
  },
);

test.each([
  [
    'pnpm-lock.yaml',
    LOCKFILES[0][1].replace(RELEASES[1].integrity, RELEASES[0].integrity),
    'failed its integrity check',
  ],
  [
    'pnpm-lock.yaml',
    LOCKFILES[0][1].replace('{ leaf: 1.0.0 }', '{ ../../keep.txt: leaf@1.0.0 }'),
    'not a valid package name',
  ],
  ['pnpm-lock.yaml', 'lockfileVersion: 5.4', 'reads only 6 to 9'],
  ['pnpm-lock.yaml', '<<<<<<< HEAD\na: [', 'not valid YAML'],
  ['bun.lock', '{}', 'cannot read bun.lock'],
])('a %s that cannot be honoured changes nothing (%#)', async (name, text, message) => {
  const { sh, ok } = await projectWith(RELEASES, MANIFEST, { [name]: text });
  expect(await sh('npm install')).toMatchObject({ exit: 1, stderr: expect.stringContaining(message) });
  expect(await ok(`rm ${name}; ls`)).toBe('keep.txt\npackage.json\n');
});

test('without a lockfile, pnpm installs from package.json and its catalog, and says that it wrote none', async () => {
  const { sh, ok, json, versionOf } = await projectWith(
    RELEASES,
    { dependencies: { leaf: 'catalog:' } },
    {
      'pnpm-workspace.yaml': 'catalog:\n  leaf: ~1.0.0\n',
    },
  );
  expect((await sh('pnpm add -D create-app')).stderr).toContain('no lockfile was written');
  expect([await versionOf('leaf'), (await json('package.json')).devDependencies]).toEqual([
    '1.0.0',
    { 'create-app': '^1.0.0' },
  ]);
  expect(await ok('npm install -s; ls')).toBe('keep.txt\nnode_modules\npackage.json\npnpm-workspace.yaml\n');
});
