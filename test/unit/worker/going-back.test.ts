import { expect, test } from 'vitest';
import { settingsOf } from '../../../src/harness/log/tree';
import { file } from '../../support/files';
import { call, faultIn, hosted, reopen, replies } from '../../support/hosted';

const bash = (command) => call('bash', { command });
const PROJECT = { 'a.txt': 'old', '.git/HEAD': 'main', 'node_modules/p/i.js': 'one' };

const textsIn = ({ sandbox }, ...paths) =>
  Promise.all(paths.map(async (path) => (await sandbox.files.read(path)) && sandbox.text(path)));

async function reloaded({ id, store }) {
  const session = await reopen({ id, store, script: replies() });
  await session.until(({ live }) => live.sandbox?.status === 'ready');
  return session;
}

test('a rewind brings back .git and node_modules, on either branch and after a reload', async () => {
  const script = replies(bash('printf topic > .git/HEAD'), bash('rm -rf .git node_modules'));
  const session = await hosted({ files: PROJECT, script });
  const start = session.entries.at(-1).id;
  const { id: end } = await session.run();
  const middle = session.all('result')[0].id;
  const layerOf = (each) => textsIn(each, '.git/HEAD', 'node_modules/p/i.js');

  await session.rewind(middle);
  expect(await layerOf(session)).toEqual(['topic', 'one']);
  await session.rewind(end);
  expect(await layerOf(session)).toEqual([undefined, undefined]);
  await session.rewind(start);
  expect(await layerOf(await reloaded(session))).toEqual(['main', 'one']);
});

test("an undo takes back the agent's work, and keeps the user's files and settings", async () => {
  const script = replies(bash('printf new > a.txt; mkdir made; touch made/x; rm -rf .git'));
  const session = await hosted({ files: { ...PROJECT, '.env': 'A=1', 'gone.txt': '' }, script });
  await session.run();
  await session.editFiles([file('made/mine.txt', 'mine'), { path: 'gone.txt', node: null }]);
  await session.admit(['.env']);
  await session.configure({ toolsOff: ['bash'] });

  expect(await session.undo(session.last('user').id)).toEqual({
    paths: ['.env', 'gone.txt', 'made/mine.txt'],
    git: false,
    packages: false,
  });
  const after = await reloaded(session);
  const paths = ['a.txt', 'made/x', 'made/mine.txt', 'gone.txt', '.env', '.git/HEAD'];
  expect(await textsIn(after, ...paths)).toEqual(['old', undefined, 'mine', undefined, 'A=1', 'main']);
  expect([after.all('user'), settingsOf(after.all('config')).toolsOff]).toEqual([[], ['bash']]);
});

test("an undo keeps the user's commit, and still takes back the agent's install", async () => {
  const session = await hosted({ files: PROJECT, script: replies(bash('printf two > node_modules/p/i.js')) });
  await session.run();
  await session.editFiles([file('.git/HEAD', 'mine')]);
  expect(await session.undo(session.last('user').id)).toMatchObject({ git: true, packages: false });
  expect(await textsIn(session, '.git/HEAD', 'node_modules/p/i.js')).toEqual(['mine', 'one']);
});

test("what the terminal wrote during the agent's command is the user's, and is not overwritten unread", async () => {
  const script = replies(
    bash('printf mine > a.txt; touch log'),
    call('write_file', { path: 'a.txt', content: '' }),
  );
  const session = await hosted({ files: PROJECT, script });
  const { takeChanges } = session.sandbox.files;
  session.sandbox.files.takeChanges = async () =>
    (await takeChanges()).map((change) => ({ ...change, byTerminal: change.path === 'a.txt' }));
  await session.run();
  expect(session.all('checkpoint').slice(1)).toMatchObject([
    { by: 'user', changes: [{ path: 'a.txt' }] },
    { by: 'agent', changes: [{ path: 'log' }] },
  ]);
  expect(session.last('result').text).toContain('The user has changed a.txt');
});

async function steeredDuringCommand() {
  const session = await hosted({ script: replies(bash('echo begun; sleep 600')) });
  await session.send({ text: 'Go.' });
  await session.until(({ live }) => Object.keys(live.output ?? {}).length > 0);
  await session.send({ text: 'Use tabs.', images: [{ mediaType: 'image/png', bytes: Uint8Array.of(1) }] });
  return session;
}

test('a steering message that is waiting outlives reloads, and reaches the model once', async () => {
  const session = await reloaded(await reloaded(await steeredDuringCommand()));
  await session.resume();
  await session.idle();
  expect(session.all('user')).toMatchObject([{ text: 'Go.' }, { text: 'Use tabs.', steering: true }]);
  expect(JSON.stringify(session.requests[0]).match(/Use tabs|base64,AQ==/g)).toHaveLength(2);
  expect(faultIn(session.requests[0])).toBeUndefined();
});

test('a steering message that was taken back stays away', async () => {
  const session = await steeredDuringCommand();
  await session.stop();
  await session.undo(session.last('user').id);
  expect((await reloaded(session)).all('user')).toMatchObject([{ text: 'Go.' }]);
});
