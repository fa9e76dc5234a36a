import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readFolder } from '../../../src/cli/folder/read-folder';
import { sameNode } from '../../../src/cli/same-node';
import { bundlesOf } from '../../../src/projects/git/new-commits';
import { strandedPaths } from '../../../src/projects/git/stranded-work';
import { admitToGit } from '../../../src/worker/admission';
import { makeFolder, removeFolders } from '../../support/disk';
import { inFolder, run } from '../../support/disk-shell';
import { file } from '../../support/files';
import { everythingIn, real, repository, writeAll } from '../../support/real-git';
import { storedSession } from '../../support/stored-session';

afterAll(removeFolders);

const SHARED = Array.from({ length: 60 }, (_, index) => `SETTING_${index}=an ordinary value\n`).join('');

async function opened(root) {
  const { store, id, files } = await storedSession(readFolder(root).files);
  return [...(await files()), ...(await store.readLayer(id))];
}

/** Runs the sandbox's shell and git on these files. */
const inSandbox = (files, command) =>
  inFolder({}, async (cwd) => {
    writeAll(cwd, files);
    return { ...(await run(command, cwd)), after: readFolder(cwd).files };
  });

/** Versions of secrets in commits, a deleted file, a stash, a dropped commit, a nameless blob, the index and a message. */
const withSecrets = (pack) =>
  repository(
    {
      '.env': `${SHARED}KEY=hunter-1\n`,
      '.env.example': SHARED,
      'a.js': 'one\n',
      'deploy/.ssh/known': 'hunter-2',
    },
    `echo KEY=hunter-3 >> .env && echo two >> a.js && git rm -qr deploy && git commit -qam Two &&
     echo hunter-4 > id_rsa && git add . && git commit -qm Oops && git reset -q --hard HEAD~ &&
     echo hunter-5 > secrets.json && git stash -qu && echo KEY=hunter-6 >> .env && git add .env && git reset -q &&
     echo KEY=hunter-7 >> .env && ${pack} && echo KEY=hunter-8 > .git/COMMIT_EDITMSG`,
  );

describe.each([
  ['loose', 'true'],
  ['packed', 'git repack -adkqb'],
  [
    'packed by id, in several packs',
    'git -c repack.useDeltaBaseOffset=false repack -adq && git commit -qm E --allow-empty && git repack -dq && git multi-pack-index write',
  ],
])('a committed secret, %s,', (_, pack) => {
  test('is nowhere in the sandbox, and all else is', async () => {
    const root = withSecrets(pack);
    const files = await opened(root);
    expect(everythingIn(readFolder(root).files).match(/hunter-\d/g)).toEqual(
      expect.arrayContaining([1, 2, 3, 4, 5, 6, 7, 8].map((version) => `hunter-${version}`)),
    );
    expect(everythingIn(files)).not.toContain('hunter');
    const copy = makeFolder(files);
    real(
      copy,
      'for index in .git/objects/pack/*.idx; do [ ! -e $index ] || git verify-pack $index || exit 1; done',
    );
    const look = 'git log --format=%H -p -- a.js .env.example';
    expect(real(copy, look)).toBe(real(root, look));
    expect((await inSandbox(files, 'git show HEAD:.env.example')).stdout).toBe(SHARED);
  });

  test('looks unchanged to git, and stays in what is committed', async () => {
    const root = withSecrets(pack);
    const files = await opened(root);
    expect(
      await inSandbox(files, 'git status -s; git diff; git diff HEAD; git grep KEY; git stash'),
    ).toMatchObject({
      stdout: 'No local changes to save\n',
      stderr: '',
    });
    const { stdout, stderr, after } = await inSandbox(
      files,
      `git log -p --stat -Sone; git show HEAD:.env; git checkout -q HEAD~ && git checkout -q main && git reset -q --hard &&
       git checkout . && echo 3 >> a.js && git add -A && git commit -qam Three && ls -A`,
    );
    expect(stdout).toMatch(
      /The contents of \.env are not shown: it is withheld.*\n\.env\.example\n\.git\na\.js\n$/s,
    );
    expect(stderr).toBe('fatal: cannot show .env: it is withheld as a possible secret\n');
    const [{ bytes }] = await bundlesOf(after);
    expect(
      real(root, 'cat > .git/b && git fetch -q .git/b main && git diff --name-status HEAD FETCH_HEAD', bytes),
    ).toBe('M\ta.js\n');
  });
});

test('a secret with the same contents as an ordinary file looks unchanged too', async () => {
  const files = await opened(repository({ '.env': 'A=1\n', '.env.example': 'A=1\n', '.npmrc': '' }));
  expect((await inSandbox(files, 'git status -s; git show HEAD:.env.example')).stdout).toBe('A=1\n');
});

test.each([
  'git commit -qam Two',
  'git add -A && git commit -qm Two',
  'git add .env a.js && git commit -qm Two',
  'git commit -qm Two .env a.js',
  'git rm -rq --cached . && git add . && git commit -qm Two',
  'git stash -qu && git stash pop -q && git commit -qam Two',
])("the agent's own file of a withheld name takes the user's place in no commit: %s", async (commit) => {
  const root = repository({ '.env': 'KEY=hunter\n', '.env.example': 'KEY=\n', 'a.js': 'one\n' });
  const { stdout, after } = await inSandbox(
    await opened(root),
    `cp .env.example .env && echo two >> a.js && git status -s && ${commit} && cat .env`,
  );
  expect(stdout).toBe(' M a.js\nKEY=\n');
  const [{ bytes }] = await bundlesOf(after);
  expect(
    real(root, 'cat > .git/b && git fetch -q .git/b main && git diff --name-status HEAD FETCH_HEAD', bytes),
  ).toBe('M\ta.js\n');
});

test.each([
  'git rm -rq --cached . && git add .',
  'git rm -rq --cached . && git add -A api',
  'echo .env > .gitignore && git rm -rq --cached . && git add .',
  'echo api > .gitignore && git rm -rq --cached . && git add .',
  'echo .env > .gitignore && git rm -q --cached .env && git add -f .env',
  'git rm -q --cached .env && git add -u',
  'git rm -rq api && git add -A',
  'git mv api server && git add -A',
])('`%s` stages of withheld files what the real git stages', async (line) => {
  const root = repository({ '.env': 'hunter-1', 'api/.env': 'hunter-2', 'api/a.js': 'one\n' });
  const command = `${line} && git ls-files`;
  expect((await inSandbox(await opened(root), command)).stdout).toBe(real(root, command));
});

test('a secret is gone under its earlier name, and from submodules and nested repositories', async () => {
  const library = repository({ '.env': 'hunter-1' });
  const root = repository(
    { 'config.txt': 'hunter-2' },
    `git mv config.txt .env && git -c protocol.file.allow=always submodule -q add ${library} lib && git commit -qm Two && git clone -q ${library} nested`,
  );
  const files = await opened(root);
  expect(everythingIn(files)).not.toContain('hunter');
  expect((await inSandbox(files, 'git -C nested status -s; git status -s; git show HEAD~')).stdout).toMatch(
    /^commit .*withheld/s,
  );
});

test('a repository without secrets is left byte for byte, and one that cannot be searched loses its objects', async () => {
  const root = repository({ 'a.js': 'a' }, 'git gc -q');
  const inGit = (files) =>
    files
      .filter(({ path, node }) => path.startsWith('.git/') && node.bytes)
      .map(({ path, node }) => [path, Buffer.from(node.bytes)])
      .sort();
  expect(inGit(await opened(root))).toEqual(inGit(readFolder(root).files));
  real(root, 'chmod -R u+w .git && truncate -s 1100 .git/objects/pack/*.idx');
  const files = await opened(root);
  expect(files.filter(({ path }) => path.endsWith('.pack'))).toEqual([]);
  expect((await inSandbox(files, 'git log')).stderr).toMatch(
    /history was left out, because it could not be searched/,
  );
});

/** A repository that has committed `A=1` as api/.env, once the user has admitted the file with this text. */
async function admitting(text) {
  const files = new Map((await opened(repository({ 'api/.env': 'A=1\n' }))).map((one) => [one.path, one]));
  const admitted = [file('api/.env', text)];
  for (const one of [
    ...admitted,
    ...(await admitToGit(admitted, { read: async (path) => files.get(path)?.node })),
  ])
    files.set(one.path, one);
  return [...files.values()];
}

test('an admitted secret that differs from the committed one counts as changed, and can be removed', async () => {
  const line = 'touch api/a; git status -s; git rm -qf api/.env && git add -A && git ls-files';
  expect((await inSandbox(await admitting('A=2\n'), line)).stdout).toBe(' M api/.env\n?? api/a\napi/a\n');
});

test('once admitted, a secret is an ordinary file to git', async () => {
  const { stdout } = await inSandbox(
    await admitting('A=1\n'),
    'echo B=2 > api/.env; git diff; git stash -q; cat api/.env',
  );
  expect(stdout).toMatch(/-A=1\n\+B=2\nA=1\n$/);
});

describe('uncommitted work', () => {
  const dirty = () =>
    repository(
      { 'edited.js': 'one\ntwo\n', 'removed.js': 'r\n', 'clean.js': 'c\n', 'run.sh': 'ls\n' },
      'git branch old && echo mine >> edited.js && rm removed.js && mkdir new && echo draft > new/notes.txt && chmod +x run.sh',
    );
  const TRACKED = ['edited.js', 'removed.js', 'run.sh'];
  const ALL = ['edited.js', 'new/notes.txt', 'removed.js', 'run.sh'];

  test.each([
    ['git stash && false && git stash pop', TRACKED],
    ['git stash -u; echo x >> clean.js', ALL],
    ['echo agent >> edited.js; git stash push edited.js; echo again >> edited.js', ['edited.js']],
    ['git stash push edited.js; git stash drop', ['edited.js']],
    ['git checkout -b try; git add -A; git commit -m Try; git checkout main', ALL],
    ['git add new; git commit -m Try; git reset HEAD~; rm -r new', ['new/notes.txt']],
    ['git commit edited.js -m Try; git reset --hard HEAD~; echo x >> edited.js', ['edited.js']],
    [
      'git commit edited.js -m Try; echo x >> edited.js; git checkout HEAD~ edited.js; echo y >> edited.js',
      ['edited.js'],
    ],
    ['git commit edited.js -m Try; git revert --no-edit HEAD; echo x >> edited.js', ['edited.js']],
    [
      'git checkout -b try; git commit edited.js -m Try; git checkout main; git branch -D try; echo x >> edited.js',
      ['edited.js'],
    ],
    [
      'git stash push edited.js; echo x >> edited.js; git commit edited.js -m X; git stash drop',
      ['edited.js'],
    ],
    ['git stash -u; git stash drop; mkdir new; echo x > new/notes.txt', ALL],
    ['git stash; git stash pop; sed -i s/mine/better/ edited.js', []],
    ['git stash -u; git stash pop; sed -i s/mine/better/ edited.js; echo better > new/notes.txt', []],
    ['git stash; git stash pop; sed -i s/mine/better/ edited.js; git stash; git stash pop', []],
    ['git stash; sed -i 1ix edited.js; git commit -am X; git stash pop; sed -i s/mine/better/ edited.js', []],
    ['git commit -am Try; sed -i s/mine/better/ edited.js; git commit -a --amend -m Try', []],
    ['git commit -am Try; echo x >> edited.js; git checkout .; sed -i s/mine/better/ edited.js', []],
    ['git stash; git stash apply; echo more >> edited.js', []],
    [
      'git checkout -b try; git add -A; git commit -m Try; sed -i s/mine/better/ edited.js; git mv new moved',
      [],
    ],
    ['git checkout -b try; echo x >> edited.js; git commit -am Try; git checkout main; git merge try', []],
    ['git checkout edited.js; git clean -fd', []],
  ])('after `%s`, is only in git: %j', async (command, expected) => {
    const before = await opened(dirty());
    const { after } = await inSandbox(before, command);
    const nodeIn = (files, path) => files.find((one) => one.path === path)?.node;
    const replacements = [...new Set([...before, ...after].map(({ path }) => path))]
      .map((path) => ({ path, before: nodeIn(before, path), after: nodeIn(after, path) }))
      .filter((one) => !sameNode(one.before, one.after));
    expect(strandedPaths(after, replacements).sort()).toEqual(expected);
  });

  test('comes out in a bundle that the real git takes: branches, tags and every stash', async () => {
    const root = dirty();
    const { after } = await inSandbox(
      await opened(root),
      'git stash -u; echo 1 >> clean.js; git stash; git checkout -b try; mkdir -p a/b; echo 2 > a/b/c; git add .; git commit -m Try; git tag -am V v1; git checkout main',
    );
    const [{ refs, bytes }] = await bundlesOf(after);
    expect(refs).toEqual(['refs/heads/try', 'refs/tags/v1', 'refs/stash', 'refs/stashes/1']);
    const clone = makeFolder();
    fs.writeFileSync(join(root, 'b'), bytes);
    real(
      clone,
      `git clone -q --no-local ${root} . && git fetch -q ${root}/b 'refs/*:refs/got/*' && git fsck --strict`,
    );
    expect(
      real(
        clone,
        'git stash apply -q got/stashes/1; cat edited.js new/notes.txt; git show got/tags/v1:a/b/c',
      ),
    ).toBe('one\ntwo\nmine\ndraft\n2\n');
  });
});
