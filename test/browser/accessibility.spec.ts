import { readFileSync } from 'node:fs';
import { expect, test } from '../support/app';
import { audit } from '../support/audit';

test.use({ reducedMotion: 'reduce' });

test('axe finds nothing serious in a session or any of its panes, in either theme', async ({ page, app }) => {
  await page.goto('./#/demo');
  await app.answer('bash', 'Allow once');
  await expect(app.approval).toContainText('Change src/cart.js?');
  await audit(page, 'a session that asks');
  await app.answer('edit_file', 'Allow once');
  await app.finished('Verified');
  await audit(page, 'a finished run', '[aria-label=Conversation], [aria-label="Demo guide"]');

  const panes = {
    Files: 'notes.md',
    Changes: 'discount',
    Terminal: 'New shell',
    Preview: /Preview\s*\w/,
    Trace: 'run_tests',
    Harness: 'Policy',
  };
  for (const [name, loaded] of Object.entries(panes)) {
    await expect(await app.pane(name)).toContainText(loaded);
    await audit(page, name, '[role=tabpanel]:not([hidden])');
  }

  await app.messageBox.fill('/');
  await audit(page, 'suggestions', '[aria-label="New message"]');
  await app.steps.nth(2).click();
  await audit(page, 'an earlier moment', '[aria-label="An earlier moment"], [aria-label="Step ribbon"]');
  await app.button('Commands').click();
  await audit(page, 'the palette', 'dialog');
  await page.keyboard.press('Escape');
  await app.button('Share').click();
  await expect(page.locator('[aria-busy=false]')).toBeVisible();
  await audit(page, 'the share dialog', 'dialog');
});

test('axe finds nothing serious on any other route, in either theme, and each fits a phone', async ({
  page,
  app,
}) => {
  await page.goto('./');
  await app.button('Start empty').click();
  await expect(app.conversation).toContainText('Connect a model');
  await audit(page, 'an empty session');
  await app.send('Before there is a model.');
  await expect(page.getByRole('dialog', { name: 'Models' })).toBeVisible();
  await expect(app.messageBox).toHaveValue('Before there is a model.');

  const routes = {
    '': 'Scratch',
    sessions: 'Scratch',
    settings: 'npm registry',
    check: 'WebContainer',
    workshop: 'Class table',
    'workshop/class': 'Class table',
    'workshop/build-a-harness/02-history': 'History',
    [`embed/${readFileSync('test/frozen/link-1-playground.txt', 'utf8').trim()}`]:
      'This link came with a task',
    'open/broken': 'Could not open',
    'session/gone': 'no such session',
    nowhere: 'no page',
  };
  for (const [route, loaded] of Object.entries(routes)) {
    await page.goto(`./#/${route}`);
    await expect(page.getByRole('main')).toContainText(loaded);
    await audit(page, `#/${route}`);
    await page.setViewportSize({ width: 390, height: 740 });
    expect
      .soft(await page.evaluate(() => document.documentElement.scrollWidth), `#/${route} on a phone`)
      .toBe(390);
    await page.setViewportSize({ width: 1280, height: 720 });
  }
});
