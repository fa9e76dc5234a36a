import { text } from 'node:stream/consumers';
import { expect, test } from '../support/app';
import { GGUF, MODEL, startLlama } from './servers';

const STEPS = 20;

const source = (index) => `export function price${index}(cart) {
  const total = cart.items.reduce((sum, item) => sum + item.cents * item.count, 0);
  return total - Math.round((total * ${index}) / 100);
}
`;
const files = Object.fromEntries(
  Array.from({ length: 90 }, (_, index) => [`p${index + 10}.js`, source(index)]),
);

// A model this small will not work for twenty steps by itself, so the server may only let it read some file.
const object = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const schema = object({
  name: { const: 'read_file' },
  arguments: object({ path: { enum: Object.keys(files) } }),
});
const extraBody = {
  response_format: { type: 'json_schema', json_schema: { name: 'call', schema } },

  top_k: 0,
  top_p: 1,
  min_p: 0,
};

for (const [protocol, flags] of [
  ['the text protocol', []],
  ['native tools', ['--chat-template-file', 'test/real/tools.jinja']],
]) {
  test(`llama-server's cache holds over a run of ${STEPS} steps with ${protocol}`, async ({ app, page }) => {
    const server = await startLlama(8192, ...flags);
    try {
      await app.saveEndpoint(
        { url: server.url, model: MODEL },
        { extraBody: { ...extraBody, temperature: 5 } },
      );
      await app.openProject(files);
      await app.send('Read each file, one at a time.');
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
    const log = (await text(await (await download).createReadStream())).trim().split('\n').map(JSON.parse);
    const counts = log
      .filter((entry) => entry.type === 'assistant')
      .map((entry) => entry.usage)
      .slice(0, STEPS);
    expect(counts.filter((usage) => !usage.estimated)).toHaveLength(STEPS);

    const sum = (field) => counts.slice(1).reduce((total, usage) => total + usage[field], 0);
    console.log(
      `    requests of ${counts[0].input} to ${counts.at(-1).input} tokens; ${sum('cached')} of ${sum('input')} cached after the first`,
    );
    expect(sum('cached') / sum('input')).toBeGreaterThanOrEqual(0.9);
  });
}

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
