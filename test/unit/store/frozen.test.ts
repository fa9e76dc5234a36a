import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { openDB } from 'idb';
import { expect, test } from 'vitest';
import { filesOf, loadFiles } from '../../../src/harness/log/files';
import { historyOf, lastOf } from '../../../src/harness/log/tree';
import { bodyOf } from '../../../src/harness/log/wire-delta';
import { importSessions } from '../../../src/share/sessions/import-sessions';
import { readExport } from '../../../src/share/sessions/read-export';
import { openStore } from '../../../src/store/open';
import { file, folder, link, textsOf } from '../../support/files';
import { newStore } from '../../support/stored-session';

// Both samples hold one run against a scripted endpoint, with a side branch made up of the remaining entry types.
const frozen = (name) => readFileSync(`test/frozen/${name}`, 'utf8');

async function expectTheSample(store) {
  const sessions = await store.listSessions();
  const { id, title } = sessions.find(({ parent }) => !parent);
  const entries = await store.readEntries(id);
  const subagent = await store.readEntries(sessions.find(({ parent }) => parent).id);
  const written = frozen('export-v1.jsonl')
    .split('\n')
    .filter((line) => line.startsWith('{"id"'));
  expect([...entries, ...subagent]).toMatchObject(written.map((line) => JSON.parse(line)));
  expect(title).toBe('Fix sum');

  const history = historyOf(entries);
  expect((await loadFiles(filesOf(history), store.readBlobs)).changes).toEqual(
    expect.arrayContaining([
      file('sum.js', '\ufeffmodule.exports = (a, b) => a + b;\r\n'),
      file('logo.bin', Uint8Array.of(0, 255, 1), true),
      link('latest', 'sum.js'),
      folder('empty'),
    ]),
  );
  expect(textsOf(await store.readLayer(id))).toEqual({ 'node_modules/x/index.js': 'x' });
  const body = await bodyOf(
    lastOf(history, 'request'),
    entries,
    async (hash) => (await store.readBlobs([hash]))[0],
  );
  expect(JSON.stringify(body)).toBe(frozen('export-v1-last-request.json'));
  return id;
}

test('an export of version 1 still imports', async () => {
  const store = newStore();
  await importSessions(store, await readExport(new File([frozen('export-v1.jsonl')], 'old.jsonl')), 'keep');
  await expectTheSample(store);
});

test('a database of version 1 still opens', async () => {
  const asBytes = (_, value) =>
    typeof value?.base64 === 'string' ? new Uint8Array(Buffer.from(value.base64, 'base64')) : value;
  const old = await openDB('tabwright', 1, {
    upgrade(database) {
      for (const [name, rows] of Object.entries(JSON.parse(frozen('database-v1.json'), asBytes))) {
        const table = database.createObjectStore(name);
        for (const [key, value] of Object.entries(rows)) table.put(value, key);
      }
    },
  });
  old.close();
  const store = await openStore();
  const id = await expectTheSample(store);
  expect(textsOf(await store.readWithheld(id, ['.env']))).toEqual({ '.env': 'KEY=1' });
});
