import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { filesOf } from '../../../src/harness/log/files';
import { changedFiles, importedFiles, reverted } from '../../../src/projects/changes';
import { sessionPatch } from '../../../src/projects/patch';
import { openProject } from '../../../src/projects/open-project';
import { fromFiles } from '../../../src/projects/source';
import { surveyProject } from '../../../src/projects/survey';
import { makeFolder, removeFolders, snapshot } from '../../support/disk';
import { BINARY, file, folder, gone, link } from '../../support/files';
import { call, reopen } from '../../support/hosted';
import { real } from '../../support/real-git';
import { newStore, storedSession } from '../../support/stored-session';

afterAll(removeFolders);

const changesIn = ({ history }) => changedFiles(importedFiles(history), filesOf(history));

async function expectGitToApply(before, edits) {
  const { log, edit, files } = await storedSession(before);
  await edit(edits);
  const input = (await sessionPatch(log.history, log.readBlob)).patch;
  const cwd = makeFolder(before);
  const original = snapshot(cwd);
  const apply = (...flags) => execFileSync('git', ['apply', ...flags], { cwd, input, stdio: 'pipe' });
  apply();
  expect(snapshot(cwd)).toEqual(snapshot(makeFolder(await files())));
  return { undo: () => (apply('--reverse'), expect(snapshot(cwd)).toEqual(original)) };
}

test('real git applies a patch of every kind of change', async () => {
  const lines = (word) => Array.from({ length: 1500 }, (_, index) => `${word} ${index}`).join('\n');
  const pairs = [
    [file('crlf.txt', '\ufeffa\r\nb\r\nc\r\n'), file('crlf.txt', '\ufeffA\r\nb\r\nc')],
    [file('logo.png', BINARY), file('logo.png', BINARY.toReversed())],
    [file('latin1.txt', Uint8Array.of(0xe9, 10)), file('latin1.txt', 'é\n')],
    [file('old.bin', BINARY), gone('old.bin')],
    [null, file('new/deep/new.bin', BINARY, true)],
    [file('was-empty', ''), gone('was-empty')],
    [null, file('is-empty', '')],
    [file('emptied', 'a\n'), file('emptied', '')],
    [file('run.sh', 'ls\n'), file('run.sh', 'ls\n', true)],
    [file('both.sh', 'ls\n', true), file('both.sh', 'pwd\n')],
    [file('with space.txt', 'a\n'), file('with space.txt', 'b\n')],
    [null, file('naïve "日本"\t\\ \n.txt', 'a\n')],
    [link('moved', 'run.sh'), link('moved', 'both.sh')],
    [file('now-a-link', 'a\n'), link('now-a-link', 'run.sh')],
    [file('looks.diff', '-- a\n++ b\n'), file('looks.diff', '++ a\n\\ b\n')],
    [file('rewritten.txt', lines('old')), file('rewritten.txt', lines('new'))],
    [file('now-a-folder', 'a\n'), folder('now-a-folder')],
    [null, file('now-a-folder/a', 'a\n')],
  ];
  await expectGitToApply(
    pairs.flatMap(([before]) => before ?? []),
    pairs.map(([, after]) => after),
  );
});

test('real git applies, and reverses, the patch between any two texts or binaries', async () => {
  const text = fc.array(fc.constantFrom('a', 'b', '\n', '\n', '\r\n', '\r', ' ', '\\', '@@'), {
    maxLength: 60,
    size: 'max',
  });
  const content = fc.oneof(
    text.map((parts) => parts.join('')),
    fc.uint8Array({ maxLength: 120, size: 'max' }),
  );
  const samples = fc.sample(fc.tuple(content, content), { seed: 1, numRuns: 300 });
  const side = (which) => samples.map((pair, index) => file(`f${index}`, pair[which]));
  (await expectGitToApply(side(0), side(1))).undo();
});

test('reverting a file never takes other files along', async () => {
  const { log, edit } = await storedSession([file('a', 'one')]);
  await edit([folder('a'), file('a/b', 'two')]);
  const revert = () => reverted(changesIn(log)[0], filesOf(log.history), log.readBlob);
  await expect(revert()).rejects.toThrow('a/b is in the way of a');
  await edit([gone('a/b')]);
  expect(await revert()).toEqual([gone('a'), file('a', 'one')]);
});

test('an admitted secret is no change, also in a log that does not mark it', async () => {
  const { log, edit } = await storedSession([file('.env', 'KEY=1')]);
  await edit([file('.env', 'KEY=1'), file('a', 'mine')], 'user');
  const history = log.history.map((entry) => ({ ...entry, leftOut: undefined }));
  expect(changesIn({ history }).map(({ path }) => path)).toEqual(['a']);
});

const PROJECT = {
  '.gitignore': 'dist/\ncoverage/\n',
  'dist/app.js': 'built',
  '.env': 'KEY=1',
  'config.json': '{}',
  a: 'a',
};
const bash = (command) => (session) => session.run(command);

test.each([
  [
    'a build writes an ignored folder',
    bash('mkdir dist; echo new > dist/app.js; echo b > a'),
    { a: 'b\n' },
    ['dist/app.js'],
  ],
  ['an ignored folder is new', bash('mkdir coverage; echo 1 > coverage/x'), { 'coverage/x': '1\n' }, []],
  ['the agent makes a withheld file', bash('echo guess > .env; echo b > a'), { a: 'b\n' }, ['.env']],
  [
    'a file is moved onto a withheld one',
    bash('mv config.json .env; echo b > a'),
    { a: 'b\n' },
    ['.env', 'config.json'],
  ],
  [
    'the user creates a secret-looking file',
    (session) =>
      session.editFiles([file('.env.test', '')]).then(() => session.editFiles([file('.env.test', 'A=1')])),
    { '.env.test': 'A=1' },
    [],
  ],
  [
    'the user renames a file to look secret',
    (session) => session.editFiles([gone('config.json'), file('secrets.json', '{}')]),
    { 'config.json': undefined, 'secrets.json': '{}' },
    [],
  ],
  [
    'an admitted file is edited',
    (session) => session.admit(['.env']).then(() => session.run('echo KEY=2 > .env')),
    { '.env': 'KEY=2\n' },
    [],
  ],
])('the patch applies to the opened folder when %s', async (_, act, changed, leftOut) => {
  const source = fromFiles(Object.entries(PROJECT).map(([path, text]) => new File([text], path)));
  const store = newStore();
  const { record } = await openProject(
    store,
    { source, origin: 'zip' },
    { ...(await surveyProject(source)), wanted: [] },
  );
  const script = ({ messages }) =>
    messages.at(-1).role === 'user' ? call('bash', { command: messages.at(-1).text }) : { text: 'Done.' };
  const session = await reopen({ id: record.id, store, script });
  await session.configure({ mode: 'auto', verify: false });
  await act(session);
  const { patch, omitted } = await sessionPatch(
    session.entries,
    async (hash) => (await store.readBlobs([hash]))[0],
  );
  const root = makeFolder(PROJECT);
  real(root, 'git apply', Buffer.from(patch));
  expect([snapshot(root), omitted]).toEqual([{ ...PROJECT, ...changed }, leftOut]);
});
