import { expect, test } from 'vitest';
import { filesOf } from '../../../src/harness/log/files';
import { allOf, historyOf } from '../../../src/harness/log/tree';
import { bodyOf } from '../../../src/harness/log/wire-delta';
import { openProject } from '../../../src/projects/open-project';
import { fromPaths } from '../../../src/projects/source';
import { surveyProject } from '../../../src/projects/survey';
import { makeLink } from '../../../src/share/link/make-link';
import { openLink, readLink } from '../../../src/share/link/open-link';
import { keysByShape } from '../../../src/share/link/redact';
import { valuesIn } from '../../../src/share/link/secret-values';
import { memoryTables } from '../../../src/store/memory';
import { tableStore } from '../../../src/store/table-store';
import { call, faultIn, hosted, replies } from '../../support/hosted';

/** Makes a link and opens it as its recipient. */
async function shared({ store: own, id: ownId }, request = {}) {
  const [record, history] = [await own.getSession(ownId), historyOf(await own.readEntries(ownId))];
  const made = await makeLink(own, { kind: 'run', record, history, secrets: 'leave-out', ...request });
  const store = tableStore(memoryTables());
  const entries = await store.readEntries(await openLink(store, readLink(made.token), 'refused'));
  const readBlob = async (hash) => (await store.readBlobs([hash]))[0];
  const files = {};
  for (const [path, { hash }] of filesOf(entries)) if (hash) files[path] = Buffer.from(await readBlob(hash));
  const bodies = await Promise.all(allOf(entries, 'request').map((each) => bodyOf(each, entries, readBlob)));
  return { made, entries, files, bodies, all: JSON.stringify(readLink(made.token)) };
}

const SAVED_AS = {
  'UTF-8': (text) => Buffer.from(text),
  'Latin-1': (text) => Buffer.from(text, 'latin1'),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
};
const PAIRS = Object.keys(SAVED_AS).flatMap((env) => Object.keys(SAVED_AS).map((other) => [env, other]));

test.each(PAIRS)('the password of a %s .env is removed from a %s file', async (env, other) => {
  const session = await hosted({
    files: {
      '.env': SAVED_AS[env]('# Café\r\nDB_PASSWORD=pässw0rd\r\n'),
      'a.ini': SAVED_AS[other]('; Café\nlogin pässw0rd\n'),
    },
  });
  for (const kind of ['playground', 'run'])
    expect((await shared(session, { kind })).files).toEqual({
      'a.ini': SAVED_AS[other]('; Café\nlogin [secret removed]\n'),
    });
});

test('the password of an ignored .env is removed too', async () => {
  const texts = {
    '.gitignore': '.env',
    '.env': 'URL=mysql://app:s3%21cret@db/shop',
    'a.js': 'go("s3!cret")',
  };
  const source = fromPaths(
    'shop',
    Object.entries(texts).map(([path, text]) => ({
      path,
      opened: { size: text.length, read: async () => Buffer.from(text) },
    })),
  );
  const store = tableStore(memoryTables());
  const survey = { ...(await surveyProject(source)), wanted: [] };
  const { record } = await openProject(store, { source, origin: 'zip' }, survey);
  expect(record.withheld).toEqual(['.env']);
  expect(String((await shared({ store, id: record.id })).files['a.js'])).toBe('go("[secret removed]")');
});

test.each([10, 45, 60, 70, 190])('no part of a key that starts at %i stays in a title', async (at) => {
  const task = `${'x'.repeat(at - 1)} sk-proj-${'Zq7'.repeat(12)} is my key`;
  const session = await hosted({ script: replies(call('delegate', { task })) });
  await session.run(task);
  expect((await shared(session)).all).not.toMatch(/sk-p|Zq7/);
});

test('a secret is removed where an output was cut in the middle of it', async () => {
  const key = 'k9Xw2mP4vB7nQ1rT5yU8iO3aS6dF0gH';
  const script = replies(call('bash', { command: 'head -c 24 a.txt' }));
  const session = await hosted({ files: { '.env': `KEY=${key}`, 'a.txt': key }, script });
  await session.run();
  expect((await shared(session)).all).not.toContain('k9Xw');
});

test('a short password in an address is removed there, and nowhere else', async () => {
  const { files } = await shared(await hosted({ files: { 'a.js': 'dev("ftp://ann:dev@host")' } }));
  expect(String(files['a.js'])).toBe('dev("ftp://ann:[secret removed]@host")');
});

async function shop() {
  const session = await hosted({
    files: {
      '.env': 'DB_NAME=orders\nBOT_NAME=assistant\nTOOL_NAME=read_file\nPART_NAME=content\nDB_PASS=sunshine',
      'src/orders.js': 'export const orders = borders("sunshine"); // assistant read_file content',
    },
    script: replies(
      call('read_file', { path: 'src/orders.js' }),
      call('write_file', { path: 'b.txt', content: 'sunshine' }),
    ),
  });
  await session.run();
  return session;
}

test('ordinary settings stay, and the sender is told each value and its places', async () => {
  const { made, files, all } = await shared(await shop());
  expect(String(files['src/orders.js'])).toContain('export const orders = borders("[secret removed]");');
  expect(all).not.toContain('sunshine');
  expect(made.values.slice(0, 2)).toMatchObject([
    {
      value: 'sunshine',
      source: 'DB_PASS in .env',
      removed: true,
      places: ['src/orders.js', 'step 1', 'requests', 'step 2', 'b.txt'],
    },
    { value: 'orders', removed: false },
  ]);
});

test("whatever the sender removes or keeps, the log's structure and the files' names hold", async () => {
  const choices = new Map(['orders', 'assistant', 'read_file', 'content'].map((value) => [value, true]));
  const { entries, files, bodies } = await shared(await shop(), { choices: choices.set('sunshine', false) });
  expect(String(files['src/orders.js'])).toMatch(/^export const \[secret removed\] = borders\("sunshine"\)/);
  expect(allOf(entries, 'damaged')).toEqual([]);
  expect(allOf(entries, 'assistant').flatMap(({ calls }) => calls)).toMatchObject([
    { name: 'read_file', arguments: '{"path":"src/orders.js"}' },
    { name: 'write_file', arguments: '{"path":"b.txt","content":"sunshine"}' },
  ]);
  expect(bodies.map(faultIn)).toEqual([undefined, undefined, undefined]);
  expect(bodies[1].messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool']);
});

test.each([
  ['export A_TOKEN="quoted value" # why\r\nPGPASSWORD=bare-value # why', ['quoted value', 'bare-value']],
  ['NODE_ENV=production\nREGION=us-east-1\nM=gpt-4o-mini\nFROM=me@example.com\nAPP_NAME=Orders2024', []],
  ['DB_PASSWORD=postgres\nTOKEN_URL=https://example.com/token\nKEY_FILE=certs/dev.pem\nA_KEY=${OTHER}', []],
  ['AUTH_STRATEGY=local\nTOKEN_LIMIT=4096\nKEY_ORDER=newest', []],
  ['X=hunter22\n# OLD_KEY=retired\n# a note about the key', ['hunter22', 'retired']],
  ['DATABASE_URL=postgres://app:p%40ss@db:5432/orders', ['p%40ss', 'p@ss']],
  ['REDIS_URL=redis://:sunshine@cache\nB_URL=https://x.test/?sig=abcdef&page=2', ['sunshine', 'abcdef']],
  ['HOOK_URL=https://x.test/services/T01/a1B2c3D4e5F6g7H8', ['a1B2c3D4e5F6g7H8']],
  ['DB="Server=db;User=app;Password=sunshine;"', ['sunshine']],
  ['{\n  "private_key": "line\\nline",\n  "type": "service_account"\n}', ['line\\nline']],
  ['-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0B==\n-----END KEY-----', ['MIIEvQIBADANBgkqhkiG9w0B==']],
  ['db:\n  password: sunshine\n  host: internal', ['sunshine']],
  ['//registry.test/:_authToken=sunshine', ['sunshine']],
  ['machine x.test login ann password sunshine', ['sunshine']],
  ['db:5432:orders:app:sunshine', ['sunshine']],
  ['https://ann:sunshine@x.test', ['sunshine']],
])('the secrets of %j are told from its settings', (text, secrets) => {
  expect(valuesIn(text).flatMap(({ value, secret }) => (secret ? [value] : []))).toEqual(secrets);
});

test.each([
  'const token = readToken2FromHeader(request);',
  'password: z.string().min(8)',
  'import x from "task-runner-for-everything-2";',
  'fetch(`https://${user}:${password}@host`)',
  'npm_config_registry=http://127.0.0.1:4873',
])('ordinary code is left alone: %s', (code) => {
  expect(keysByShape(code)).toEqual([]);
});
