import { readFileSync } from 'node:fs';
import { expect, SUM_PROJECT, test } from '../support/app';

test('a session switches API when it is told to, shows a picture to the model, and keeps the exact request', async ({
  page,
  app,
  connect,
}) => {
  const endpoint = await connect(({ body, step }) => {
    if (!body.max_tokens) return { status: 400, error: 'This model is only served at /v1/messages.' };
    const calls = [{ name: 'read_file', arguments: { path: 'shot.gif' } }];
    return step === 0 ? { reasoning: 'Let me look.', calls } : { text: 'A recording.' };
  });
  await app.openProject({ ...SUM_PROJECT, 'shot.gif': readFileSync('docs/demo.gif') });
  await app.send('What is in shot.gif?');
  await app.finished('A recording.');
  await expect(app.conversation).toContainText('Switched to the Messages API.');
  expect(endpoint.rejected).toEqual([]);
  expect(endpoint.requests.at(-1).last.images).toEqual([expect.stringMatching(/^data:image\//)]);

  await page.reload();
  await expect(page.getByRole('img', { name: 'Sent to the model' })).toBeVisible();
  const inspector = await app.pane('Inspector');
  await expect(inspector).toContainText('to the Messages API');
  await expect(inspector).toContainText('read_file result');
});
