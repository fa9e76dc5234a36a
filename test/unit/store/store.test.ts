import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { IDBFactory } from 'fake-indexeddb';
import { openDB } from 'idb';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { blobOf } from '../../../src/harness/log/blob';
import { filesOf } from '../../../src/harness/log/files';
import { historyOf } from '../../../src/harness/log/tree';
import { createSession } from '../../../src/projects/new-session';
import { DATABASE, indexedDbTables } from '../../../src/store/indexed-db';
import { foldChanges } from '../../../src/store/layer';
import { memoryTables } from '../../../src/store/memory';
import { tableStore } from '../../../src/store/table-store';
import { keyAt } from '../../../src/store/tables';
import { file, textsOf } from '../../support/files';
import { storedSession } from '../../support/stored-session';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

function freshDatabase() {
  vi.stubGlobal('indexedDB', new IDBFactory());
  return indexedDbTables();
}

const started = (tables, files = [file('a.txt', 'a')]) => storedSession(files, { store: tableStore(tables) });

const batchOf = (...entries) => ({ entries, blobs: [] });
const said = (id) => ({ id, parent: null, time: 1, type: 'user', text: id });
const called = (id) => ({
  ...said(id),
  type: 'assistant',
  request: 'r',
  purpose: 'step',
  calls: [{ id, name: 'bash', arguments: '{}' }],
  finish: 'tool_calls',
  usage: { input: 1, output: 1 },
  durationMs: 1,
});

describe.each([
  ['IndexedDB', freshDatabase],
  ['memory', memoryTables],
])('in %s', (_, open) => {
  test('entries come back in order, from any position, and the first message names the session', async () => {
    const { store, id, log, say } = await started(await open());
    await say('  Fix the cart\nplease', ...'bcdefghijkl');
    expect(await store.readEntries(id)).toEqual(log.entries);
    expect(await store.readEntries(id, 5)).toEqual(log.entries.slice(5));
    expect(await store.readEntries(id, -3)).toEqual(log.entries.slice(-3));
    expect(await store.readEntries(id, -99)).toEqual(log.entries);
    expect(await store.readEntries(id, 14)).toEqual([]);
    expect(await store.getSession(id)).toMatchObject({ title: 'Fix the cart', entryCount: 14 });
  });

  test('a writer that has been replaced can store nothing', async () => {
    const { store, id, say } = await started(await open());
    await store.claim(id);
    await expect(say('late')).rejects.toMatchObject({ name: 'LostWriterError' });
    expect(await store.readEntries(id)).toHaveLength(2);
  });

  test('a writer that knows where the log ended does not write over the one that replaced it', async () => {
    const { store, id } = await started(await open());
    const stale = await store.claim(id);
    const end = await store.append(id, stale, batchOf(said('first')));
    await store.append(id, await store.claim(id), batchOf(said('theirs')));
    const late = {
      entries: [said('late'), said('later')],
      blobs: [blobOf('late')],
      layer: [file('.git/x', 'x')],
    };
    await expect(store.append(id, stale, late, end)).rejects.toMatchObject({ name: 'LostWriterError' });
    expect(await store.readEntries(id, 2)).toEqual([said('first'), said('theirs')]);
    expect([await store.readBlobs([blobOf('late').hash]), await store.readLayer(id)]).toEqual([
      [undefined],
      [],
    ]);
  });

  test('a write to a session that was removed leaves nothing behind', async () => {
    const tables = await open();
    const { store, id } = await started(tables);
    const token = await store.claim(id);
    await store.eraseSession(id);
    const late = { ...batchOf(said('late')), layer: [file('.git/x', 'x')] };
    await expect(store.append(id, token, late)).rejects.toMatchObject({ name: 'NoSessionError' });
    const left = (t) => Promise.all([t.keys('entries'), t.keys('layers')]);
    expect(await tables('readonly', ['entries', 'layers'], left)).toEqual([[], []]);
  });

  test("quick calls spare the session's row, and its figures catch up", async () => {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(5_000);
    const { store, id } = await started(await open());
    const token = await store.claim(id);
    let end;
    const append = async (entry) => {
      end = await store.append(id, token, batchOf(entry), end);
      return store.getSession(id);
    };
    const { bytes } = await append(said('go'));
    const size = JSON.stringify(called('a')).length;
    clock.mockReturnValue(5_999);
    expect(await append(called('a'))).toMatchObject({ entryCount: 4, bytes, updated: 5_000 });
    clock.mockReturnValue(6_000);
    expect(await append(called('b'))).toMatchObject({
      entryCount: 5,
      bytes: bytes + 2 * size,
      updated: 6_000,
    });
  });

  test.each([
    ['file', { blobs: [blobOf('x'.repeat(70_000))] }],
    ['package', { layer: [file('node_modules/x', 'x'.repeat(70_000))] }],
  ])('a large %s is counted at once, though a call is waiting', async (_, large) => {
    vi.spyOn(Date, 'now').mockReturnValue(5_000);
    const { store, id } = await started(await open());
    await store.append(id, await store.claim(id), { ...batchOf(called('a')), ...large });
    expect((await store.getSession(id)).bytes).toBeGreaterThan(70_000);
  });

  test('after a crash among quick calls, the next writer overwrites none of them', async () => {
    const { store, id } = await started(await open());
    const token = await store.claim(id);
    await store.append(id, token, batchOf(called('a')), await store.append(id, token, batchOf(said('go'))));
    await store.append(id, await store.claim(id), batchOf(said('again')));
    expect((await store.readEntries(id, 2)).map((entry) => entry.id)).toEqual(['go', 'a', 'again']);
  });

  test('a new session keeps packages and secrets out of its log', async () => {
    const files = [file('src/a.js', 'a'), file('.env', 'KEY=1'), file('node_modules/x/test.pem', 'x')];
    const { store, id, log } = await started(await open(), files);
    expect([...filesOf(log.history).keys()]).toEqual(['src', 'src/a.js']);
    expect((await store.readLayer(id)).at(-1)).toEqual(files[2]);
    expect(await store.readBlobs([blobOf('KEY=1').hash])).toEqual([undefined]);
    expect(await store.readWithheld(id, ['.env', 'other'])).toEqual([files[1]]);
    await store.releaseWithheld(id, ['.env']);
    expect((await store.getSession(id)).withheld).toEqual([]);
    expect(await store.readWithheld(id, ['.env'])).toEqual([]);
  });

  test("a clone's tokens do not come along with .git", async () => {
    const config = '[remote]\n\turl = https://me:t0ken@host.example/r\n[http]\n\textraheader = AUTH: t0ken\n';
    const { store, id } = await started(await open(), [file('.git/config', config)]);
    expect(textsOf(await store.readLayer(id))).toEqual({
      '.git/config': '[remote]\n\turl = https://host.example/r\n[http]\n',
    });
  });

  test('a deleted session can be restored until it is purged, with its subagents and unshared blobs', async () => {
    const tables = await open();
    const kept = await started(tables, [file('a', 'shared')]);
    const { store, id } = await started(tables, [file('a', 'shared'), file('b', 'own')]);
    const parent = { session: id, callId: 'c' };
    await store.createSession({
      title: '',
      project: 'p',
      origin: 'subagent',
      parent,
      entries: [],
      blobs: [],
    });
    const stored = async () =>
      (await store.readBlobs(['shared', 'own'].map((t) => blobOf(t).hash))).map(Boolean);

    await store.trashSession(id);
    expect((await store.listSessions()).map((session) => session.id)).toEqual([kept.id]);
    await store.purge(0);
    await store.restoreSession(id);
    expect(await store.listSessions()).toHaveLength(3);
    expect(await stored()).toEqual([true, true]);

    await store.trashSession(id);
    await store.purge(Date.now());
    await expect(store.restoreSession(id)).rejects.toMatchObject({ name: 'NoSessionError' });
    expect(await store.listSessions()).toHaveLength(1);
    expect(await stored()).toEqual([true, false]);
  });

  test.each([
    ['garbage', (t, key) => t.put('entries', key, '{"id":')],
    ['of another shape', (t, key) => t.put('entries', key, { odd: true })],
    ['gone', (t, key) => t.delete('entries', key)],
  ])('rows that are %s cost only themselves', async (_, damage) => {
    const tables = await open();
    const { store, id, log, say } = await started(tables);
    await say('one', 'two', 'three', 'abandoned');
    log.rewind(log.entries[4].id);
    await say('four');
    await tables('readwrite', ['entries'], (t) => [2, 3, 5].forEach((at) => damage(t, keyAt(id, at))));
    const history = historyOf(await store.readEntries(id));
    expect(history.map((entry) => entry.text ?? entry.type).join(' ')).toBe(
      'config checkpoint damaged damaged three rewind four',
    );
  });

  test('an entry of an unknown type keeps its blobs through a purge', async () => {
    const tables = await open();
    const { store, id } = await started(tables);
    const blob = blobOf('from the future');
    const entry = { id: 'x', parent: null, time: 1, type: 'hologram', data: blob.hash };
    await store.append(id, await store.claim(id), { entries: [entry], blobs: [blob] });
    await store.trashSession((await started(tables)).id);
    await store.purge(Date.now());
    expect(await store.readBlobs([blob.hash])).toEqual([blob.bytes]);
  });

  test('a session whose own row is damaged is recovered, and its next entry overwrites nothing', async () => {
    const tables = await open();
    const { store, id, log, say } = await started(tables);
    await say('one');
    await tables('readwrite', ['sessions'], (t) => t.put('sessions', id, 17));
    const next = { id: 'n', parent: log.entries.at(-1).id, time: 1, type: 'user', text: 'two' };
    await store.append(id, await store.claim(id), { entries: [next], blobs: [] });
    expect(await store.readEntries(id)).toEqual([...log.entries, next]);
  });
});

test('a batch that does not fit is stored not at all, and says why', async () => {
  const { store, id, log } = await started(await freshDatabase());
  const put = IDBObjectStore.prototype.put;
  vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (...args) {
    if (this.name === 'blobs') throw new DOMException('', 'QuotaExceededError');
    return put.apply(this, args);
  });
  log.append({ type: 'user', text: 'big' }, [blobOf('big')]);
  await expect(log.stored()).rejects.toMatchObject({
    name: 'QuotaExceededError',
    message: expect.stringContaining('storage is full'),
  });
  expect(await store.readEntries(id)).toHaveLength(2);
});

test('a session can be removed when nothing more can be written', async () => {
  const { store, id } = await started(await freshDatabase());
  vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
    throw new DOMException('', 'QuotaExceededError');
  });
  await expect(store.trashSession(id)).rejects.toMatchObject({ name: 'QuotaExceededError' });
  await store.eraseSession(id);
  expect([await store.isTaken(id), await store.readBlobs([blobOf('a').hash])]).toEqual([false, [undefined]]);
});

test('a newer version may upgrade the database, which is then left untouched', async () => {
  const { say } = await started(await freshDatabase());
  const newer = await openDB(DATABASE, 99);
  await expect(say('hello')).rejects.toThrow(/newer version/);

  const store = await (await import('../../../src/store/open')).openStore();
  expect(store).toMatchObject({ persistent: false, notice: expect.stringContaining('newer version') });
  await createSession(store, { project: 'p', origin: 'empty', files: [] });
  expect([await newer.count('sessions'), await newer.count('entries')]).toEqual([1, 2]);
});

test('folding a layer equals applying its changes one by one', () => {
  const path = fc
    .array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join('/'));
  const node = fc.constantFrom(null, { kind: 'folder' }, { kind: 'symlink', target: 'x' });
  const property = fc.property(fc.array(fc.record({ path, node })), (changes) => {
    let files = [];
    for (const change of changes) {
      const below = (other) => change.node?.kind !== 'folder' && other.path.startsWith(`${change.path}/`);
      files = files.filter((other) => other.path !== change.path && !below(other));
      if (change.node) files.push(change);
    }
    expect(foldChanges(changes)).toEqual(files.sort((a, b) => (a.path < b.path ? -1 : 1)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
