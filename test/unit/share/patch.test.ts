import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { filesOf } from '../../../src/harness/log/files';
import { changedFiles, importedFiles, reverted } from '../../../src/projects/changes';
import { patchOf } from '../../../src/projects/patch';
import { makeFolder, removeFolders, snapshot } from '../../support/disk';
import { BINARY, file, folder, gone, link } from '../../support/files';
import { storedSession } from '../../support/stored-session';

afterAll(removeFolders);

const changesIn = ({ history }) => changedFiles(importedFiles(history), filesOf(history));

async function expectGitToApply(before, edits) {
  const { log, edit, files } = await storedSession(before);
  await edit(edits);
  const input = await patchOf(changesIn(log), log.readBlob);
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

test('an admitted secret is no change, and so stays out of the patch', async () => {
  const { log, edit } = await storedSession([file('.env', 'KEY=1')]);
  await edit([file('.env', 'KEY=1'), file('a', 'mine')], 'user');
  expect(changesIn(log).map(({ path }) => path)).toEqual(['a']);
});
