import { expect, SUM_PROJECT, test } from '../support/app';
import { inTurn } from '../support/endpoint';
import { startStandIn } from '../support/stand-in/host';

// The hosted service adds these headers itself.
const SERVER = `import { createServer } from 'node:http';
const headers = { 'Cross-Origin-Embedder-Policy': 'require-corp', 'Cross-Origin-Resource-Policy': 'cross-origin' };
createServer((_, response) => response.writeHead(200, headers).end('Served by real Node')).listen(0);`;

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
