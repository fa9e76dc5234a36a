import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serveFolder } from '../../src/cli/static-server';
import { GALLERY } from '../../src/demo/gallery';
import { App, expect, SUM_PROJECT, test as base } from '../support/app';
import { cli } from '../support/cli';

const test = base.extend({
  /** The app in a profile that has never seen it. */
  stranger: async ({ browser, network }, use) => {
    const context = await browser.newContext({ proxy: network.proxy });
    await use(new App(await context.newPage()));
    await context.close();
  },
});

async function linkFrom(app: App, kind?: 'A playground') {
  await app.button('Share').click();
  if (kind) await app.page.getByRole('tab', { name: kind }).click();
  await expect(app.page.locator('[aria-busy=false]')).toBeVisible();
  const link = await app.page.getByRole('textbox', { name: 'Link', exact: true }).inputValue();
  await app.page.keyboard.press('Escape');
  return link;
}

async function contentsOf(app: App, name: string) {
  const files = await app.pane('Files');
  await files.getByRole('treeitem', { name }).click();
  return files.locator('.cm-content');
}

test("the demo's run and its playground fit in short links, and open in a clean profile", async ({
  app,
  page,
  stranger,
}) => {
  await page.goto('./#/demo');
  await app.answer('bash', 'Allow once');
  await app.answer('edit_file', 'Allow once');
  await app.finished('3 of 3 tests pass');
  const [run, playground] = [await linkFrom(app), await linkFrom(app, 'A playground')];
  console.log(
    `The demo's run is a link of ${run.length} characters, and its playground of ${playground.length}.`,
  );
  expect(run.length).toBeLessThanOrEqual(4_000);
  expect(playground.length).toBeLessThanOrEqual(500);

  await stranger.page.goto(`${run}).`);
  await expect(stranger.page.getByText('Recorded by its sender.')).toBeVisible();
  await expect(stranger.steps).toHaveCount(await app.steps.count());
  await stranger.page.getByRole('status').getByRole('button', { name: 'Replay' }).click();
  await expect(stranger.conversation).not.toContainText('3 of 3 tests pass');
  await expect(stranger.conversation).toContainText('I will run the tests');

  await stranger.page.goto(playground);
  await expect(stranger.messageBox).toHaveValue('One of the tests fails. Find the bug and fix it.');
  await expect(await contentsOf(stranger, 'cart.js')).toContainText('sum - discount');
  await expect(stranger.steps).toHaveCount(0);
});

test('a link contacts no endpoint, asks before it loosens anything, and is forked with no key of another', async ({
  app,
  connect,
  stranger,
}) => {
  const endpoint = await connect(({ tools, last }) =>
    tools.length === 1 && last.role === 'user'
      ? { calls: [{ name: tools[0] }] }
      : { text: `You said: ${last.text}` },
  );
  await app.openProject();
  await app.setMode('auto');
  await app.send('Hello.');
  await app.finished('You said: Hello.');
  const link = await linkFrom(app);

  await stranger.saveEndpoint({ url: 'http://127.0.0.1:1/v1', model: 'mine' }, { id: 'mine' });
  await stranger.page.addInitScript(() => {
    if (window === top)
      localStorage['tabwright.key.mine'] = '{"origin":"http://127.0.0.1:1","key":"my-own-key"}';
  });
  const contacted = [];
  stranger.page
    .context()
    .on(
      'request',
      (request) => request.url().startsWith(new URL(endpoint.url).origin) && contacted.push(request),
    );
  await stranger.page.goto(link);
  await expect(stranger.page.getByText('Lets the agent act without asking')).toBeVisible();
  await stranger.button('Open without them').click();
  await expect(stranger.conversation).toContainText('You said: Hello.');
  await expect(stranger.button(/No network/)).toBeVisible();
  await expect(stranger.page.getByRole('combobox', { name: 'Permissions' })).toHaveValue('ask');
  expect(contacted).toEqual([]);

  await stranger.button('Use it').click();
  await stranger.page.getByRole('button', { name: /^Save without/ }).click();
  await stranger.send('Mine now.');
  await stranger.finished('You said: Mine now.');
  expect(JSON.stringify(endpoint.requests.map(({ headers }) => headers))).not.toContain('my-own-key');
});

test('`tabwright link` makes a link and a hosted file of a folder, without its secrets', async ({
  app,
  page,
  appUrl,
}) => {
  const [dir, hosted] = [
    mkdtempSync(join(tmpdir(), 'tabwright-')),
    mkdtempSync(join(tmpdir(), 'tabwright-')),
  ];
  const files = {
    'package.json': SUM_PROJECT['package.json'],
    'main.js': 'open("hunter22")',
    '.env': 'PASSWORD=hunter22',
    '.gitignore': 'out.js\n.env',
    'out.js': '',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);

  const { stdout, stderr, code } = await cli(['link', '--dir', dir, '--base', appUrl, 'Tidy it.']);
  expect([code, stderr]).toEqual([0, expect.stringContaining('Left out as possible secrets: .env')]);
  await page.goto(stdout.trim());
  await expect(app.messageBox).toHaveValue('Tidy it.');
  await expect(await contentsOf(app, 'main.js')).toHaveText('open("[secret removed]")');
  await expect(page.getByRole('treeitem')).toHaveText(['.gitignore', 'main.js', 'package.json']);

  writeFileSync(join(hosted, 'p.tabwright'), stdout.split('#/open/')[1]);
  const host = await serveFolder({ root: hosted, port: 0, headers: { 'Access-Control-Allow-Origin': '*' } });
  await page.goto(`./?from=${host.url}p.tabwright`);
  await expect(app.messageBox).toHaveValue('Tidy it.');
  expect(page.url()).not.toContain('from=');
  await host.close();

  await page.goto(stdout.trim().slice(0, -20));
  await expect(page.getByText('This link was cut short')).toBeVisible();
});

test('the demo passes in a frame of another origin, on a page with no headers', async ({ page, appUrl }) => {
  const token = readFileSync('test/frozen/link-1-playground.txt', 'utf8').trim();
  const blog = mkdtempSync(join(tmpdir(), 'tabwright-'));
  writeFileSync(
    join(blog, 'index.html'),
    `<iframe src="${appUrl}#/embed/${token}" width="700" height="640"></iframe>`,
  );
  const host = await serveFolder({ root: blog, port: 0, headers: {} });
  await page.goto(host.url.replace('localhost', '127.0.0.1'));

  const embedded = new App(page.frameLocator('iframe') as never);
  await embedded.messageBox.press('Enter');
  await embedded.answer('bash', 'Deny');
  await embedded.answer('edit_file', 'Allow once');
  await embedded.finished('3 of 3 tests pass');

  await page.reload();
  await embedded.finished('3 of 3 tests pass');
  await host.close();
});

test('an example from the gallery runs its subagents in the real sandbox', async ({ app, page }) => {
  await page.goto('./');
  await expect(page.getByRole('list', { name: 'Examples' }).getByRole('link')).toHaveCount(GALLERY.length);
  await page.getByRole('link', { name: 'A fan-out review' }).click();
  await app.answer('edit_file', 'Allow once');
  await expect(app.approval).toContainText('scores.js');
  await app.answer('edit_file', 'Allow once');
  await app.finished('3 of 3 tests pass');
});
