import { expect, SUM_PROJECT, test } from '../support/app';
import { inTurn } from '../support/endpoint';
import { startStandIn } from '../support/stand-in/host';

const SERVER = `import { createServer } from 'node:http';
createServer((_, response) => response.end('Served by real Node')).listen(0);`;

const bash = (command) => ({ calls: [{ name: 'bash', arguments: { command } }] });

let host;
test.beforeEach(async ({ page }) => {
  host = await startStandIn();
  await host.serve(page);
});
test.afterEach(() => host.close());

test('a session moved to the WebContainer stand-in fixes a bug, serves a page, and keeps its files', async ({
  page,
  app,
  connect,
}) => {
  const endpoint = await connect(
    inTurn(bash("sed -i 's/a - b/a + b/' src/sum.js && npm test"), bash('node server.js'), {
      text: 'Fixed.',
    }),
  );
  await app.openProject({ ...SUM_PROJECT, 'server.js': SERVER });
  await app.button(/No network/).click();
  await app.button('Move and open the network').click();
  await expect(app.button(/Network open/)).toBeVisible();

  await app.send('Fix the test, then start the server.');
  await app.answer('bash', 'Allow once');
  await expect(app.approval).toContainText('node server.js');
  await app.answer('bash', 'Allow once');
  await app.finished('Fixed.');
  expect(JSON.stringify(endpoint.requests[1])).toContain('pass 2');

  const preview = await app.pane('Preview');
  await expect(preview.frameLocator('iframe').locator('body')).toHaveText('Served by real Node');
  await expect(preview).toContainText('This page can reach the network.');

  await page.reload();
  const terminal = await app.pane('Terminal');
  await terminal.getByRole('textbox').focus();
  await page.keyboard.type('cat src/sum.js\n');
  await expect(terminal).toContainText('a + b');
  expect(host.machines).toHaveLength(2);
});

test('a program that outlives its kill is reported, and a restart ends it', async ({
  app,
  connect,
  page,
}) => {
  host.mode = 'unkillable';
  const stuck = {
    name: 'bash',
    arguments: { command: 'node -e "setInterval(() => {}, 1000)"', timeout: 2 },
  };
  const endpoint = await connect(inTurn({ calls: [stuck] }, { text: 'It hangs.' }));
  await app.openProject();
  await app.button(/No network/).click();
  await app.button('Move and open the network').click();
  await app.send('Run it.');
  await app.answer('bash', 'Allow once');
  await app.finished('It hangs.');
  expect(endpoint.requests[1].last.text).toContain('may still be running');

  await app.button('Restart the sandbox').click();
  await expect.poll(() => host.machines.length).toBe(2);
  await expect(app.button(/Network open/)).toBeVisible();
  await expect(page.getByText('could not stop a program')).toBeHidden();
});

test('config.json keeps new sessions from StackBlitz, unless the user chooses otherwise', async ({
  page,
}) => {
  const runtime = page.getByLabel('Runtime for new sessions');
  async function startEmpty() {
    await page.goto('./#/');
    await page.getByRole('button', { name: 'Start empty' }).click();
  }
  await page.route('**/config.json', (route) => route.fulfill({ json: { runtime: 'embedded' } }));
  await startEmpty();
  await expect(page.getByRole('button', { name: /No network/ })).toBeVisible();
  expect(host.loads).toEqual([]);

  await page.goto('./#/settings');
  await expect(runtime).toHaveValue('embedded');
  await runtime.selectOption('auto');
  await startEmpty();
  await expect.poll(() => host.loads.length).toBeGreaterThan(0);
});
