import { expect, test } from 'vitest';
import { Log } from '../../../src/harness/log/log';
import { notesOf } from '../../../src/harness/memory/notes';
import { rank } from '../../../src/harness/memory/rank';
import { note } from '../../../src/tools/note';
import { searchMemory } from '../../../src/tools/search-memory';

const order = (query, texts) => rank(query, texts).map(({ index }) => index);

test('rare words outrank common ones, and texts that share nothing are left out', () => {
  const texts = ['the tests of the cart', 'the discount', 'tests pass', 'more tests', 'the end'];
  expect(order('the discount tests', texts)).toEqual([1, 3, 2, 0]);
  expect(order('', texts)).toEqual([]);
  expect(order('cart', [])).toEqual([]);
});

test.each([
  ['caching', 'It is cached.'],
  ['parse header', 'See parseHeaders()'],
  ['retry', 'max_retries'],
  ['cafe', 'Café'],
  ['折扣', '修复折扣计算'],
])('%s finds %s', (query, text) => expect(order(query, ['other', text])).toEqual([1]));

test('a note is kept once, and one that is too long is refused', async () => {
  const log = new Log();
  for (const text of ['Prices are in cents.', 'Prices are in cents.']) await note.run({ text }, { log });
  await expect(note.run({ text: 'x'.repeat(501) }, { log })).rejects.toThrow('nothing was kept');
  expect(notesOf(log.history)).toMatchObject([{ text: 'Prices are in cents.', by: 'agent' }]);
});

test('memory names the source of each hit, and never returns a deleted note', async () => {
  const [cart, tax, log] = [new Log(), new Log(), new Log()];
  const cents = cart.append({ type: 'note', text: 'Prices are in cents.', by: 'agent' });
  const euros = cart.append({ type: 'note', text: 'Prices are in euros.', by: 'agent' });
  tax.append({ type: 'user', text: `${'Some background. '.repeat(100)}Add tax to prices` });
  tax.append({ type: 'forget', note: euros.id });
  const tool = searchMemory(async () => [
    { id: 'a', title: 'Fix the cart', entries: cart.entries },
    { id: 'b', title: 'Tax', entries: tax.entries },
  ]);
  const hits = async () => (await tool.run({ query: 'price' }, { log })).text.split('\n\n');

  const request = expect.stringMatching(/^\[request of .* "Tax"\]\n.{0,500}Add tax to prices$/);
  expect(await hits()).toEqual([
    expect.stringMatching(/^\[note of [\d-]{10}, in session "Fix the cart"\]\nPrices are in cents/),
    request,
  ]);
  log.append({ type: 'forget', note: cents.id });
  expect(await hits()).toEqual([request]);
});

test('of the present session, memory gives the notes and not the request being answered', async () => {
  const log = new Log();
  log.append({ type: 'user', text: 'What was the codename?' });
  await note.run({ text: 'The codename is Heron.' }, { log });
  const { text } = await searchMemory(async () => []).run({ query: 'codename' }, { log });
  expect(text).toMatch(/^\[note of .*, in this session\]\nThe codename is Heron.$/);
});
