import AxeBuilder from '@axe-core/playwright';
import { endpointFromUrl } from '../../src/model/endpoint';
import { expect, test as base } from '../support/browser';
import { startEndpoint } from '../support/endpoint';

const KEY = 'sk-test-4f9aB2cD7eF0gH3iJ6kL';
const calls = () => ({ calls: [{ name: 'read_file', arguments: { path: 'notes.txt' } }] });

const test = base.extend({
  page: async ({ page, pagesUrl }, use) => {
    await page.goto(`${pagesUrl}model.html`);
    await use(page);
  },
  serve: async ({}, use) => {
    const servers = [];
    await use(async (options) => servers[servers.push(await startEndpoint(calls, options)) - 1]);
    for (const server of servers) await server.close();
  },
});

const button = (page, name) => page.getByRole('button', { name, exact: true });
const check = (page) => page.getByRole('status', { name: 'Connection check' });
const saved = (page) => page.getByRole('list', { name: 'Saved models' });

test('a sloppy address and a key connect a model, and the key stays with its tab and origin', async ({
  page,
  serve,
}) => {
  const server = await serve({ key: KEY, models: ['small', 'large'], contextWindow: 16_384 });
  await page.getByLabel('Address').fill(` 127.0.0.1:${server.port}/v1/chat/completions `);
  await button(page, 'Connect').click();
  await expect(check(page)).toContainText('needs an API key, and none was sent');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.getByLabel('API key').fill(KEY);
  await button(page, 'Connect').click();
  await expect(saved(page)).toContainText(/small.*16,384 tokens · key kept for this tab/s);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(KEY);

  await page.getByLabel('Model', { exact: true }).selectOption({ label: 'large' });
  expect(await page.evaluate(() => choice())).toMatchObject({ kind: 'endpoint', name: 'large' });

  await page.reload();
  const other = await serve({ key: 'another' });
  await page.getByRole('button', { name: /^Change/ }).click();
  await expect(page.getByLabel('API key')).toHaveValue(KEY);
  await page.getByLabel('Address').fill(other.url);
  await button(page, 'Check and save').click();
  await expect(check(page)).toContainText('needs an API key, and none was sent');
  await expect(page.getByText('The address changed')).toBeVisible();
  expect(JSON.stringify(other.seen)).not.toContain(KEY);
});

test('an isolated page, and its worker, tell a CORS refusal from a closed port', async ({ page, serve }) => {
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  const server = await serve({ cors: false });
  const ask = () =>
    page.evaluate(
      (endpoint) => worker.ask(endpoint, { messages: [{ role: 'user', text: 'Hi' }] }),
      endpointFromUrl(server.url, 'm'),
    );
  await page.getByLabel('Address').fill(server.url);
  await button(page, 'Connect').click();
  await expect(check(page)).toContainText('is running, but');
  await expect(check(page)).toContainText(`Access-Control-Allow-Origin: ${new URL(page.url()).origin}`);
  expect((await ask()).error.message).toContain('is running, but');

  await server.close();
  await button(page, 'Connect').click();
  await expect(check(page)).toContainText('nothing is listening there.');
  expect((await ask()).error.message).toContain('nothing is listening there.');
});

test('local ports are tried only on a click, and a warning is read before the form closes', async ({
  page,
  serve,
}) => {
  const server = await serve({
    routes: { '/api/ps': { models: [{ name: 'test-model', context_length: 2048 }] } },
  });
  const tried = new Set();
  // The usual ports may belong to something real, so none of these requests leaves the browser.
  await page.route(/\/\/localhost:(11434|1234|8080|9931|8000)\//, async (route) => {
    const url = new URL(route.request().url());
    tried.add(url.port);
    if (url.port !== '11434') return route.abort();
    url.host = `127.0.0.1:${server.port}`;
    await route.fulfill({ response: await route.fetch({ url: url.href }) });
  });
  await page.reload();
  await expect(button(page, 'Find local models')).toBeVisible();
  expect(tried.size).toBe(0);

  await button(page, 'Find local models').click();
  await expect(page.getByRole('radio', { name: 'Ollama' })).toBeChecked();
  expect(tried.size).toBe(5);
  await button(page, 'Connect').click();
  await expect(check(page)).toContainText('OLLAMA_CONTEXT_LENGTH=16384 ollama serve');
  await button(page, 'Continue').click();
  await expect(saved(page)).toContainText('test-model');
});

test('a file that is no model is refused in words', async ({ page }) => {
  await page.getByRole('radio', { name: 'In this tab' }).check();
  for (const [content, words] of [
    ['<html>', 'model.gguf is not a GGUF model'],
    ['GGUF, but only in its first bytes', 'Could not load model.gguf'],
  ]) {
    await page
      .locator('[type=file]')
      .setInputFiles({ name: 'model.gguf', mimeType: '', buffer: Buffer.from(content) });
    await button(page, 'Connect').click();
    await expect(check(page)).toContainText(words);
  }
});
