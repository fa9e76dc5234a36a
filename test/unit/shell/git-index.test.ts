import fs from 'node:fs';
import { expect, test } from 'vitest';
import { inFolder, run } from '../../support/disk-shell.ts';
import { real } from '../../support/real-git.ts';
import { memoryRuntime } from './memory-runtime.ts';

const FILES = {
  'top.txt': 'top\n',
  'app/a.js': 'a\n',
  'app/web/w.js': 'w\n',
  'app/other/o.js': 'o\n',
  'docs/d.md': 'd\n',
  ...Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`many/${index}.txt`, `${index}\n`])),
};
const COMMIT = 'git init -q -b main && git add . && git commit -qm One';
const OTHER_BRANCH =
  'git checkout -qb other && echo 2 | tee -a docs/d.md docs/new.md app/web/new.js app/other/new.js && git add . && git commit -qm Two && git checkout -q main';
const STATE =
  'git status --porcelain; git ls-files -v; git ls-files -s; git log --format=%T; find . -name .git -prune -o -type f -print | sort; cat top.txt || true';

/** The same steps in two copies, by this git and by the real one, which then reads both. */
async function expectLikeGit(setUp, steps) {
  const [ours, theirs] = await Promise.all(
    [async (cwd) => (await run(steps, cwd)).stdout, (cwd) => real(cwd, `${steps}; true`)].map((act) =>
      inFolder(FILES, async (cwd) => {
        real(cwd, `${COMMIT} && ${setUp}`);
        return [await act(cwd), real(cwd, STATE)];
      }),
    ),
  );
  expect(ours).toEqual(theirs);
}

const EDIT =
  'git status -s; echo more >> top.txt; git diff --stat; git commit -qam Edit; git add -A; git status -s';

test.each([
  ['a sparse checkout', 'git sparse-checkout set app/web'],
  ['a sparse index', 'git sparse-checkout set --sparse-index app/web'],
  ['a sparse checkout by patterns', "git sparse-checkout set --no-cone '/*' '!/docs/' '!o.js'"],
  ['version 4', 'git update-index --index-version 4'],
  ['version 4 with flags', 'git update-index --index-version 4 && git sparse-checkout set app'],
  [
    'a split index',
    'git -c splitIndex.maxPercentChange=100 update-index --split-index && git config splitIndex.maxPercentChange 100 && git rm -q many/7.txt many/99.txt && echo x | tee app/a.js many/80.txt b.txt && git add .',
  ],
  [
    'a split index in which all has changed',
    'git config splitIndex.maxPercentChange 100 && git update-index --split-index && git rm -qr many',
  ],
  [
    'skip-worktree',
    'git update-index --skip-worktree app/a.js docs/d.md && echo mine > app/a.js && rm docs/d.md',
  ],
  ['assume-unchanged', 'git update-index --assume-unchanged app/a.js && echo mine > app/a.js'],
  ['intent to add', 'echo new > new.txt && git add -N new.txt'],
])('with %s, a commit holds what the real git would put in it', (_, setUp) => expectLikeGit(setUp, EDIT));

test.each([
  'git checkout -q other',
  'git merge -q other',
  'git reset -q --hard other',
  'git reset -q other',
  'echo x >> top.txt; git stash -q; git checkout -q .; git stash pop -q',
  'git rm -qr .',
])('in a sparse checkout, `%s` leaves the absent folders absent and undeleted', (steps) =>
  expectLikeGit(`${OTHER_BRANCH} && git sparse-checkout set app/web`, steps),
);

test.each([
  'git update-index --skip-worktree top.txt; git update-index --assume-unchanged docs/d.md; echo x > top.txt; git ls-files -v top.txt docs; git status -s',
  'echo n > n.txt; git add -N n.txt; git status -s; git diff; echo x > top.txt; git add top.txt; git commit -qm x',
])('flags are set as by the real git: %s', (steps) => expectLikeGit('true', steps));

test.each(['skip-worktree', 'assume-unchanged'])('an edit that %s hides is never replaced', (flag) =>
  inFolder(FILES, async (cwd) => {
    real(
      cwd,
      `${COMMIT} && ${OTHER_BRANCH} && git update-index --${flag} docs/d.md && echo mine > docs/d.md`,
    );
    const { stderr } = await run('git reset --hard; git checkout other; git reset --hard other', cwd);
    expect(stderr.match(/would be overwritten/g)).toHaveLength(2);
    expect(fs.readFileSync(`${cwd}/docs/d.md`, 'utf8')).toBe('mine\n');
  }),
);

test('git shows nothing of a file that may not be read, under any name that it has had', async () => {
  const runtime = await memoryRuntime({
    'old.txt': 'salary 1\n',
    'private/b.txt': 'bonus 1\n',
    'open.txt': 'one\n',
  });
  const sh = (command, host) => run(command, '/workspace', { ...runtime, ...host });
  await sh(
    'git init; git add .; git commit -m 1; git mv old.txt private/a.txt; echo bonus 2 > private/b.txt; git commit -am 2; echo bonus 3 > private/b.txt; echo salary 9 > private/new.txt; echo two > open.txt',
  );
  const ids = (await sh('git ls-tree -r HEAD~ | cut -f1 | cut -d" " -f3')).stdout.trim().split('\n');
  const guarded = { fs: { ...runtime.fs, readDenied: (path) => path.startsWith('/workspace/private/') } };
  const { stdout, stderr } = await sh(
    `git diff; git diff HEAD~; git log -p; git log --oneline -S2; git show HEAD~:old.txt; git show HEAD:private/b.txt; git show :private/a.txt
     git grep .; git blame private/b.txt; git diff --check HEAD~; for id in ${ids.join(' ')}; do git cat-file -p $id; done
     git add -A; git stash; git stash show -p; git checkout HEAD~`,
    guarded,
  );
  expect(stdout + stderr).not.toMatch(/salary|bonus/);
  expect(stdout).toMatch(
    /\+two.*private\/b\.txt are not shown: the project's rules deny.*open\.txt:two.*^one$/ms,
  );
  expect((await sh('cat private/b.txt')).stdout).toBe('bonus 3\n');
});
