import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '../support/app';

const BUDGET = 60_000;
const DEMO_BUDGET = 600_000;

test('the home page is usable on at most 60 kB of gzipped JavaScript', async ({ page, app }) => {
  let spent = 0;
  let lifted = false;
  const held = [];
  // Scripts are counted as the browser asks for them. Past the budget they do not arrive.
  await page.route('**/*.js', async (route) => {
    if (lifted) return route.continue();
    const response = await route.fetch();
    const size = gzipSync(await response.body()).length;
    if (!lifted && spent + size > BUDGET) return held.push(() => route.fulfill({ response }));
    spent += size;
    await route.fulfill({ response });
  });

  await page.goto('./', { waitUntil: 'commit' });
  await expect(page.getByRole('link', { name: 'Run the demo' })).toBeVisible();
  const chooser = page.waitForEvent('filechooser');
  await app.button('Open a zip').click();
  await chooser;
  expect(spent).toBeGreaterThan(10_000);

  lifted = true;
  await Promise.all(held.map((release) => release()));
  await page.getByRole('link', { name: 'Run the demo' }).click();
  await expect(app.conversation).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('link', { name: 'Run the demo' })).toBeVisible();
});

test("the demo's first test result takes at most 600 kB gzipped, with no editor or terminal", async ({
  page,
  app,
}) => {
  const sizes = new Map();
  // Each file counts once, as the browser keeps it. Past the budget none arrives.
  await page.context().route('**/*', async (route) => {
    const path = new URL(route.request().url()).pathname.replace(/\/$/, '/index.html');
    const size = existsSync(`dist${path}`) ? gzipSync(readFileSync(`dist${path}`)).length : 0;
    const spent = [...sizes.values()].reduce((sum, each) => sum + each, sizes.has(path) ? 0 : size);
    if (spent > DEMO_BUDGET || path === '/sw.js') return route.abort();
    sizes.set(path, size);
    return route.continue();
  });
  await page.goto('./');
  await page.getByRole('link', { name: 'Run the demo' }).click();
  await expect(app.conversation).toContainText('2 of 3 pass');
  const named = (pattern) => [...sizes.keys()].filter((path) => pattern.test(path));
  await expect.poll(() => named(/harness\.worker|sandbox-node|\.woff2/)).toHaveLength(4);
  expect(named(/Editor|Terminal/)).toEqual([]);
});

test('a wrong address says so, and offers the way home', async ({ page }) => {
  await page.goto('./#/session/nosuchsession');
  await expect(page.getByText('This browser has no such session')).toBeVisible();
  await page.goto('./#/nowhere');
  await page.getByRole('link', { name: 'Go to the home page' }).click();
  await expect(page.getByRole('link', { name: 'Run the demo' })).toBeVisible();
});

test('settings outlive a reload, and a bad registry is refused', async ({ page }) => {
  await page.goto('./#/settings');
  await page.getByLabel('Theme').selectOption('dark');
  const registry = page.getByLabel('npm registry');
  await registry.fill('http://127.0.0.1:4873');
  await registry.blur();
  await registry.fill('not an address');
  await registry.blur();
  await expect(page.getByRole('alert')).toContainText('is not a web address');

  await page.reload();
  await expect(registry).toHaveValue('http://127.0.0.1:4873');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});
