import { readFile } from 'node:fs/promises';
import { lab } from '../../src/scripts/lab';
import { expect, test } from '../support/app';
import { audit } from '../support/audit';

async function openBench(page, tasks, repeats = '1') {
  await page.goto('./#/workshop/lab');
  await page.getByLabel('Runs of each task').selectOption(repeats);
  for (const box of await page
    .getByRole('group', { name: / tasks$/ })
    .locator('label')
    .all())
    await box.setChecked(tasks.includes(await box.locator('.mono').textContent()));
  return page.getByRole('region', { name: 'Results' });
}

const figures = (results, name) =>
  results.getByRole('table', { name: 'Summary' }).getByRole('row', { name }).getByRole('cell');

test('with no key, the bench shows what a stale prompt wastes, and keeps the runs apart', async ({
  page,
  app,
}) => {
  const results = await openBench(page, ['median']);
  const name = page.getByRole('group', { name: 'Side A' }).getByLabel('Name');
  await name.fill('=1+1');
  await app.button('Compare').click();
  await expect(figures(results, 'Passed')).toHaveText([/^1 of 1/, /^1 of 1/, 'same']);

  await page.reload();
  await expect(figures(results, 'Wasted calls')).toHaveText(['1', '0', '−100%']);
  await expect(figures(results, 'Steps')).toHaveText(['7', '6', '−14%']);
  await expect(figures(results, /^Tokens/).last()).toHaveText(/^−\d+%$/);
  await expect(results.getByRole('img', { name: /^Steps: A 7.*B 6/ })).toBeVisible();
  await expect(results.getByRole('columnheader', { name: 'Computed prompt' }).first()).toContainText(
    'scripted',
  );

  const download = page.waitForEvent('download');
  await app.button('Export CSV').click();
  expect(await readFile(await (await download).path(), 'utf8')).toContain(
    `"A","'=1+1","scripted","median",1,1,`,
  );

  await results.getByRole('link', { name: 'median, A, run 1: passed' }).click();
  await expect(app.calls('grep_files')).toBeVisible();
  await expect(app.conversation).toContainText('2 of 2 tests pass');
  await page.goto('./#/sessions');
  await expect(page.getByText(/No sessions/)).toBeVisible();

  await page.goto('./#/workshop/lab');
  await app.button('Delete this comparison').click();
  await expect(results).toBeHidden();
  await app.button('Undo').click();
  await expect(results.getByRole('link')).toHaveCount(2);
});

test('a run on a saved endpoint can be stopped, and continued after a reload', async ({
  page,
  app,
  connect,
}) => {
  let stalls = true;
  const endpoint = await connect((conversation) => (stalls ? new Promise(() => {}) : lab(conversation)));
  const results = await openBench(page, ['retry']);
  await page
    .getByRole('group', { name: 'Side B' })
    .getByLabel('Model')
    .selectOption({ label: endpoint.model });
  await app.button('Compare').click();
  await expect.poll(() => endpoint.requests.length).toBe(1);
  await app.stopButton.click();
  await endpoint.requests[0].closed;
  await expect(results).toContainText('Stopped after 1 of 2 runs');

  stalls = false;
  await page.reload();
  await app.button('Continue').click();
  await expect(figures(results, 'Passed')).toHaveText([/^1 of 1/, /^1 of 1/, 'same']);
  await expect(results.getByRole('columnheader', { name: 'B:' }).first()).toContainText(endpoint.model);
});

test('the capstone rejects a narrow change, and keeps a general one once it is accepted', async ({
  page,
  app,
}) => {
  await openBench(page, ['slugify', 'bill']);
  const instructions = page.getByRole('group', { name: 'Side B' }).getByLabel('Instructions');
  const round = (number) => page.getByRole('article', { name: `Round ${number}` });

  await app.button('Propose and test a change').click();
  await expect(round(1)).toContainText('When you change slugify');
  await expect(round(1)).toContainText('Rejected. 0 of 1 held-out runs passed with it');
  await expect(app.button('Keep the change')).toBeHidden();

  await app.button('Propose and test a change').click();
  await expect(round(2)).toContainText('Read README.md');
  await expect(round(2)).toContainText('It did better. 1 of 1 held-out runs passed with it, and 0 without.');
  await expect(instructions).toHaveValue('');
  await app.button('Keep the change').click();

  await page.reload();
  await expect(round(2)).toContainText('Kept.');
  await expect(instructions).toHaveValue(/^Read README\.md/);

  const failedRun = page.locator('a[aria-label^="bill, A, run 1: failed"]').first();
  await page.goto(`./${await failedRun.getAttribute('href')}`);
  await expect(page.getByRole('group', { name: 'Receipt' })).toContainText('Verified');
  await expect(page.getByRole('alert')).toContainText(/The judge failed this run.*hidden.*Failed: \w/s);
  await expect(page.getByRole('alert')).toBeInViewport();
  await audit(page, 'a failed run');
});
