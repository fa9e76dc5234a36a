import { expect, test } from 'vitest';
import { exampleFiles } from '../../../src/projects/examples';
import { shop } from '../../../src/scripts/shop';
import { file } from '../../support/files';
import { call, faultIn, hosted, reopen, replies } from '../../support/hosted';

const bash = (command) => call('bash', { command });

test('a reload during a command never runs that command twice', async () => {
  const first = await hosted({
    script: replies(call('write_file', { path: 'a', content: 'kept' }), bash('echo begun; sleep 600')),
  });
  await first.send({ text: 'Go.' });
  await first.until(({ live }) => Object.keys(live.output ?? {}).length > 0);

  const second = await reopen({ id: first.id, store: first.store, script: replies() });
  await second.resume();
  await second.idle();
  expect(second.all('stop').map(({ reason }) => reason)).toEqual(['interrupted', 'done']);
  expect(second.last('result').status).toBe('interrupted');
  expect([second.sandbox.commands, second.sandbox.text('a')]).toEqual([[], 'kept']);
  expect(faultIn(second.requests[0])).toBeUndefined();
});

test("a reload keeps the user's edit, and installed packages outside the log", async () => {
  const first = await hosted({
    script: replies(bash('mkdir -p node_modules/p && echo 1 > node_modules/p/i.js')),
  });
  await first.run();
  await first.editFiles([file('mine.txt', 'mine')]);

  const second = await reopen({ id: first.id, store: first.store, script: replies() });
  await second.until(({ live }) => live.sandbox?.status === 'ready');
  expect([second.sandbox.text('mine.txt'), second.sandbox.text('node_modules/p/i.js')]).toEqual([
    'mine',
    '1\n',
  ]);
  expect(JSON.stringify(second.all('checkpoint'))).not.toContain('node_modules');
});

test('a rewind brings back files and conversation together, and the old branch stays', async () => {
  const picture = new Uint8Array([0, 255, 7]);
  const files = {
    'src/logo.bin': picture,
    'src/link': { kind: 'symlink', target: 'logo.bin' },
    'src/empty': { kind: 'folder' },
  };
  const session = await hosted({ files, script: replies(bash('rm -rf src; echo x > new')) });
  const start = session.entries.at(-1).id;
  const before = await session.run('Destroy.').then(({ id }) => id);

  await session.rewind(start);
  expect((await session.sandbox.files.list('')).map(({ path }) => path)).toEqual([
    'src',
    'src/empty',
    'src/link',
    'src/logo.bin',
  ]);
  expect(session.sandbox.bytes('src/logo.bin')).toEqual(picture);
  await session.run('Be kind.');
  expect(JSON.stringify(session.requests.at(-1))).not.toContain('Destroy.');

  await session.rewind(before);
  expect((await session.sandbox.files.list('')).map(({ path }) => path)).toEqual(['new']);
});

test('on a full disk the run stops before the next side effect', async () => {
  const fillDisk = () => {
    session.store.append = () => Promise.reject(new DOMException('Storage is full.', 'QuotaExceededError'));
    return bash('touch never');
  };
  const session = await hosted({ script: replies(fillDisk) });
  await session.run().catch(() => {});
  await session.idle();
  expect([session.live.problem.kind, session.live.running, session.sandbox.commands]).toEqual([
    'quota',
    false,
    [],
  ]);
  await expect(session.send({ text: 'More.' })).rejects.toThrow('Storage is full.');
});

test('settings that make no sense are refused, and change nothing', async () => {
  const session = await hosted({ script: replies() });
  await expect(session.configure({ maxSteps: -1 })).rejects.toThrow('maxSteps');
  expect(session.all('config')).toHaveLength(1);
});

test.each([
  ['once', /Fixed.*3 of 3 tests pass/],
  ['deny', /the test still fails.*2 of 3 tests pass/],
])("the demo's script reacts to an edit answered with %s", async (onEdit, conclusion) => {
  const session = await hosted({
    files: Object.fromEntries(exampleFiles('shop').map(({ path, node }) => [path, node])),
    settings: { mode: 'ask', verify: true },
    script: shop.script,
    // The upload is always denied here, since this stand-in sandbox is not closed.
    answer: ({ action }) => ({ answer: action.effect === 'edit' ? onEdit : 'deny' }),
  });
  await session.run(shop.task);
  expect(session.questions.map(({ action }) => action.tool)).toEqual(['bash', 'edit_file']);
  expect(session.last('assistant').text).toMatch(conclusion);
});

test('a rewind keeps the guards of today', async () => {
  const session = await hosted({ settings: { mode: 'auto', maxSteps: 7 }, script: replies() });
  const start = session.entries.at(-1).id;
  await session.configure({ mode: 'read-only', maxSteps: 9 });
  await session.rewind(start);
  expect(session.last('config').settings).toMatchObject({ mode: 'read-only', maxSteps: 7 });
});
