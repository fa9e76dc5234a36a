import { expect, test } from 'vitest';
import { blobOf } from '../../../src/harness/log/blob';
import { readOutsideEdits } from '../../../src/projects/folder-sync';
import { planWriteBack, writeBack } from '../../../src/projects/write-to-folder';
import { exportSessions } from '../../../src/share/sessions/export-sessions';
import { file, filesFrom, gone, textsOf } from '../../support/files';
import { storedSession } from '../../support/stored-session';

const POEM = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n';

async function linked(onDisk) {
  const session = await storedSession(filesFrom(onDisk));
  const { withheld } = await session.store.getSession(session.id);
  const link = {
    agreed: new Map(Object.keys(onDisk).map((path) => [path, blobOf(onDisk[path]).hash])),
    readIn: [],
  };
  const disk = {
    list: async () => Object.keys(onDisk).filter((path) => !path.startsWith('ignored/')),
    hash: async (path) => (path in onDisk ? blobOf(onDisk[path]).hash : undefined),
    read: async (path) => blobOf(onDisk[path]).bytes,
    write: async (path, bytes) => void (onDisk[path] = Buffer.from(bytes).toString()),
    remove: async (path) => Reflect.deleteProperty(onDisk, path),
  };
  const pair = () => ({
    disk,
    link,
    withheld,
    history: session.log.history,
    readBlob: session.log.readBlob,
    readLayer: async () => [],
    backUp: (files) => session.store.addBackup(session.id, files),
  });
  return {
    ...session,
    onDisk,
    pair,
    texts: async () => textsOf(await session.files()),
    async readIn() {
      const edits = await readOutsideEdits(pair());
      await session.edit(edits.changes, 'user');
      return edits;
    },
    write: async () => writeBack(pair(), await planWriteBack(pair())),
  };
}

test("the user's edits come in, the agent's go out, and neither comes back", async () => {
  const s = await linked({ a: '1', b: '1', c: '1', d: '1' });
  await s.edit([file('a', 'agent'), gone('b'), file('ignored/out.js', 'built')]);
  Object.assign(s.onDisk, { c: 'user', e: 'new' });
  delete s.onDisk.d;
  await s.readIn();
  await s.write();
  const both = { a: 'agent', c: 'user', e: 'new', 'ignored/out.js': 'built' };
  expect([s.onDisk, await s.texts()]).toEqual([both, both]);
  expect([(await s.readIn()).changes, await planWriteBack(s.pair())]).toEqual([[], []]);
});

test('edits to different parts of one file are merged, time after time', async () => {
  const s = await linked({ poem: POEM });
  await s.edit([file('poem', POEM.replace('one', 'agent'))]);
  for (const word of ['eight', 'seven']) {
    s.onDisk.poem = s.onDisk.poem.replace(word, 'user');
    expect((await s.readIn()).replaced).toEqual([]);
  }
  await s.write();
  expect(s.onDisk.poem).toBe('agent\ntwo\nthree\nfour\nfive\nsix\nuser\nuser\n');
});

test("where both changed one line, the user's version wins and that is said", async () => {
  const s = await linked({ poem: POEM });
  await s.edit([file('poem', POEM.replace('one', 'agent'))]);
  const mine = (s.onDisk.poem = POEM.replace('one', 'user'));
  expect(await planWriteBack(s.pair())).toMatchObject([
    { path: 'poem', obstacle: expect.stringContaining('changed on disk') },
  ]);
  expect((await s.readIn()).replaced).toEqual(['poem']);
  expect(await s.texts()).toEqual({ poem: mine });
});

test('a file that changes while the plan is on show is not written', async () => {
  const s = await linked({ a: '1', b: '1' });
  await s.edit([file('a', 'agent'), gone('b'), file('c', 'agent')]);
  const plan = await planWriteBack(s.pair());
  Object.assign(s.onDisk, { a: 'user', b: 'user', c: 'user' });
  expect(await writeBack(s.pair(), plan)).toHaveLength(3);
  expect(s.onDisk).toEqual({ a: 'user', b: 'user', c: 'user' });
});

test.each([
  ['a crash before it was recorded', (s) => readOutsideEdits(s.pair())],
  ['a rewind past it', (s) => s.readIn().then(() => s.log.rewind(s.log.entries[1].id))],
])("the user's edit survives %s", async (_, lose) => {
  const s = await linked({ a: '1' });
  Object.assign(s.onDisk, { a: 'user', b: 'new' });
  await lose(s);
  await s.write();
  await s.readIn();
  expect(s.onDisk).toEqual({ a: 'user', b: 'new' });
  expect(await s.texts()).toEqual(s.onDisk);
});

test('a secret is never read in, deleted or written over', async () => {
  const s = await linked({ '.env': 'KEY=1' });
  expect(await planWriteBack(s.pair())).toEqual([]);
  await s.edit([file('.env', 'guessed')]);
  Object.assign(s.onDisk, { '.env': 'KEY=2', id_rsa: 'private' });
  const { changes, withhold } = await s.readIn();
  await s.write();
  expect(changes).toEqual([]);
  expect([textsOf(withhold), s.onDisk]).toEqual(Array(2).fill({ '.env': 'KEY=2', id_rsa: 'private' }));
});

test('a change of case reaches a disk that ignores case', async () => {
  const s = await linked({ 'cart.js': '1' });
  const pair = s.pair();
  const { hash } = pair.disk;
  pair.disk.hash = (path) =>
    hash(Object.keys(s.onDisk).find((name) => name.toLowerCase() === path.toLowerCase()));
  await s.edit([gone('cart.js'), file('Cart.js', '1')]);
  await s.write();
  expect(s.onDisk).toEqual({ 'Cart.js': '1' });
});

test('what is replaced or deleted is backed up first, outside exports, and the oldest backups go', async () => {
  const s = await linked({ a: 'version 0', b: 'b' });
  await s.edit([gone('b')]);
  for (let version = 1; version <= 11; version++) {
    await s.edit([file('a', `version ${version}`), file(`new-${version}`, '')]);
    await s.write();
    if (version === 1)
      expect(textsOf((await s.store.readBackups(s.id))[0].files)).toEqual({ a: 'version 0', b: 'b' });
  }
  const backups = (await s.store.readBackups(s.id)).map(({ files }) => textsOf(files).a);
  expect([backups.length, backups[0], backups.at(-1)]).toEqual([10, 'version 10', 'version 1']);
  await s.store.addBackup(s.id, [file('a', 'only in a backup')]);
  expect(await (await exportSessions(s.store, s.id)).text()).not.toContain('only in a backup');
  await s.store.eraseSession(s.id);
  expect(await s.store.readBackups(s.id)).toEqual([]);
});

test('nothing is written without a backup, and nothing is deleted after a failed write', async () => {
  const s = await linked({ 'old/a': '1', 'old/b': '2' });
  await s.edit([gone('old/a'), gone('old/b'), file('new/a', '1'), file('new/b', '2')]);
  const [plan, full] = [await planWriteBack(s.pair()), () => Promise.reject(new Error('Full.'))];
  await expect(writeBack({ ...s.pair(), backUp: full }, plan)).rejects.toThrow('Nothing was written');
  s.pair().disk.write = full;
  expect(await s.write()).toHaveLength(4);
  expect(s.onDisk).toEqual({ 'old/a': '1', 'old/b': '2' });
});

test('a file that is moved onto a withheld name stays on disk', async () => {
  const s = await linked({ 'notes.txt': 'mine', 'secrets.txt': 's' });
  await s.edit([gone('notes.txt'), file('secrets.txt', 'mine')]);
  await s.write();
  expect(s.onDisk).toEqual({ 'notes.txt': 'mine', 'secrets.txt': 's' });
});
