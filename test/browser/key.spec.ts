import { text } from 'node:stream/consumers';
import { expect, test } from '../support/app';
import { inTurn, startEndpoint } from '../support/endpoint';

const KEY = 'sk-test-4f9aB2cD7eF0gH3iJ6kL';

const SEARCH = `env; grep -rs sk-test . /tmp; node -e "
for (const read of [() => process.env, () => sessionStorage, () => localStorage]) {
  try { console.log(JSON.stringify(read())) } catch { console.log('out of reach') }
}
console.log('searched', 6 * 7)"`;

/** Every record of every IndexedDB database, with bytes read as text. */
async function dumpDatabases() {
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const records = [];
  for (const { name } of await indexedDB.databases()) {
    const database = await result(indexedDB.open(name));
    for (const store of database.objectStoreNames) {
      records.push(await result(database.transaction(store).objectStore(store).getAll()));
    }
    database.close();
  }
  return JSON.stringify(records, (_, value) =>
    value instanceof Uint8Array ? new TextDecoder().decode(value) : value,
  );
}

test('a key is in no log, export, link, trace, error message or sandbox, even when the server echoes it', async ({
  app,
  page,
  browser,
}) => {
  const server = await startEndpoint(
    inTurn(
      { calls: [{ name: 'read_file', arguments: { path: 'notes.txt' } }] },
      { status: 500, error: `Could not look up ${KEY}`, headers: { 'Retry-After': '0' } },
      { calls: [{ name: 'bash', arguments: { command: SEARCH } }] },
      { status: 401, error: `Revoked: ${KEY}` },
    ),
    { key: KEY },
  );
  const places = { console: '' };
  page.on('console', (message) => (places.console += message.text()));

  await page.goto('./#/settings');
  await page.getByLabel('Address', { exact: true }).fill(server.url);
  await page.getByLabel('API key').fill(KEY);
  await app.button('Connect').click();
  await expect(page.getByRole('list', { name: 'Saved models' })).toContainText('key kept for this tab');

  await app.openProject();
  await app.send('Find the key');
  await app.answer('bash', 'Allow once');
  await app.finished('Revoked: [hidden]');
  await server.close();

  async function downloaded(button) {
    const download = page.waitForEvent('download');
    await button.click();
    return text(await (await download).createReadStream());
  }
  await app.button('Share').click();
  const link = await page.getByRole('dialog').getByRole('textbox', { name: /link/i }).inputValue();
  await page.keyboard.press('Escape');
  const recipient = await browser.newPage();
  await recipient.goto(link);
  await expect(recipient.getByRole('region', { name: 'Conversation', exact: true })).toBeVisible();
  places.link = link + (await recipient.evaluate(dumpDatabases));
  await recipient.close();

  await app.button('Download').first().click();
  places.export = await downloaded(page.getByRole('menuitem', { name: 'The whole session' }));
  await (await app.pane('Trace')).getByRole('button', { name: /Export/ }).click();
  await page.getByRole('switch', { name: 'Include content' }).check();
  places.trace = await downloaded(app.button('Download file'));
  places.log = await page.evaluate(dumpDatabases);
  places.sandbox = server.requests.at(-1).last.text;
  places.page = page.url() + (await page.content());
  places.localStorage = await page.evaluate(() => JSON.stringify(localStorage));
  places.requests = server.seen.map(({ path, raw }) => path + raw).join();

  // Each place must hold the run, or finding no key there would prove nothing.
  expect(server.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
  for (const place of ['export', 'link', 'trace', 'log', 'sandbox'])
    expect(places[place], place).toContain('searched 42');
  for (const place of ['export', 'log', 'page']) expect(places[place], place).toContain('Revoked: [hidden]');
  expect(Object.keys(places).filter((place) => places[place].includes(KEY.slice(8)))).toEqual([]);
});
