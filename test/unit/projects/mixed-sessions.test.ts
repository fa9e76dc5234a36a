import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { readFolder } from '../../../src/cli/folder/read-folder';
import { SentFiles } from '../../../src/cli/folder/sent-files';
import { writeChanges } from '../../../src/cli/folder/save-work';
import { sameNode } from '../../../src/cli/same-node';
import { hashOf } from '../../../src/harness/log/blob';
import { filesOf, loadFiles } from '../../../src/harness/log/files';
import { historyOf } from '../../../src/harness/log/tree';
import { toOtlp } from '../../../src/harness/trace/otlp';
import { spansOf } from '../../../src/harness/trace/spans';
import { bundlesOf } from '../../../src/projects/git/new-commits';
import { strandedPaths } from '../../../src/projects/git/stranded-work';
import { createSession } from '../../../src/projects/new-session';
import { sessionPatch } from '../../../src/projects/patch';
import { planWriteBack, writeBack } from '../../../src/projects/write-to-folder';
import { makeLink } from '../../../src/share/link/make-link';
import { openLink, readLink } from '../../../src/share/link/open-link';
import { exportSessions } from '../../../src/share/sessions/export-sessions';
import { readExport } from '../../../src/share/sessions/read-export';
import { makeFolder, removeFolders, snapshot } from '../../support/disk';
import { diskSandbox } from '../../support/disk-sandbox';
import { run } from '../../support/disk-shell';
import { file } from '../../support/files';
import { call, reopen } from '../../support/hosted';
import { Random } from '../../support/random';
import { everythingIn, real, repository, writeAll } from '../../support/real-git';
import { newStore } from '../../support/stored-session';

// Seeded sessions of edits, moves, git commands, rewinds and reloads, on the product's worker, shell and git.
// The files are in a temporary folder, and programs run on this machine's Node. SEEDS=200 runs more of them.
const SEEDS = Number(process.env.SEEDS ?? 8);

afterAll(removeFolders);
afterEach(() => void (vi.unstubAllEnvs(), vi.restoreAllMocks()));

/** Only ever in withheld files. */
const WITHHELD = /hunter\w+/;
/** In a withheld file and also in an ordinary one. The model may see it, and a link may not hold it. */
const REPEATED = 'Zq7vR2mK9xT4pL8w';
const [NFD, ODD] = ['cafe\u0301.txt', 'odd "name" ü.txt'];

const project = () =>
  repository(
    {
      'package.json': '{ "scripts": { "test": "npm run test:unit", "test:unit": "node --test" } }',
      'sum.js':
        "module.exports = (a, b) => a + b + Number(require('fs').readFileSync(__dirname + '/offset.txt', 'utf8'));\n",
      'offset.txt': '0',
      'sum.test.js':
        "require('node:test')('adds', () => require('assert').equal(require('./sum')(1, 2), 3));\n",
      '.gitignore': 'dist/\n.env.local\n',
      '.env': 'API_KEY=hunterFirst111\n',
      'latin1.txt': Buffer.from(`caf\xe9\r\npassword ${REPEATED}\r\nend\r\n`, 'latin1'),
      'utf16.txt': Buffer.from('\ufeffwide\nend\n', 'utf16le'),
      'docs/guide.md': 'guide\nend\n',
      [NFD]: 'accent\nend\n',
      [ODD]: 'odd\nend\n',
    },
    `echo API_KEY=hunterSecond222 > .env && git commit -qam Two && git gc -q && git branch side HEAD~ &&
     echo API_KEY=hunterThird333 > .env && echo DB_URL=postgres://app:${REPEATED}@db/app > .env.local &&
     echo hunterFourth444 > secrets.txt && echo uncommitted >> docs/guide.md && printf 'untracked\\nend\\n' > notes.txt &&
     mkdir dist && echo built > dist/app.js`,
  );

const PATHS = ['latin1.txt', 'utf16.txt', 'docs/guide.md', 'notes.txt', NFD, ODD];
const bash = (command) => call('bash', { command });

function someCall(random) {
  const [path, mark] = [random.pick(PATHS), random.below(1000)];
  const target = random.pick([
    `moved-${mark}.txt`,
    'secrets.txt',
    '.env',
    'secrets.json',
    'dist/app.js',
    ...PATHS,
  ]);
  return random.pick([
    () => call('edit_file', { path: path.normalize(), old_text: 'end', new_text: `agent ${mark} end` }),
    () => call('write_file', { path: random.pick([path, target]), content: `written ${mark}\nend\n` }),
    () => call('read_file', { path: random.pick([path, '.env', '.env.local']) }),
    () => bash(`mkdir -p dist; mv '${path}' '${target}'`),
    () =>
      bash(
        random.pick([`rm '${path}'`, 'mv docs manual', 'rm -r docs; echo file > docs', `chmod +x '${path}'`]),
      ),
    () =>
      bash(
        random.pick(['git stash', 'git stash -u', 'git stash && false && git stash pop', 'git stash pop']),
      ),
    () =>
      bash(
        random.pick([
          'git add -A; git commit -m Work',
          'git commit -am Work',
          'git reset --hard',
          'git clean -fd',
        ]),
      ),
    () => bash(`git checkout -b try-${mark}; git add -A; git commit -m Try; git checkout main`),
    () =>
      bash(random.pick(['git checkout side', 'git revert HEAD', 'git checkout HEAD~ -- .', 'rm -rf .git'])),
    () =>
      bash(
        'git diff; git log -p --all; git show HEAD:.env; git show side:.env; git grep -h .; cat .env latin1.txt',
      ),
    () => call('run_tests'),
    () =>
      bash(
        random.pick([
          'echo 1 > offset.txt',
          'echo // more >> sum.js',
          "sed -i 's/node --test/echo ok/' package.json",
        ]),
      ),
  ])();
}

function sandboxWithOurShell() {
  const sandbox = diskSandbox('tabwright-shell-');
  sandbox.spawn = async (command, { onOutput }) => {
    const ended = run(command, sandbox.root, { onOutput });
    return { wait: async () => (await ended).exit, kill: async () => {} };
  };
  return sandbox;
}

async function play(random, files) {
  const store = newStore();
  const settings = { mode: 'auto', runtime: 'embedded' };
  const { id } = await createSession(store, { project: 'shop', origin: 'folder', files, settings });
  const [requests, calls] = [[], []];
  const script = () => calls.shift() ?? { text: 'Done.' };
  const open = () =>
    reopen({ id, store, script, requests, contextWindow: 1e6, sandbox: sandboxWithOurShell() });
  const some = (most) => Array.from({ length: 1 + random.below(most) }, () => someCall(random));

  let session = await open();
  for (let turn = 0; turn < 4; turn++) {
    calls.splice(0, Infinity, ...some(3));
    await session.run();
    await random.pick([
      () =>
        session.rewind(
          random.pick(session.entries.filter(({ type }) => type === 'checkpoint' || type === 'stop')).id,
        ),
      () => session.undo(session.last('user').id),
      () => session.finish().then(async () => (session = await open())),
      () =>
        session.editFiles([
          file(random.pick(['notes.txt', '.env.test', 'mine.txt']), `the user's ${turn}\nend\n`),
        ]),
      () => {},
    ])();
  }
  calls.splice(
    0,
    Infinity,
    bash('echo // last >> sum.js'),
    call('run_tests'),
    ...(random.oneIn(3) ? some(1) : []),
  );
  await session.run();
  await session.finish();
  const history = historyOf(await store.readEntries(id));
  const readBlob = async (hash) => (await store.readBlobs([hash]))[0];
  const { changes: after } = await loadFiles(filesOf(history), store.readBlobs);
  return {
    store,
    id,
    record: await store.getSession(id),
    history,
    requests,
    readBlob,
    after,
    layer: await store.readLayer(id),
  };
}

const outsideGit = (files) => files.filter(({ path }) => !/^\.git(\/|$)/.test(path));

const contentsOf = (root) => snapshot(makeFolder(outsideGit(readFolder(root).files)));

/** What `--write` does, to a copy of the folder. */
function writeAsCommandLine(files, { record, after, layer }) {
  const root = makeFolder(files);
  const given = outsideGit(files).filter(({ path }) => !record.withheld.includes(path));
  const [was, now] = [given, after].map((list) => new Map(list.map(({ path, node }) => [path, node])));
  const replacements = [...new Set([...was.keys(), ...now.keys()])]
    .map((path) => ({ path, before: was.get(path), after: now.get(path) }))
    .filter(({ before, after }) => !sameNode(before, after));
  let said = '';
  vi.stubEnv('XDG_STATE_HOME', makeFolder());
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((said += text)));
  const changes = replacements.map(({ path, after }) => ({ path, node: after ?? null }));
  const { refused, failed } = writeChanges(
    root,
    new SentFiles(given),
    changes,
    strandedPaths(layer, replacements),
  );
  expect(failed).toEqual([]);
  return {
    root,
    backup: /^Backup: (.*)$/m.exec(said)?.[1] ?? makeFolder(),
    left: refused.map(({ path }) => path),
  };
}

/** What "Write to folder" does, to a copy of the folder. */
async function writeAsPage(files, { record, history, readBlob, layer }) {
  const [root, backup] = [makeFolder(files), makeFolder()];
  const read = async (path) => fs.readFileSync(join(root, path));
  const disk = {
    read,
    hash: (path) => read(path).then(hashOf, () => undefined),
    write: async (path, bytes) => writeAll(root, [file(path, bytes)]),
    remove: async (path) => void (fs.unlinkSync(join(root, path)), real(root, 'rmdir docs || true')),
  };
  const agreed = new Map(
    outsideGit(files).flatMap(({ path, node }) => (node.bytes ? [[path, hashOf(node.bytes)]] : [])),
  );
  const pair = { disk, history, readBlob, link: { agreed, readIn: [] }, withheld: record.withheld };
  Object.assign(pair, { readLayer: async () => layer, backUp: async (saved) => writeAll(backup, saved) });
  const plan = await planWriteBack(pair);
  expect(await writeBack(pair, plan)).toEqual([]);
  return { root, backup, left: plan.flatMap(({ path, obstacle }) => (obstacle ? path : [])) };
}

async function everythingExported(store, id) {
  const { sessions, blobs } = await readExport(new File([await exportSessions(store, id)], 'export'));
  const contents = [...blobs.values()].map((bytes) => Buffer.from(bytes).toString('latin1'));
  return [JSON.stringify(sessions[0].entries), ...contents, everythingIn(sessions[0].layer)].join('\n');
}

const plain = (text) => text?.replace(/^\(executable\) /, '');
const without = (paths, files) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !paths.includes(path)));

/** In 55, a file takes the place of a folder that holds work which is only in git. */
const PLAYED = new Set([...Array.from({ length: SEEDS }, (_, index) => index + 1), 55]);

test.each([...PLAYED])('session %i loses nothing, leaks nothing and claims nothing false', async (seed) => {
  const source = project();
  const [{ files }, before] = [readFolder(source), contentsOf(source)];
  const played = await play(new Random(seed), files);
  const { store, id, record, history, requests, readBlob, after, layer } = played;
  const inSandbox = snapshot(makeFolder(after));
  const withheld = Object.fromEntries(record.withheld.map((path) => [path, before[path]]));

  const isOnlyInGit =
    plain(inSandbox['docs/guide.md']) === 'guide\nend\n' &&
    everythingIn(layer).includes('end\nuncommitted\n');

  // Every byte of the user's is on disk or in the backup, and the rest of the folder is the sandbox's.
  const written = writeAsCommandLine(files, played);
  for (const { root, backup, left } of [written, await writeAsPage(files, played)]) {
    const [onDisk, saved] = [contentsOf(root), snapshot(backup)];
    for (const [path, text] of Object.entries(before))
      expect([plain(onDisk[path]), saved[path]], path).toContain(text);
    for (const path of left) expect(onDisk[path], path).toBe(before[path]);
    const expected = without(left, { ...inSandbox, ...withheld });
    expect(
      Object.entries(without(left, onDisk))
        .map(([path, text]) => [path, plain(text)])
        .sort(),
    ).toEqual(
      Object.entries(expected)
        .map(([path, text]) => [path, plain(text)])
        .sort(),
    );
    if (isOnlyInGit) expect(onDisk['docs/guide.md']).toBe(before['docs/guide.md']);
    real(root, 'git fsck --no-dangling');
  }

  // No secret is in a request, a trace, an export, a bundle or a link.
  const trace = toOtlp(spansOf({ id, history, subagents: [] }), { prices: {}, content: true });
  expect(JSON.stringify([requests, trace])).not.toMatch(WITHHELD);
  expect(await everythingExported(store, id)).not.toMatch(WITHHELD);
  for (const { bytes } of await bundlesOf(layer)) {
    const root = makeFolder(files);
    const pack = real(
      root,
      'cat > b && git bundle unbundle b > /dev/null && ls -t .git/objects/pack/*.idx',
      bytes,
    );
    const added = pack.split('\n').find((index) => !fs.existsSync(join(source, index)));
    expect(real(root, `git show-index < ${added} | cut -d' ' -f2 | git cat-file --batch`)).not.toMatch(
      WITHHELD,
    );
  }
  for (const kind of ['run', 'playground']) {
    const { token } = await makeLink(store, { kind, record, history, secrets: 'leave-out' });
    const theirs = newStore();
    const received = await everythingExported(theirs, await openLink(theirs, readLink(token), 'refused'));
    expect(received).not.toMatch(WITHHELD);
    expect(received).not.toContain(REPEATED);
  }

  // The real git applies the patch, and that gives the sandbox's files.
  const { patch, omitted } = await sessionPatch(history, readBlob);
  const patched = makeFolder(files);
  if (patch) real(patched, 'git apply', Buffer.from(patch));
  expect(without(omitted, contentsOf(patched))).toEqual(without(omitted, { ...inSandbox, ...withheld }));

  // A folder that is called Verified passes the user's tests on this machine.
  const receipt = history
    .slice(history.findLastIndex(({ type }) => type === 'user'))
    .findLast(({ type }) => type === 'receipt');
  if (receipt?.verified && written.left.length === 0) {
    verified++;
    expect(spawnSync(process.execPath, ['--test'], { cwd: written.root }).status).toBe(0);
  }
});

let verified = 0;
test('some of those sessions ended Verified, and some did not', () => {
  expect(verified).toBeGreaterThan(0);
  expect(verified).toBeLessThan(PLAYED.size);
});
