import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { App, expect, test as base } from '../support/app';

const test = base.extend({
  // The example's page is meant to throw.
  app: ({ page }, use) => use(new App(page)),
});

test('the second example mends its page in the preview, which then downloads and opens from a link', async ({
  page,
  app,
}) => {
  await page.goto('./');
  await page.getByRole('list', { name: 'Examples' }).getByRole('link').nth(1).click();
  const pane = page.getByRole('tabpanel', { name: 'Preview' });
  const problems = pane.getByRole('log');

  await test.step('the tests pass, and the click throws', async () => {
    await expect(app.calls('run_tests')).toContainText('2 of 2 pass');
    await app.answer('browser', 'Allow once');
    await expect(app.approval).toContainText('Add Margherita');
    // A reload closes the agent's page, and the script must cope.
    await page.reload();
    await app.button('Continue').click();
    await app.answer('browser', 'Allow for this session');
    await expect(app.approval).toContainText('Change page.js?');
    await expect(problems).toContainText(/Uncaught TypeError.*\(page\.js:7\)/);
    await expect(app.preview.locator('output')).toHaveText('$0.00');

    await app.button('Ask the agent to fix this').click();
    await expect(app.messageBox).toHaveValue(/^Fix this error.*page\.js:7.*Cannot set properties of null/);
    await app.messageBox.clear();
  });

  await test.step('after the mend, the same click works', async () => {
    await app.answer('edit_file', 'Allow once');
    await app.finished('Fixed:');
    await expect(app.preview.locator('output')).toHaveText('$9.00');
    await expect(problems).toBeEmpty();
    await expect(page.getByRole('group', { name: 'Receipt' })).toContainText('Verified');
  });

  await test.step('pointing names the line, and the page hears no click', async () => {
    await app.button('Point at an element').click();
    await app.preview.getByRole('button', { name: 'Add Funghi' }).click();
    await expect(app.messageBox).toHaveValue(
      'On the page /index.html, the <button> "Add" from index.html:10: ',
    );
    await app.preview.getByRole('button', { name: 'Add Diavola' }).click();
    await expect(app.preview.locator('output')).toHaveText('$20.50');
  });

  await test.step('the page takes each width, and the console lists what it logs', async () => {
    const body = app.preview.locator('body');
    for (const [name, width] of [
      ['Phone width', 390],
      ['Desktop width', 1280],
    ] as const) {
      await app.button(name).click();
      await expect.poll(() => body.evaluate(() => innerWidth)).toBe(width);
    }
    await body.evaluate(() => [1, 2].forEach(() => console.log('<b>Hot</b>', { slices: 8 })));
    await app.button(/^Console/).click();
    await expect(problems).toContainText(/<b>Hot<\/b>.*slices.*×2/s);
    await expect(app.preview.locator('output')).toHaveText('$20.50');
  });

  await test.step('the zip holds the site alone', async () => {
    await app.button('Download').click();
    await page.getByRole('menuitem', { name: 'The site as a zip' }).click();
    const downloading = page.waitForEvent('download');
    await app.button('Download the zip').click();
    const files = unzipSync(readFileSync(await (await downloading).path()));
    expect(Object.keys(files)).toEqual(['index.html', 'order.js', 'page.js', 'style.css']);
    expect(strFromU8(files['page.js'])).toContain("'#sum'");
  });

  await test.step('a link opens on the preview, and runs nothing before Run', async () => {
    await app.button('Share').click();
    await page.getByRole('tab', { name: 'A playground' }).click();
    await expect(page.getByRole('switch', { name: 'Open on the preview' })).toBeChecked();
    await expect(page.locator('[aria-busy=false]')).toBeVisible();
    const link = await page.getByRole('textbox', { name: 'Link', exact: true }).inputValue();
    await page.setViewportSize({ width: 390, height: 740 });
    await page.goto(link);
    await expect(app.button('Run')).toBeInViewport();
    await expect(pane.locator('iframe')).toHaveCount(0);
    await app.button('Run').click();
    await app.preview.getByRole('button', { name: 'Add Funghi' }).click();
    await expect(app.preview.locator('output')).toHaveText('$10.50');
  });
});
