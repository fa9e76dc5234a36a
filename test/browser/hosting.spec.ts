import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { CHROMIUM_FLAGS, findChromium } from '../../src/cli/chromium';
import { serveFolder } from '../../src/cli/static-server';
import { App, expect, test as base } from '../support/app';
import { startCli } from '../support/cli';
import { SAMPLE_COURSE } from '../support/courses';
import { startEndpoint } from '../support/endpoint';

const test = base.extend({
  /** A copy of the site under a sub-path, on a host that sets no headers and, like Jekyll, drops `_` files. */
  plainHost: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), 'tabwright-'));
    const folder = join(root, 'class/app');
    cpSync('dist', folder, { recursive: true, filter: (path) => !/\.wasm$|^_/.test(basename(path)) });
    const server = await serveFolder({ root, port: 0, headers: {} });
    await use({ ...server, folder, url: `${server.url}class/app/` });
    await server.close();
    rmSync(root, { recursive: true });
  },
});

async function playDemo(app: App) {
  await app.page.getByRole('link', { name: 'Run the demo' }).click();
  await app.answer('bash', 'Allow once');
  await app.answer('edit_file', 'Allow once');
  await app.finished('3 of 3 tests pass');
}

async function checkLesson(app: App) {
  await app.page.evaluate(() => (location.hash = '#/workshop/build-a-harness/01-a-bare-call-forgets'));
  await app.page.getByRole('radio').first().check();
  await app.button('Find out').click();
  await expect(app.conversation).toContainText('You have not told me your name.');
}

test('under a sub-path with no headers, one visit is enough for isolation, and for the demo, a lesson and the site’s course offline', async ({
  app,
  page,
  plainHost,
}) => {
  const violations = [];
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && violations.push(message.text()),
  );
  cpSync(SAMPLE_COURSE, join(plainHost.folder, 'ours'), { recursive: true });
  writeFileSync(join(plainHost.folder, 'config.json'), '{ "course": "ours" }');
  await page.goto(plainHost.url);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  await expect(page.getByText('now works offline')).toBeVisible();
  await page.evaluate(() => navigator.serviceWorker.ready);
  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);

  await plainHost.close();
  await devtools.send('Network.clearBrowserCache');
  await page.reload();
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  await playDemo(app);
  await expect((await app.pane('Terminal')).getByRole('textbox')).toBeFocused();
  await checkLesson(app);
  await page.getByRole('link', { name: 'Workshop' }).click();
  await expect(page.getByRole('region', { name: 'Careful agents' })).toBeVisible();
  expect(violations).toEqual([]);

  const injected = page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    return 'ran' in window;
  });
  expect(await injected).toBe(false);
});

test('an update leaves a run in an open tab alone, and starts at the next reload', async ({
  app,
  page,
  plainHost,
}) => {
  await page.goto(plainHost.url);
  await expect(page.getByText('now works offline')).toBeVisible();
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.reload();
  await page.getByRole('link', { name: 'Run the demo' }).click();
  await app.answer('bash', 'Deny');

  const worker = join(plainHost.folder, 'sw.js');
  writeFileSync(worker, readFileSync(worker, 'utf8').replace(/version:"/, '$&next-'));
  appendFileSync(join(plainHost.folder, 'index.html'), '<p id="next"></p>');
  rmSync(join(plainHost.folder, 'assets'), { recursive: true });
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect
    .poll(() => page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state))
    .toBe('installed');

  const second = await page.context().newPage();
  await second.goto(plainHost.url);
  await expect(second.getByRole('link', { name: 'Run the demo' })).toBeVisible();
  await expect(second.locator('#next')).toHaveCount(0);
  await app.answer('edit_file', 'Allow once');
  await app.finished('3 of 3 tests pass');
  await (await app.pane('Files')).getByRole('treeitem', { name: 'cart.js' }).click();
  await expect(page.locator('.cm-content')).toContainText('sum - discount');

  await second.close();
  await page.reload();
  await expect(page.locator('#next')).toBeAttached();
  await app.finished('3 of 3 tests pass');
});

test("on plain HTTP the demo and a lesson work, and a room's link connects to the instructor's model", async ({
  playwright,
  network,
}) => {
  const endpoint = await startEndpoint(({ last }) => ({ text: `Heard: ${last.text}` }), {
    key: 'instructor-key',
    cors: false,
  });
  const server = startCli(['serve', '--port', '0', '--upstream', endpoint.url], {
    env: { OPENAI_API_KEY: 'instructor-key' },
  });
  // A name that is not localhost makes the page insecure, though it still leads to this machine.
  const browser = await playwright.chromium.launch({
    executablePath: findChromium(),
    args: [
      ...CHROMIUM_FLAGS,
      '--host-resolver-rules=MAP room.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  try {
    await expect.poll(() => server.seen().stdout).toContain('room=');
    const link = server.seen().stdout.trim().replace('localhost', 'room.test');
    const page = await browser.newPage({
      proxy: { ...network.proxy, bypass: `room.test,${network.proxy.bypass}` },
    });
    const app = new App(page);
    await page.goto(link);
    await expect(page.getByText('This page came over plain HTTP.')).toBeVisible();
    expect(await page.evaluate(() => [isSecureContext, location.hash])).toEqual([false, '#/']);
    await playDemo(app);

    await app.button('Start').click();
    await expect(app.steps).toHaveCount(0);
    await app.send('Hello');
    await app.finished('Heard: Hello');
    await page.reload();
    await app.finished('Heard: Hello');
    expect(await page.evaluate(() => JSON.stringify({ ...localStorage, ...sessionStorage }))).not.toContain(
      'instructor-key',
    );
    await checkLesson(app);
  } finally {
    server.child.kill();
    await Promise.all([browser.close(), endpoint.close()]);
  }
});
