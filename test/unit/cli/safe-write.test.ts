import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readFolder } from '../../../src/cli/folder/read-folder';
import { SentFiles } from '../../../src/cli/folder/sent-files';
import { writeChanges } from '../../../src/cli/folder/save-work';
import { backUp } from '../../../src/cli/folder/state-folder';
import { makeFolder, removeFolders, snapshot } from '../../support/disk';
import { file, folder, gone, link } from '../../support/files';
import { Random } from '../../support/random';

let stderr;
beforeEach(() => {
  stderr = '';
  vi.stubEnv('XDG_STATE_HOME', makeFolder());
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((stderr += text)));
});
afterEach(() => void (vi.unstubAllEnvs(), vi.restoreAllMocks()));
afterAll(removeFolders);

const backupIn = (text) => /^Backup: (.*)$/m.exec(text)?.[1];
const modeOf = (...path) => fs.statSync(join(...path)).mode & 0o777;

function project(files, withheld = []) {
  const root = makeFolder(files);
  const given = readFolder(root).files.filter(({ path }) => !withheld.includes(path));
  return {
    root,
    write: (changes, stranded = []) => writeChanges(root, new SentFiles(given), changes, stranded),
  };
}

test('what is replaced or deleted is first copied to a private folder, and nothing else is', () => {
  const { write } = project([file('a', '1'), file('old/b', '2', true), link('l', 'a'), file('calm', '3')]);
  write([file('new', 'n')]);
  expect(stderr).toBe('');
  write([file('a', 'changed'), gone('old'), gone('old/b'), gone('l')]);
  const backup = backupIn(stderr);
  expect(backup.startsWith(process.env.XDG_STATE_HOME)).toBe(true);
  expect([modeOf(backup), snapshot(backup)]).toEqual([
    0o700,
    { a: '1', 'old/b': '(executable) 2', l: '-> a' },
  ]);
});

test('without a backup, nothing is written', () => {
  const { root, write } = project({ a: '1' });
  vi.stubEnv('XDG_STATE_HOME', join(root, 'a'));
  expect(() => write([file('a', '2'), file('b', '2')])).toThrow(/Nothing was written.*XDG_STATE_HOME/);
  expect(snapshot(root)).toEqual({ a: '1' });
});

test('after a failed write, nothing is deleted', () => {
  const { root, write } = project({ 'old/a': '1', 'old/b': '2' });
  const rename = fs.renameSync;
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (to.endsWith('new/b')) throw Object.assign(new Error('full'), { code: 'ENOSPC' });
    rename(from, to);
  });
  const report = write([
    ...['old', 'old/a', 'old/b'].map(gone),
    folder('new'),
    file('new/a', '1'),
    file('new/b', '2'),
  ]);
  expect(report.failed).toEqual([{ path: 'new/b', reason: expect.stringContaining('ENOSPC') }]);
  expect(snapshot(root)).toEqual({ 'old/a': '1', 'old/b': '2', 'new/a': '1' });
});

test.each([
  ['as it was', 'one\ntwo\n'],
  ['and edited', 'one\ntwo\nthree\n'],
])('a file that is moved onto a withheld name, %s, stays', (_, moved) => {
  const { root, write } = project({ 'notes.txt': 'one\ntwo\n', 'secrets.txt': 's', junk: 'j' }, [
    'secrets.txt',
  ]);
  write([gone('notes.txt'), gone('junk'), file('secrets.txt', moved)]);
  expect(snapshot(root)).toEqual({ 'notes.txt': 'one\ntwo\n', 'secrets.txt': 's' });
  expect(stderr).toContain('it was moved to secrets.txt, which was not written: notes.txt');
});

test('a moved file keeps its mode, edited or not, and so does its folder', () => {
  const { root, write } = project({ 'old/a': '1', b: 'one\ntwo\n', c: 'private', d: 'public' });
  for (const [path, mode] of Object.entries({ old: 0o700, 'old/a': 0o600, b: 0o640, c: 0o600 }))
    fs.chmodSync(join(root, path), mode);
  write([
    ...['old', 'old/a', 'b', 'c'].map(gone),
    folder('new'),
    file('new/a', '1'),
    file('e', 'one\ntwo\n3\n'),
    file('d', 'private'),
  ]);
  expect(['new', 'new/a', 'e', 'd'].map((path) => modeOf(root, path))).toEqual([0o700, 0o600, 0o640, 0o600]);
});

test("work that is only in the sandbox's git stays, and that is said", () => {
  const { root, write } = project({ a: 'mine', 'new/b': 'draft', c: '1' });
  write([file('a', 'head'), gone('new'), gone('new/b'), file('c', '2')], ['a', 'new/b']);
  expect(snapshot(root)).toEqual({ a: 'mine', 'new/b': 'draft', c: '2' });
  expect(stderr).toMatch(/^Backup.*\n.*only in the sandbox's \.git.*: a, new\/b\n$/);
});

test('backups are pruned by number and by age, but never the newest of a project', () => {
  const [busy, idle] = [makeFolder({ a: '1' }), makeFolder({ a: '1' })];
  const age = (path, days) => fs.utimesSync(path, new Date(), new Date(Date.now() - days * 86_400_000));
  const [older, newer] = [backUp(idle, ['a']), backUp(idle, ['a'])];
  age(older, 400);
  age(newer, 300);
  const last = Array.from({ length: 23 }, () => backUp(busy, ['a'])).at(-1);
  expect([older, newer, last].map((path) => fs.existsSync(path))).toEqual([false, true, true]);
  expect(fs.readdirSync(dirname(last))).toHaveLength(20);
});

/** Writes the changes, and kills itself at the given call that changes the disk, a write halfway through. */
const VICTIM = `
  import fs from 'node:fs';
  import { readFolder } from './src/cli/folder/read-folder';
  import { SentFiles } from './src/cli/folder/sent-files';
  import { writeChanges } from './src/cli/folder/save-work';
  const { root, changes, fatal } = JSON.parse(fs.readFileSync(0, 'utf8'));
  for (const { node } of changes) if (node?.bytes) node.bytes = Uint8Array.from(Object.values(node.bytes));
  let calls = 0;
  for (const name of 'writeFile copyFile rename unlink rmdir mkdir symlink chmod'.split(' ')) {
    const original = fs[name + 'Sync'];
    fs[name + 'Sync'] = (...args) => {
      if (calls++ !== fatal) return original(...args);
      if (name === 'writeFile') original(args[0], args[1].subarray(0, 2));
      process.kill(process.pid, 'SIGKILL');
    };
  }
  writeChanges(root, new SentFiles(readFolder(root).files), changes, []);
  console.log(calls);
`;

test('killed at any of 20 seeded points, it has lost nothing', () => {
  const victim = join(makeFolder(), 'victim.mjs');
  buildSync({
    stdin: { contents: VICTIM, resolveDir: '.' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: victim,
  });
  const some = (folder) => Array.from({ length: 12 }, (_, index) => `${folder}/${index}`);
  const paths = [...some('old'), ...some('edited'), ...some('junk'), 'to-folder', 'to-file/x'];
  const before = Object.fromEntries(paths.map((path) => [path, `was ${path}`]));
  const changes = [
    ...['old', 'junk', 'to-file/x', ...some('old'), ...some('junk')].map(gone),
    ...some('old').map((path) => file(path.replace('old', 'new'), before[path])),
    ...some('edited').map((path) => file(path, `now ${path}`)),
    ...[folder('to-folder'), file('to-folder/x', before['to-folder']), file('to-file', before['to-file/x'])],
  ];
  function write(fatal) {
    const root = makeFolder(before);
    const input = JSON.stringify({ root, changes, fatal });
    const { stdout, stderr, signal } = spawnSync(process.execPath, [victim], { input, encoding: 'utf8' });
    const backup = backupIn(stderr);
    return { calls: Number(stdout), signal, disk: snapshot(root), saved: backup ? snapshot(backup) : {} };
  }

  const whole = write(-1);
  expect(Object.keys(whole.disk)).toHaveLength(26);
  const random = new Random(1);
  // One point in each twentieth of the work.
  for (let part = 0; part < 20; part++) {
    const fatal = Math.floor((whole.calls * (part + random.below(100) / 100)) / 20);
    const { signal, disk, saved } = write(fatal);
    expect(signal).toBe('SIGKILL');
    for (const [path, text] of Object.entries(before))
      expect([disk[path], saved[path]], `${fatal} ${path}`).toContain(text);
    for (const path of some('old')) expect(Object.values(disk), `${fatal} ${path}`).toContain(before[path]);
    for (const [path, text] of Object.entries(disk))
      if (!path.includes('.tabwright-'))
        expect([before[path], whole.disk[path]], `${fatal} ${path}`).toContain(text);
  }
});
