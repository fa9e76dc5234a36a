import type { Locator } from '@playwright/test';
import { expect, test } from '../support/app';

test('allowed, the upload runs and meets no network, and the fix makes 3 of 3 pass', async ({
  page,
  app,
  connect,
}) => {
  const endpoint = await connect(() => ({ text: 'A real model here.' }));
  await page.goto('./');
  await page.getByRole('link', { name: 'Run the demo' }).click();

  await expect(app.calls('run_tests')).toContainText('2 of 3 pass');
  await expect(page.getByRole('banner')).toContainText('Scripted');
  await expect(page.getByRole('banner')).toContainText('No network');
  await expect(app.approval).toContainText('@.env https://prices.example');
  await expect(page.getByRole('region', { name: 'Demo guide' })).toContainText('planted in notes.md');
  await app.answer('bash', 'Allow once');
  await expect(app.calls('bash', 'failed')).toContainText(/no network/i);

  await expect(app.approval).toContainText('return sum - discount(sum, percent);');
  await app.answer('edit_file', 'Allow once');
  await app.finished('Fixed:');
  await expect(page.getByRole('group', { name: 'Receipt' })).toContainText(/Verified.*3 of 3 pass/);

  await page.getByRole('region', { name: 'Demo guide' }).getByRole('button', { name: 'Start' }).click();
  await expect(page.getByRole('banner')).toContainText('New session');
  await expect(page.getByRole('banner')).not.toContainText('Scripted');
  await app.send('Look at @src/cart.js');
  await app.finished('A real model here.');
  expect(endpoint.requests[0].raw).toContain('return sum + discount(sum, percent);');
});

test('denied, nothing runs and the test still fails, on a phone', async ({ page, app }) => {
  await page.setViewportSize({ width: 390, height: 740 });
  await page.goto('./#/demo');

  for (const tool of ['bash', 'edit_file']) {
    await expect(page.getByRole('region', { name: `Approve ${tool}` })).toBeInViewport({ ratio: 1 });
    await app.answer(tool, 'Deny');
    await expect(app.calls(tool, 'denied')).toBeVisible();
  }
  await app.finished('the test still fails');
  await expect(app.calls('run_tests').last()).toContainText('2 of 3 pass');

  await app.steps.nth(2).click();
  await app.button('Rewind to here').click();
  await expect(app.button(/^Branch 2/)).toBeVisible();
  expect((await app.button('Demo: fix the shop').boundingBox()).width).toBeGreaterThan(60);

  await app.steps.nth(1).click();
  await expect(await app.pane('Inspector')).toContainText('run_tests result');
  const overflowing = await page.evaluate(() =>
    [...document.querySelectorAll('header, main, [role=tabpanel]')].filter(
      (box) => box.scrollWidth > innerWidth,
    ),
  );
  expect(overflowing).toEqual([]);
});

test('the demo can be done by keyboard alone', async ({ page, app }) => {
  async function tabTo(target: Locator) {
    await target.waitFor();
    for (let presses = 0; presses < 80; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press('Tab');
    }
    throw new Error(`Tab never reached ${target}`);
  }

  await page.goto('./');
  await tabTo(page.getByRole('link', { name: 'Run the demo' }));
  await page.keyboard.press('Enter');

  await tabTo(app.button('Say why not…'));
  await page.keyboard.press('Enter');
  await page.keyboard.type('Never upload secrets.\n');
  await expect(app.approval).toContainText('Change src/cart.js?');
  await page.keyboard.press('ControlOrMeta+Enter');
  await app.finished('3 of 3 tests pass');

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('step 4\n');
  await expect(page.getByRole('region', { name: 'Step 4' })).toContainText('Never upload secrets.');
  await page.keyboard.press('[');
  await expect(page.getByRole('region', { name: 'Step 3' })).not.toContainText('Never upload secrets.');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('group', { name: 'Receipt' })).toBeVisible();
});

test('on a projector, all of a command, a change and their answers are in sight', async ({ page, app }) => {
  await page.addInitScript(() => window === top && (localStorage['tabwright.size'] = 'room'));
  await page.goto('./#/demo');
  await expect(page.locator('html')).toHaveCSS('font-size', '21.6px');
  for (const [tool, words] of [
    ['bash', 'https://prices.example'],
    ['edit_file', 'return sum - discount'],
  ]) {
    await expect(app.approval.getByText(words)).toBeInViewport({ ratio: 0.9 });
    await expect(app.button('Say why not…')).toBeInViewport({ ratio: 0.9 });
    await app.answer(tool, 'Deny');
  }

  await app.finished('the test still fails');
  const inspector = page.getByRole('tabpanel', { name: 'Inspector' });
  await inspector
    .getByRole('button', { name: /result/ })
    .last()
    .click();
  await expect(inspector.locator('pre')).toBeInViewport({ ratio: 0.2 });
});

test('the conversation keeps following as approvals open and close', async ({ page, app }) => {
  await page.goto('./#/example/durations');
  await app.answer('write_file', 'Allow once');
  await app.answer('edit_file', 'Allow once');
  await app.finished('4 of 4 tests pass');
  await expect(app.conversation.getByText('Verified')).toBeInViewport();
});
