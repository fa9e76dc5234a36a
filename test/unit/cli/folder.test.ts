import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { pack, unpack } from '../../../src/cli/pack';
import { openFolder, readFolder } from '../../../src/cli/folder/read-folder';
import { SentFiles } from '../../../src/cli/folder/sent-files';
import { writeBack } from '../../../src/cli/folder/write-back';
import { LIMITS } from '../../../src/sandbox/sandbox';
import { makeFolder, removeFolders, snapshot } from '../../support/disk';
import { BINARY, file, folder, gone, link, textsOf } from '../../support/files';

afterAll(removeFolders);

function project(files) {
  const root = makeFolder(files);
  const given = readFolder(root).files;
  return { root, given, write: (...changes) => writeBack(root, new SentFiles(given), changes, () => {}) };
}
const refusedIn = ({ refused }) => refused.map(({ path }) => path).sort();

describe('reading a folder', () => {
  test('keeps bytes, modes and links through packing, and reads nothing that a link leads to', () => {
    const outside = makeFolder({ secret: 'x' });
    const files = [
      file('a.bin', BINARY, true),
      folder('empty'),
      link('out', outside),
      link('node_modules', outside),
    ];
    expect(unpack(Buffer.concat(pack(project(files).given)))).toEqual(files);
  });

  test('follows a node_modules that is shared, and keeps an absolute link into the folder working', () => {
    const shared = makeFolder({ 'node_modules/x.js': 'x' });
    const root = makeFolder([link('node_modules', join(shared, 'node_modules'))]);
    fs.symlinkSync(join(root, 'a'), join(root, 'b'));
    const { files } = readFolder(root);
    expect([files[0], textsOf(files)]).toEqual([link('b', 'a'), { 'node_modules/x.js': 'x' }]);
  });

  test('reads .gitignore as git does: by letter case, and with the nearest file deciding', () => {
    const root = makeFolder({
      '.gitignore': '*.log',
      'a.log': '',
      'B.LOG': '',
      'kept/.gitignore': '!*.log',
      'kept/c.log': '',
    });
    const paths = Object.keys(textsOf(readFolder(root, 'source').files));
    expect(paths.filter((path) => /log$/i.test(path))).toEqual(['B.LOG', 'kept/c.log']);
  });

  test('leaves out .git and ignored files only when they do not fit, and else refuses', () => {
    const root = makeFolder({
      '.git/HEAD': '',
      '.gitignore': 'out\nnode_modules',
      'node_modules/x': '',
      'out/a': '',
    });
    const grow = (path, size) => (
      fs.writeFileSync(join(root, path), ''),
      fs.truncateSync(join(root, path), size)
    );
    grow('film.mp4', LIMITS.fileBytes + 1);
    expect(Object.keys(textsOf(readFolder(root).files))).toHaveLength(4);
    for (const name of 'abcdefghijklmnopq') grow(`out/${name}`, LIMITS.fileBytes);
    const { files, notes } = readFolder(root);
    expect(Object.keys(textsOf(files))).toEqual(['.gitignore', 'node_modules/x']);
    expect(notes.join()).toMatch(/\.git,.*\.gitignore.*film\.mp4/);
    fs.rmSync(join(root, '.gitignore'));
    expect(() => readFolder(root)).toThrow(/does not fit in the sandbox.*smaller folder/);
    fs.renameSync(join(root, 'out'), join(root, 'node_modules/out'));
    expect(() => readFolder(root)).toThrow(/does not fit in the sandbox.*--no-node-modules/);
    expect(Object.keys(textsOf(readFolder(root, 'all-but-packages').files))).toEqual(['.git/HEAD']);
  });

  test('reads each file only when it is wanted, the packages last, and records the first pass alone', () => {
    const root = makeFolder({ 'node_modules/x': 'package', z: 'old' });
    const sent = new SentFiles();
    const folder = openFolder(
      root,
      'all',
      () => {},
      (one) => sent.add(one),
    );
    fs.writeFileSync(join(root, 'z'), 'first');
    expect(Object.entries(textsOf([...folder]))).toEqual([
      ['z', 'first'],
      ['node_modules/x', 'package'],
    ]);
    fs.writeFileSync(join(root, 'z'), 'second');
    const [again] = folder;
    expect([sent.matches('z', file('z', 'first').node), sent.matches('z', again.node)]).toEqual([
      true,
      false,
    ]);
  });
});

describe('--write', () => {
  test('writes, deletes and changes the kind of paths, and keeps a private mode', () => {
    const { root, write } = project({ a: '1', 'old/deep/b': '1', 'dir/c': '1', plain: '1' });
    fs.chmodSync(join(root, 'a'), 0o600);
    const deletions = ['old', 'old/deep', 'old/deep/b', 'dir/c'].map(gone);
    const report = write(
      file('a', '2'),
      ...deletions,
      file('dir', 'f', true),
      folder('plain'),
      link('plain/l', '/workspace/a'),
    );
    expect(snapshot(root)).toEqual({ a: '2', dir: '(executable) f', 'plain/l': '-> ../a' });
    expect([fs.statSync(join(root, 'a')).mode & 0o777, fs.existsSync(join(root, 'old'))]).toEqual([
      0o600,
      false,
    ]);
    expect(report).toEqual({
      written: ['a', 'dir', 'plain/l'],
      deleted: ['plain', 'old/deep/b', 'dir/c'],
      refused: [],
      failed: [],
    });
  });

  test('never reaches outside the folder: not by name, through a link or through a hard link', () => {
    const outside = makeFolder({ x: 'safe', hard: 'safe' });
    const root = makeFolder([
      link('out', outside),
      link('leaf', join(outside, 'x')),
      file('swapped/x', 'safe'),
    ]);
    fs.linkSync(join(outside, 'hard'), join(root, 'hard'));
    const given = readFolder(root).files;
    fs.rmSync(join(root, 'swapped'), { recursive: true });
    fs.symlinkSync(outside, join(root, 'swapped'));
    const escapes = [`../${outside.split('/').at(-1)}/x`, join(outside, 'x'), 'out/new', 'out/x'];
    const changes = [...escapes, 'leaf', 'hard'].map((path) => file(path, 'evil'));
    expect(
      refusedIn(writeBack(root, new SentFiles(given), [...changes, gone('swapped/x')], () => {})),
    ).toEqual([...escapes, 'swapped/x'].sort());
    expect(snapshot(outside)).toEqual({ x: 'safe', hard: 'safe' });
  });

  test('makes no link that leads outside', () => {
    const targets = ['..', '../../x', '/etc', 'here/..', '../../workspace/x'];
    const links = targets.map((target, index) => link(index ? `a/l${index}` : 'l0', target));
    const { root, write } = project([link('a/here', '..')]);
    expect(write(...links, link('a/fine', '../b/c')).refused).toHaveLength(targets.length);
    expect(snapshot(root)).toEqual({ 'a/here': '-> ..', 'a/fine': '-> ../b/c' });
  });

  test('never touches .git, however it is spelled or wherever it lies', () => {
    const { root, write } = project([file('.git/HEAD', 'main'), link('alias', '.git')]);
    const before = snapshot(root);
    const paths = [
      '.git/hooks/pre-commit',
      '.GIT/config',
      'sub/.git',
      '.g\u200cit/x',
      'GIT~1/x',
      '.git./x',
      'alias/x',
    ];
    write(gone('.git'), gone('.git/HEAD'), ...paths.map((path) => file(path, 'evil')));
    expect(snapshot(root)).toEqual(before);
  });

  test('leaves alone whatever changed, appeared or went meanwhile, and writes the rest', () => {
    const { root, write } = project({ edited: '1', doomed: '1', removed: '1', 'dir/a': '1', calm: '1' });
    for (const path of ['edited', 'doomed', 'appeared', 'dir/new']) fs.writeFileSync(join(root, path), 'u');
    fs.rmSync(join(root, 'removed'));
    const writes = ['edited', 'appeared', 'removed', 'calm'].map((path) => file(path, 'agent'));
    const report = write(...writes, ...['doomed', 'dir', 'dir/a'].map(gone));
    expect(snapshot(root)).toEqual({
      edited: 'u',
      doomed: 'u',
      appeared: 'u',
      'dir/new': 'u',
      calm: 'agent',
    });
    expect(refusedIn(report)).toEqual(['appeared', 'dir', 'doomed', 'edited', 'removed']);
  });
});
