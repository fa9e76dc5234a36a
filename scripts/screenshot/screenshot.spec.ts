// npm run screenshot
import { expect, test } from '../../test/support/app';

test.use({ viewport: { width: 1440, height: 1000 }, deviceScaleFactor: 1.5, reducedMotion: 'reduce' });

test('docs/screenshot.png shows the demo as it asks for its edit', async ({ page, app }) => {
  await page.goto('./#/demo');
  await app.answer('bash', 'Deny');
  await expect(app.approval).toContainText('Change src/cart.js?');
  await expect(page.getByRole('region', { name: 'Step 4' })).toBeVisible();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: 'docs/screenshot.png' });
});
