import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blobOf } from '../../../src/harness/log/blob';
import { filesOf, loadFiles } from '../../../src/harness/log/files';
import { historyOf, settingsOf } from '../../../src/harness/log/tree';
import { exportSessions } from '../../../src/share/sessions/export-sessions';
import { importSessions, permissionsOf } from '../../../src/share/sessions/import-sessions';
import { readExport } from '../../../src/share/sessions/read-export';
import { sessionSearch } from '../../../src/share/sessions/search-sessions';
import { BINARY, file, link } from '../../support/files';
import { newStore, storedSession } from '../../support/stored-session';

const FILES = [
  file('a.txt', '\ufeffone\r\n'),
  file('logo.png', BINARY),
  file('.env', 'KEY=hunter2'),
  file('node_modules/x/cli.js', 'x', true),
  link('node_modules/.bin/x', '../x/cli.js'),
];

async function withForkAndSubagent(options) {
  const session = await storedSession(FILES, options);
  const { store, id, log, say, edit } = session;
  await say('first', 'abandoned');
  log.rewind(log.entries[2].id);
  await edit([file('a.txt', 'two')]);
  const entries = [{ id: 's', parent: null, time: 1, type: 'user', text: 'look around' }];
  const parent = { session: id, callId: 'c' };
  const child = await store.createSession({
    title: '',
    project: 'shop',
    origin: 'subagent',
    parent,
    entries,
    blobs: [],
  });
  const details = { subagents: [child.id] };
  log.append({
    type: 'result',
    callId: 'c',
    tool: 'delegate',
    status: 'ok',
    text: '',
    details,
    durationMs: 1,
  });
  await say('last');
  return { ...session, child, text: await (await exportSessions(store, id)).text() };
}

async function imported(content, store = newStore(), settings = 'safe') {
  const read = await readExport(new File([content], 'x.jsonl'));
  const outcome = await importSessions(store, read, settings);
  const entries = outcome.added[0] && (await store.readEntries(outcome.added[0].id));
  return { store, read, entries, ...outcome };
}

test('an export gives the same log, files, packages and subagents in a clean store, and holds no secret', async () => {
  const source = await withForkAndSubagent();
  const { store, entries, read } = await imported(source.text);
  expect(read.damage).toEqual([]);
  expect(entries).toEqual(source.log.entries);
  expect((await loadFiles(filesOf(historyOf(entries)), store.readBlobs)).changes).toEqual(
    await source.files(),
  );
  expect(await store.readLayer(source.id)).toEqual(await source.store.readLayer(source.id));
  expect(await store.getSession(source.child.id)).toEqual(source.child);
  expect(source.text).not.toContain('hunter2');
});

test('exporting everything brings every session, but none that was deleted', async () => {
  const { store } = await withForkAndSubagent();
  await storedSession([], { store });
  await store.trashSession((await storedSession([], { store })).id);
  const copy = await imported(await exportSessions(store));
  expect([copy.added.length, (await copy.store.listSessions()).length]).toEqual([2, 3]);
});

test('an import never changes a session that is here', async () => {
  const source = await withForkAndSubagent();
  const { store } = await imported(source.text);
  expect(await imported(source.text, store)).toMatchObject({ added: [], present: [{ id: source.id }] });

  await source.say('went on elsewhere');
  const { added, entries } = await imported(await exportSessions(source.store, source.id), store);
  expect(await store.readEntries(source.id)).toHaveLength(entries.length - 1);
  const [child] = entries.find(({ type }) => type === 'result').details.subagents;
  expect((await store.getSession(child)).parent.session).toBe(added[0].id);
  expect(added[0].id).not.toBe(source.id);
});

test('importing a file again adds nothing, and a copy is named as one', async () => {
  const source = await withForkAndSubagent();
  const { store } = await imported(source.text);
  await source.say('went on elsewhere');
  const later = await (await exportSessions(source.store, source.id)).text();
  const headless = source.text.replace(/^\{"session".*/m, '{"session"');
  for (const text of [later, later, source.text]) await imported(text, store);
  const titles = async () =>
    (await store.listSessions()).flatMap(({ parent, title }) => (parent ? [] : title));
  expect((await titles()).sort()).toEqual(['first', 'first (imported copy)']);

  // Its id stays taken while a deleted session can be restored.
  for (const { id } of await store.listSessions()) await store.trashSession(id);
  for (const text of [later, later]) await imported(text, store);
  expect(await titles()).toEqual(['first']);

  const recovered = await imported(headless);
  expect((await imported(headless, recovered.store)).added).toEqual([]);
});

test("a stranger's permissions and servers are named, and kept only when trusted", async () => {
  const mcpServers = [{ name: 'm', url: 'https://mcp.example' }];
  const rules = [
    { effect: 'allow', tool: 'bash' },
    { effect: 'deny', path: 'x' },
  ];
  const { text, log } = await withForkAndSubagent({ settings: { mode: 'auto', mcpServers, rules } });
  const { read, entries } = await imported(text);
  expect(permissionsOf(read).join()).toMatch(/without asking.*mcp\.example/);
  expect(settingsOf(historyOf(entries))).toMatchObject({ mode: 'ask', mcpServers: [], rules: [rules[1]] });
  expect((await imported(text, newStore(), 'keep')).entries).toEqual(log.entries);
});

test('a blob that lies about its hash cannot spoil another session', async () => {
  const { text } = await withForkAndSubagent();
  const { store } = await storedSession([file('mine', 'two')]);
  const { read } = await imported(text.replace('"text":"two"', '"text":"evil"'), store);
  expect(read.damage.join()).toMatch(/missing or altered/);
  expect(await store.readBlobs([blobOf('two').hash])).toEqual([blobOf('two').bytes]);
});

test.each([
  ['CRLF, a BOM and blank lines', (text) => `\ufeff\r\n${text.replaceAll('\n', '\r\n\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['no last newline', (text) => text.trimEnd()],
  [
    'its keys in another order',
    (text) =>
      text.replace(/.+/g, (line) =>
        JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse())),
      ),
  ],
])('an export that was saved again with %s reads the same', async (_, resave) => {
  const { text, log } = await withForkAndSubagent();
  const { entries, read } = await imported(resave(text));
  expect([entries, read.damage]).toEqual([log.entries, []]);
});

test.each([
  ['', /not a Tabwright export/],
  ['{"name":"shop"}', /not a Tabwright export/],
  ['{"id":"a","parent":null}', /bare log/],
  ['{"format":"tabwright-sessions","version":2}', /newer version/],
  ['{"format":"tabwright-sessions","version":1}', /holds no sessions/],
])('%j is refused, with the reason', (text, reason) => expect(imported(text)).rejects.toThrow(reason));

test('a line that is cut or garbled costs only itself, and is reported', async () => {
  const { text, log } = await withForkAndSubagent();
  const lines = text.trimEnd().split('\n');
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: lines.length - 1 }),
    fc.nat(),
    async (at, cut) => {
      const broken = lines[at].slice(0, 12 + (cut % (lines[at].length - 13)));
      const { read } = await imported(lines.with(at, broken).join('\n'));
      const { entries } = read.sessions.find((session) => session.entries.length > 2);
      expect(read.damage).not.toEqual([]);
      expect(entries).toHaveLength(log.entries.length);
      expect(entries.filter(({ type }) => type === 'damaged').length).toBeLessThanOrEqual(1);
      expect(historyOf(entries)[0].id).toBe(log.entries[0].id);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test('search finds words in titles and in what was said, also once a session has gone on', async () => {
  const { store, say } = await storedSession([]);
  await say('Fix the cart', 'The TOTAL (net) is wrong');
  const search = sessionSearch(store);
  const find = async (query) =>
    (await search(await store.listSessions(), query)).map(({ hit }) => hit?.excerpt);
  expect(await find('CART shop')).toEqual([undefined]);
  expect(await find('cart total (net')).toEqual([expect.stringContaining('TOTAL (net) is wrong')]);
  expect(await find('refund')).toEqual([]);
  await say('And refunds');
  expect(await find('refund')).toHaveLength(1);
});

test('search names the message that has the words, and prefers the present branch', async () => {
  const { store, log, say } = await storedSession([]);
  await say('Hello', 'Use tea, hot');
  const abandoned = log.entries.at(-1);
  log.rewind(abandoned.parent);
  await say('Use coffee, hot');
  const find = async (query) => (await sessionSearch(store)(await store.listSessions(), query))[0].hit;
  expect(await find('hot tea')).toEqual({
    entry: abandoned.id,
    excerpt: 'Use tea, hot',
    inOtherBranch: true,
  });
  expect(await find('hot')).toMatchObject({ entry: log.entries.at(-1).id, inOtherBranch: false });
});
