import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { inFolder, run } from '../../support/disk-shell.ts';
import { real as realGit } from '../../support/real-git.ts';
import { memoryShell } from './memory-runtime.ts';
import { SAMPLE_PROJECT } from './sample-project.ts';

test('the real git and this one can take turns in one repository, packed or not', () =>
  inFolder(SAMPLE_PROJECT, async (cwd) => {
    const env = { PATH: process.env.PATH, HOME: '/nonexistent', GIT_CONFIG_NOSYSTEM: '1' };
    const real = (command) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
    real(
      'git init && git config user.name A && git config user.email a@example.com && git add . && git commit -m One && git tag -am v v1 && git gc',
    );
    const work =
      'echo a >> README.md && git commit -am Two && echo b >> README.md && git stash && echo c > é && git add . && rm .env';
    expect(await run(work, cwd)).toMatchObject({ exit: 0, stderr: '' });
    real('git fsck --strict');
    const look =
      'git status && git log --decorate --stat && git diff v1 && git stash list && git stash show -p';
    expect((await run(look, cwd)).stdout).toBe(real(look));
  }));

test.each(['short', 'full', 'fuller'])('the format %s is laid out as the real git does', (format) =>
  inFolder({ a: 'one\n' }, async (cwd) => {
    realGit(cwd, 'git init && git add . && git commit -m One && echo two > a');
    realGit(cwd, "git commit -am Two -m 'And why.' --author 'B <b@example.com>' --date 2020-01-02T03:04:05Z");
    const look = `git log --pretty=${format} && git show --stat --format=${format}`;
    expect((await run(look, cwd)).stdout).toBe(realGit(cwd, look));
  }),
);

test('a conflict is refused whole, and the stash is kept', async () => {
  const sh = await memoryShell({ a: 'one\n', b: 'one\n' });
  await sh(
    'git init; git add .; git commit -m 1; echo mine | tee a b; git stash; echo theirs > b; git commit -am 2',
  );
  expect(await sh('git stash pop')).toMatchObject({
    exit: 1,
    stderr: expect.stringMatching(/CONFLICT.* b\n.*nothing was changed/),
  });
  expect((await sh('cat a b; git status -s; git stash list | wc -l')).stdout).toBe('one\ntheirs\n1\n');
});

test('a checkout made with CRLF line ends is not all modified, where the repository says so', async () => {
  const sh = await memoryShell({ a: 'one\ntwo\n', '.gitattributes': '* text=auto\n' });
  await sh("git init; git add .; git commit -m 1; printf 'one\\r\\ntwo\\r\\n' > a");
  expect(await sh('git status -s')).toEqual({ stdout: '', stderr: '', exit: 0 });
});

test.each([
  ['git push', 'needs the network'],
  ['git rebase main', 'It has: add, apply'],
  ['git add -p', "unsupported option '-p'"],
  ['git commit --allow-empty', 'give it with -m'],
  ["git apply <<< $'--- /dev/null\\n+++ b/../out\\n@@ -0,0 +1 @@\\n+x'", 'invalid path'],
])('%s fails and says why', async (command, message) => {
  const { exit, stderr } = await (await memoryShell())(`git init -q; ${command}`);
  expect([exit > 0, stderr]).toEqual([true, expect.stringContaining(message)]);
});
