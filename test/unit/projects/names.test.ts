import { expect, test } from 'vitest';
import { filesOf } from '../../../src/harness/log/files';
import { historyOf } from '../../../src/harness/log/tree';
import { changedFiles, importedFiles } from '../../../src/projects/changes';
import { file } from '../../support/files';
import { call, hosted, replies } from '../../support/hosted';

const [COMPOSED, DECOMPOSED] = ['caf\u00e9', 'cafe\u0301'];

test('a path that looks like exactly one file or folder is taken for it', async () => {
  const script = replies(
    call('read_file', { path: `${COMPOSED}/${COMPOSED}.js` }),
    call('write_file', { path: `${COMPOSED}/${COMPOSED}.js`, content: 'two' }),
    call('write_file', { path: `${COMPOSED}/new.js`, content: 'new' }),
  );
  const session = await hosted({ files: { [`${DECOMPOSED}/${DECOMPOSED}.js`]: 'one' }, script });
  await session.run();
  expect(session.results()[0]).toBe('one');
  expect((await session.sandbox.files.list('')).map(({ path }) => path)).toEqual(
    ['', `/${DECOMPOSED}.js`, '/new.js'].map((rest) => DECOMPOSED + rest),
  );
  expect(session.sandbox.text(`${DECOMPOSED}/${DECOMPOSED}.js`)).toBe('two');
});

test('where two files look like a path, both are suggested', async () => {
  const files = { [COMPOSED + COMPOSED]: '1', [DECOMPOSED + DECOMPOSED]: '2' };
  const session = await hosted({
    files,
    script: replies(call('read_file', { path: COMPOSED + DECOMPOSED })),
  });
  await session.run();
  expect(session.results()[0]).toMatch(/Did you mean .* or /);
});

test('the agent is told which files are withheld, until they are admitted', async () => {
  const look = (path) => [call('read_file', { path }), { text: 'Done.' }];
  const session = await hosted({
    files: { '.env': 'KEY=1' },
    script: replies(...look('.env'), ...look('id_rsa')),
  });
  const prompt = () => session.requests.at(-1).messages[0].content;
  await session.run();
  expect(prompt()).toContain('withheld from you as possible secrets: .env.');
  await session.admit(['.env']);
  await session.store.withhold(session.id, [file('id_rsa', 'dropped in later')]);
  await session.run();
  expect(prompt()).toContain('withheld from you as possible secrets: id_rsa.');
  expect(session.results()).toEqual(
    ['.env', 'id_rsa'].map((path) => expect.stringContaining(`${path} exists, but is withheld`)),
  );
});

test('a command that misses a file is told when that is withheld, or looks like another', async () => {
  const script = replies(
    ...['.env', '.env.test', `${COMPOSED}.js`].map((path) => call('bash', { command: `LANG=C.UTF-8 cat ${path}` })),
  );
  const session = await hosted({ files: { '.env': 'KEY=1', [`${DECOMPOSED}.js`]: '' }, script });
  await session.run();
  expect(session.results().map((text) => text.split('\n')[1])).toEqual([
    expect.stringContaining('.env exists, but is withheld'),
    '[exit code 1]',
    expect.stringContaining("Did you mean $'cafe\\u0301.js'?"),
  ]);
});

test('after a rewind to before it was admitted, a file is withheld again, and an undo keeps it admitted', async () => {
  const session = await hosted({ files: { '.env': 'KEY=1' }, script: replies() });
  const state = async () => [
    (await session.store.getSession(session.id)).withheld,
    session.sandbox.text('.env'),
  ];
  const before = await session.run();
  await session.admit(['.env']);
  const after = session.entries.at(-1);
  await session.rewind(before.id);
  expect(await state()).toEqual([['.env'], undefined]);
  await session.rewind(after.id);
  expect(await state()).toEqual([[], 'KEY=1']);
  await session.undo(session.last('user').id);
  const history = historyOf(session.entries);
  expect([await state(), changedFiles(importedFiles(history), filesOf(history))]).toEqual([
    [[], 'KEY=1'],
    [],
  ]);
});
