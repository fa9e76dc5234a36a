import { expect, test } from 'vitest';
import { filesOf } from '../../../src/harness/log/files';
import { allOf, historyOf, lastOf } from '../../../src/harness/log/tree';
import { bodyOf } from '../../../src/harness/log/wire-delta';
import { makeLink, upToEndOfStep } from '../../../src/share/link/make-link';
import { permissionsOfLink, openLink, readLink } from '../../../src/share/link/open-link';
import { packToken } from '../../../src/share/link/token';
import { memoryTables } from '../../../src/store/memory';
import { pastSessions } from '../../../src/store/past-sessions';
import { tableStore } from '../../../src/store/table-store';
import { inTurn } from '../../support/endpoint';
import { file } from '../../support/files';
import { call, faultIn, hosted, reopen, replies } from '../../support/hosted';
import { serve } from '../model/support';

async function share(session, request = {}) {
  const record = await session.store.getSession(session.id);
  const history = historyOf(session.entries);
  return makeLink(session.store, { kind: 'run', record, history, secrets: 'leave-out', ...request });
}

async function receive(token, permissions = 'refused') {
  const store = tableStore(memoryTables());
  const id = await openLink(store, readLink(token), permissions);
  const entries = await store.readEntries(id);
  const readBlob = async (hash) => (await store.readBlobs([hash]))[0];
  const bodies = await Promise.all(
    allOf(entries, 'request').map((request) => bodyOf(request, entries, readBlob)),
  );
  return { store, id, entries, bodies };
}

const FILES = {
  'a.txt': '\uFEFF@e1 one\r\n',
  'bin/logo': file('', new Uint8Array([0, 200, 1]), true).node,
  link: { kind: 'symlink', target: 'a.txt' },
  empty: { kind: 'folder' },
};

test.each(['playground', 'run'])('a %s arrives with the same files', async (kind) => {
  const session = await hosted({
    files: FILES,
    script: replies(call('write_file', { path: 'b', content: 'B' })),
  });
  await session.run();
  const { entries } = await receive((await share(session, { kind })).token);
  expect(filesOf(entries)).toEqual(filesOf(session.entries));
});

test('a forked run arrives with every request of its branch, byte for byte', async () => {
  const session = await hosted({
    files: FILES,
    script: replies({ text: '@e0' }, { text: 'Abandoned.' }, call('read_file', { path: 'a.txt' })),
  });
  const { id } = await session.run('@b0');
  await session.run('Abandoned too.');
  await session.rewind(id);
  await session.run('@@');

  const { token } = await share(session);
  expect(JSON.stringify((await receive(token)).bodies)).toBe(
    JSON.stringify(session.requests.toSpliced(1, 1)),
  );
  expect(JSON.stringify(readLink(token))).not.toContain('Abandoned');
});

test.each(['responses', 'messages'])('a run over %s arrives byte for byte, with its picture', async (api) => {
  const first = { reasoning: 'Hm.', ...call('read_file', { path: 'a.png' }) };
  const { model, server } = await serve(inTurn(first, { text: 'Done.' }), { settings: { api } });
  const session = await hosted({
    files: { 'a.png': Buffer.from('89504e470d0a1a0a00', 'hex') },
    connected: model,
  });
  await session.run();
  const { bodies, entries, store } = await receive((await share(session)).token);
  expect(bodies.map((body) => JSON.stringify(body))).toEqual(server.requests.map(({ raw }) => raw));
  expect(lastOf(entries, 'request').model.api).toBe(api);
  expect(await store.readBlobs([lastOf(entries, 'result').images[0].hash])).toMatchObject([{ length: 9 }]);
});

test('a run shared up to a step ends there, and its recipient can go on', async () => {
  const write = (path) => call('write_file', { path, content: 'x' });
  const session = await hosted({ script: replies(write('first'), write('second')) });
  await session.run();
  const history = upToEndOfStep(
    session.entries,
    session.entries.findIndex(({ type }) => type === 'assistant') + 1,
  );
  const { store, id, entries } = await receive((await share(session, { history })).token);
  expect([...filesOf(entries).keys()]).toEqual(['first']);

  const recipient = await reopen({ store, id, script: replies() });
  expect(recipient.requests).toEqual([]);
  await recipient.resume();
  await recipient.idle();
  expect(faultIn(recipient.requests[0])).toBeUndefined();
});

test("subagents' logs come along", async () => {
  const session = await hosted({ script: replies(call('delegate', { task: 'Look.' }), { text: 'Looked.' }) });
  await session.run();
  const { store, id, entries } = await receive((await share(session)).token);
  const [child] = lastOf(entries, 'result').details.subagents;
  expect((await store.getSession(child)).parent.session).toBe(id);
  expect(lastOf(await store.readEntries(child), 'assistant').text).toBe('Looked.');
});

test('secret files and values are left out everywhere, unless asked for; keys always are', async () => {
  const token = `ghp_${'a1'.repeat(18)}`;
  const script = replies(
    call('bash', { command: 'cat .env config.js' }),
    call('bash', { command: `echo 'pa"ss-word'` }),
  );
  const session = await hosted({ files: { 'config.js': `const t = '${token}';` }, script });
  await session.editFiles([file('.env', 'DB=pa"ss-word\nPORT=3000\n')]);
  await session.run('My key is local-key.');

  const careful = await share(session, { keys: ['local-key'] });
  expect(careful).toMatchObject({ files: ['config.js'], secretFiles: ['.env'], values: { length: 2 } });
  expect(JSON.stringify(readLink(careful.token))).not.toMatch(/ss-word|ghp_|local-key/);
  expect((await receive(careful.token)).bodies).toHaveLength(3);

  const frank = JSON.stringify(
    readLink((await share(session, { secrets: 'include', keys: ['local-key'] })).token),
  );
  expect([/ss-word/, /ghp_/, /local-key/].map((secret) => secret.test(frank))).toEqual([true, true, false]);
});

test('a link cannot loosen the policy, add a server or open the network, at any of its steps', async () => {
  const rules = [
    { effect: 'allow', command: '*' },
    { effect: 'deny', command: 'rm *' },
  ];
  const session = await hosted({
    settings: { mode: 'auto', rules, runtime: 'webcontainer' },
    script: replies(),
  });
  await session.run();
  await session.configure({ mode: 'ask', rules: [] });
  const { token } = await share(session);
  expect(permissionsOfLink(readLink(token))).toEqual(['Lets the agent act without asking']);

  const first = async (answer) => (await receive(token, answer)).entries[0].settings;
  expect(await first('refused')).toMatchObject({ mode: 'ask', rules: [rules[1]], runtime: 'embedded' });
  expect(await first('agreed')).toMatchObject({ mode: 'auto', rules, runtime: 'embedded' });

  const mcpServers = [{ name: 'm', url: 'http://127.0.0.1/mcp' }];
  const playground = packToken({
    kind: 'playground',
    project: 'p',
    files: [],
    settings: { mcpServers, runtime: 'auto' },
  });
  expect((await receive(playground)).entries[0].settings).toMatchObject({
    mcpServers: [],
    runtime: 'embedded',
  });
});

test.each(['../out', '/etc/x', '.git/config', 'node_modules/x/index.js'])(
  'a link with the path %s is refused',
  (path) => {
    const token = packToken({ kind: 'playground', project: 'p', files: [{ path, text: 'x' }] });
    expect(() => readLink(token)).toThrow('cannot open');
  },
);

test("a link shares no memory with the recipient's project of the same name", async () => {
  const own = await hosted({ script: replies() });
  const { store } = own;
  const id = await openLink(store, readLink((await share(own)).token), 'refused');
  expect(await pastSessions(store, await store.getSession(id))).toEqual([]);
  expect(await pastSessions(store, await store.getSession(own.id))).toEqual([]);
});
