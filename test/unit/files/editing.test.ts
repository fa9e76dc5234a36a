import fc from 'fast-check';
import { expect, test } from 'vitest';
import { saveDraft } from '../../../src/projects/draft';
import { copyOf, freePath, moved } from '../../../src/projects/file-edits';
import { forEditor, forSaving } from '../../../src/projects/line-endings';
import { filtered, firstMatch, rowsOf, treeOf } from '../../../src/components/files/tree-rows';
import { filesOf } from '../../../src/harness/log/files';
import { filesFrom, textsOf } from '../../support/files';
import { hosted } from '../../support/hosted';
import { storedSession } from '../../support/stored-session';

test('any text comes out of the editor exactly as it went in', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '\n', '\r\n', '\r', '\ufeff') });
  const property = fc.property(texts, (text) => {
    const { shown, endings } = forEditor(text);
    return forSaving(shown, endings) === text;
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a line added to a CRLF file ends in CRLF', () => {
  const { shown, endings } = forEditor('a\r\n');
  expect(forSaving(`new\n${shown}`, endings)).toBe('new\r\na\r\n');
});

async function project() {
  const texts = { 'b10.js': '', 'b9.js': '', 'src/Cart.js': 'c', 'src/node_modules/x.js': 'x', 'src2/a': '' };
  const session = await storedSession(filesFrom(texts));
  return { ...session, table: filesOf(session.log.history) };
}

test('the tree has folders first and numbers in order, and a search keeps the folders above a match', async () => {
  const { table } = await project();
  const paths = (files, isOpen) => rowsOf(treeOf(files), isOpen).map(({ path }) => path);
  expect(paths(table, (path) => path === 'src')).toEqual(['src', 'src/Cart.js', 'src2', 'b9.js', 'b10.js']);
  expect(paths(filtered(table, 'cart SRC'), () => true)).toEqual(['src', 'src/Cart.js']);
});

test('Enter in the search takes the topmost file, never a folder', async () => {
  const { table } = await project();
  expect(['src', 'b', 'nothing'].map((query) => firstMatch(table, query))).toEqual([
    'src/Cart.js',
    'b9.js',
    undefined,
  ]);
});

test('a new path is taken as meant, and never replaces anything', async () => {
  const { table } = await project();
  expect(['./src\\a.js', '/workspace/a/'].map((typed) => freePath(typed, table))).toEqual(['src/a.js', 'a']);
  for (const typed of ['../a', '', 'b9.js', 'b9.js/a', 'src', '.git/x'])
    expect(() => freePath(typed, table)).toThrow();
});

test('a folder moves with its packages, and not into itself', async () => {
  const { table, store, id } = await project();
  const copy = await copyOf('src', table, store, id);
  expect(textsOf(moved(copy, 'src', 'lib'))).toEqual({ 'lib/Cart.js': 'c', 'lib/node_modules/x.js': 'x' });
  expect(() => moved(copy, 'src', 'src/inner')).toThrow('into itself');
});

test('a save is refused if the file changed before the page heard of it', async () => {
  const session = await hosted({ files: { 'a.txt': 'old' } });
  await session.editFiles(filesFrom({ 'b.txt': '' }));
  const fileNow = () => filesOf(session.entries).get('a.txt');
  const file = fileNow();
  const draft = { text: 'mine', base: file.hash };

  await session.sandbox.files.apply(filesFrom({ 'a.txt': 'theirs' }));
  await expect(saveDraft(session, 'a.txt', draft, { file })).rejects.toThrow('a.txt has just changed');
  expect(session.sandbox.text('a.txt')).toBe('theirs');

  await session.editFiles([]);
  await saveDraft(session, 'a.txt', draft, { file: fileNow() });
  expect(session.sandbox.text('a.txt')).toBe('mine');
});
