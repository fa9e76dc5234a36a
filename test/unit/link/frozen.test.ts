import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { blobOf } from '../../../src/harness/log/blob';
import { filesOf } from '../../../src/harness/log/files';
import { lastOf } from '../../../src/harness/log/tree';
import { bodyOf } from '../../../src/harness/log/wire-delta';
import { EXAMPLE_NAMES } from '../../../src/projects/examples';
import { baseText } from '../../../src/share/link/bases';
import { openLink, readLink } from '../../../src/share/link/open-link';
import { memoryTables } from '../../../src/store/memory';
import { tableStore } from '../../../src/store/table-store';

const frozen = (name) => readFileSync(`test/frozen/${name}`, 'utf8');

async function opened(name) {
  const store = tableStore(memoryTables());
  const entries = await store.readEntries(await openLink(store, readLink(frozen(name)), 'refused'));
  const readBlob = async (hash) => (await store.readBlobs([hash]))[0];
  const cart = new TextDecoder().decode(await readBlob(filesOf(entries).get('src/cart.js').hash));
  return { entries, readBlob, cart };
}

test('a playground link of version 1 opens', async () => {
  const { entries, cart } = await opened('link-1-playground.txt');
  expect(cart).toContain('sum + discount');
  expect(lastOf(entries, 'link').task).toBe('One of the tests fails. Find the bug and fix it.');
});

test('a run link of version 1 opens whole', async () => {
  const { entries, readBlob, cart } = await opened('link-1-run.txt');
  expect(cart).toContain('sum - discount');
  expect(entries.filter(({ type }) => type === 'damaged')).toEqual([]);
  expect(lastOf(entries, 'receipt').tests).toEqual({ passed: 3, failed: 0 });
  expect((await bodyOf(lastOf(entries, 'request'), entries, readBlob)).messages).toHaveLength(13);
});

/** Those that came after the first release. Add a new one here. */
const LATER_EXAMPLES = {
  pizza: '74d79eb18c09f78eb66d74504767e82d',
  'shop-python': 'ff225ee230a1259f84a3a72865b7e1a4',
};

test('what links are compressed against has not changed by a byte', () => {
  const texts = [
    ['vocabulary', readFileSync('src/share/link/vocabulary-1.txt', 'utf8')],
    ...EXAMPLE_NAMES.map((name) => [name, baseText(name)]),
  ];
  const hashes = Object.fromEntries(texts.map(([name, text]) => [name, blobOf(text).hash]));
  expect(hashes).toEqual({ ...JSON.parse(frozen('link-1-bases.json')), ...LATER_EXAMPLES });
});
