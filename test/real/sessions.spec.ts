import { text } from 'node:stream/consumers';
import { expect, test } from '../support/app';
import { GGUF, MODEL, startLlama } from './servers';

const STEPS = 20;

const PRICE = `export function price(cart) {
  const total = cart.items.reduce((sum, item) => sum + item.cents * item.count, 0);
  return total - Math.round((total * 10) / 100);
}
`;

// A model this small will not work for twenty steps by itself, so a grammar holds it to one call.
const CALL = '{"name": "read_file", "arguments": {"path": "price.js"}}';
const settings = { temperature: 0, extraBody: { grammar: `root ::= ${JSON.stringify(CALL)}` } };

test(`llama-server's cache holds over a run of ${STEPS} steps`, async ({ app, page }) => {
  const server = await startLlama(8192);
  try {
    await app.saveEndpoint({ url: server.url, model: MODEL }, settings);
    await app.openProject({ 'price.js': PRICE });
    const harness = await app.pane('Harness');
    await harness.getByText('Stopping', { exact: true }).click();
    await harness.getByRole('switch', { name: 'Loop guard' }).click();
    await expect(harness.getByRole('switch', { name: 'Loop guard' })).not.toBeChecked();
    await app.send('Read price.js.');
    await expect(app.steps.first()).toBeAttached();
    await Promise.race([app.steps.nth(STEPS).waitFor(), app.stopButton.waitFor({ state: 'hidden' })]);
    expect(await app.steps.count(), await app.conversation.innerText()).toBeGreaterThan(STEPS);
    await app.stopButton.click();
    await expect(app.stopButton).toBeHidden();
  } finally {
    await server.stop();
  }

  const download = page.waitForEvent('download');
  await app.button('Download').first().click();
  await page.getByRole('menuitem', { name: 'The whole session' }).click();
  const lines = (await text(await (await download).createReadStream())).trim().split('\n');
  const replies = lines.map((line) => JSON.parse(line)).filter((entry) => entry.type === 'assistant');
  const counts = replies.slice(0, STEPS).map((entry) => entry.usage);
  expect(counts.filter((usage) => !usage.estimated)).toHaveLength(STEPS);

  const sum = (field) => counts.slice(1).reduce((total, usage) => total + usage[field], 0);
  console.log(`    requests of ${counts[0].input} to ${counts.at(-1).input} tokens`);
  console.log(`    ${sum('cached')} of ${sum('input')} cached after the first`);
  expect(sum('cached') / sum('input')).toBeGreaterThanOrEqual(0.9);
});

test('a session runs on the model in the tab, and goes on with the network off', async ({
  app,
  page,
  context,
}) => {
  await page.goto('./#/settings');
  await page.getByRole('radio', { name: 'In this tab' }).check();
  await page.locator('[accept=".gguf"]').setInputFiles(GGUF);
  await page.getByText('More settings').click();
  await page.getByLabel('Temperature').fill('0');
  await page.getByLabel('Output limit').fill('100');
  await app.button('Connect').click();
  await app.button('Continue').click();

  await app.openProject();
  await app.send('What is the capital of France?');
  await expect(app.conversation).toContainText('Reading the request');
  await context.setOffline(true);
  await app.finished('Paris');
  await app.send('What is the capital of Italy?');
  await app.finished('Rome');
  console.log(`    ${JSON.stringify(await app.conversation.innerText())}`);
});
