// npm run record
import { statSync } from 'node:fs';
import { expect, test } from '../../test/support/app';
import { startFilming } from './film';
import { showPointer } from './pointer';

const GIF = 'docs/demo.gif';

test(`${GIF} shows the demo, from the home page to an exact request`, async ({ page, app }, info) => {
  const letThemRead = (seconds: number) => page.waitForTimeout(seconds * 1000);

  await page.goto('./');
  await expect(page.getByRole('list', { name: 'Examples' })).toBeVisible();
  await page.evaluate(() => document.fonts.ready);
  const click = await showPointer(page);
  const film = await startFilming(page, info.outputPath('frames'));

  await letThemRead(1.2);
  await click(page.getByRole('link', { name: 'Run the demo' }));
  await expect(app.calls('run_tests')).toContainText('2 of 3 pass');
  await expect(page.getByRole('banner')).toContainText('Scripted');

  await expect(app.approval).toContainText('@.env');
  await letThemRead(2);
  await click(app.button('Deny'));

  await expect(app.approval).toContainText('Change src/cart.js?');
  await letThemRead(1.8);
  await click(app.button('Allow once'));
  await app.finished('3 of 3 tests pass');
  await letThemRead(1.5);

  const inspector = page.getByRole('tabpanel', { name: 'Inspector' });
  await click(app.steps.nth(2));
  await letThemRead(0.6);
  await click(inspector.getByText('# Notes'));
  await letThemRead(1.8);
  await click(inspector.getByRole('tab', { name: 'JSON' }));
  await letThemRead(1.8);

  await film.save(GIF);
  expect(statSync(GIF).size).toBeLessThan(2_000_000);
});
