import { serveFolder } from '../../src/cli/static-server';
import { denyRulesOf } from '../../src/harness/policy/may-start';
import { expect, test } from '../support/browser';
import { openEmbedded } from '../support/embedded';

const denyRules = denyRulesOf([
  { effect: 'deny', tool: 'write_file', path: 'migrations/' },
  { effect: 'deny', tool: 'read_file', path: 'privé/' },
  { effect: 'deny', tool: 'write_file', path: '/linked' },
  { effect: 'deny', command: 'rm -rf build' },
]);

/** As macOS spells it. */
const PRIVATE = 'privé'.normalize('NFD');
const FILES = {
  'db/migrations/v.sql': 'old\n',
  [`docs/${PRIVATE}/key.js`]: 'console.log("hunter22")\n',
  'real/a': 'old\n',
  linked: { link: 'real' },
  'build/out.js': '',
  'new/migrations.txt': '',
  'v.patch': '--- a/db/migrations/v.sql\n+++ b/db/migrations/v.sql\n@@ -1 +1 @@\n-old\n+new\n',
};
const KEY = `docs/${PRIVATE}/key.js`;
const node = (code) => `node -e '${code}'`;

const REFUSED = [
  'patch -p1 < v.patch',
  'git apply v.patch',
  'git clean -fd db',
  'f=db/migrations/v.sql; echo x > $f',
  'mv db gone',
  'mv new db/../migrations',
  'ln -s /workspace/db/migrations /tmp/m; echo x >> /tmp/m/v.sql',
  'echo x > real/a',
  `cp -r docs /tmp/copy`,
  `mv docs /tmp/moved`,
  `git grep --no-index hunter docs || cat ${KEY}`,
  node('fs.writeFileSync("db/migrations/new.sql", "")'),
  node('fs.rmSync("db", { recursive: true })'),
  node('fs.openSync("db/migrations/v.sql", "r+")'),
  node('fs.chmodSync("db/migrations/v.sql", 0o755)'),
  node(`require("./${KEY}")`),
  node(`fs.createReadStream("${KEY}").pipe(process.stdout)`),
  node(`child_process.execSync("cat ${KEY}", { stdio: "inherit" })`),
];

for (const isolated of [true, false]) {
  test(`deny rules hold at the files, ${isolated ? 'with' : 'without'} shared memory`, async ({
    page,
    pagesUrl,
  }) => {
    const plain = isolated ? undefined : await serveFolder({ root: '.cache/pages', port: 0, headers: {} });
    const sandbox = await openEmbedded(page, plain?.url ?? pagesUrl);
    await sandbox.load(FILES);
    // The user's own commands are free, and leave the file in a warm worker's caches.
    expect((await sandbox.run(`git init -q; node ${KEY}`)).stdout).toBe('hunter22\n');
    await sandbox.changedFiles();

    for (const command of REFUSED) {
      const { stdout, stderr, code } = await sandbox.run(command, { denyRules });
      expect
        .soft([stderr, stdout.includes('hunter22'), code > 0], command)
        .toEqual([expect.stringContaining('denied by the rule'), false, true]);
    }
    const inner = await sandbox.run(node('child_process.execSync("env rm -fr ./build/")'), { denyRules });
    expect(inner.stderr).toContain('deny rm -rf build');
    expect(await sandbox.changedFiles()).toEqual({});

    await sandbox.run('git add -A; git commit -qm One');
    const history = await sandbox.run(`git status; git diff; git log -p; git show HEAD:${KEY}`, {
      denyRules,
    });
    expect(history.stdout).toContain('are not shown');
    expect(history.stdout + history.stderr).not.toContain('hunter22');
    await sandbox.changedFiles();

    const free = `node -p 1; cat db/migrations/v.sql; ls docs/*; mkdir -p node_modules/p/migrations`;
    expect(await sandbox.run(free, { denyRules })).toMatchObject({ stdout: '1\nold\nkey.js\n', code: 0 });

    await sandbox.run(
      `git add docs real; git -c user.name=A -c user.email=a@x.test commit -m One; echo hunter33 >> ${KEY}`,
    );
    const git = await sandbox.run('git log -p; git diff; git grep hunter; git show', { denyRules });
    expect([git.stdout.includes('+old'), git.stdout.includes('hunter')]).toEqual([true, false]);
    await plain?.close();
  });
}

test("what the terminal writes is told from a running command's writes", async ({ page, pagesUrl }) => {
  await (await openEmbedded(page, pagesUrl)).load({});
  const changes = await page.evaluate(async () => {
    const sandbox = await window.ready;
    const server = await window.start('touch log; until test -f mine; do sleep 0.02; done');
    const terminal = await sandbox.openTerminal({ cols: 80, rows: 24, onOutput() {} });
    await terminal.write(`node -e 'fs.writeFileSync("mine", "")'\r`);
    await server.result;
    return (await sandbox.files.takeChanges()).map(({ path, byTerminal }) => [path, !!byTerminal]);
  });
  expect(Object.fromEntries(changes)).toEqual({ log: false, mine: true });
});
