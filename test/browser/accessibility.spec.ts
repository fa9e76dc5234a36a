import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '../support/app';

test.use({ reducedMotion: 'reduce' });

test('axe finds nothing serious on any route or pane, in either theme', async ({ page, app }) => {
  /** A theme changes only colours, so the second is checked only for those. */
  async function audit(place: string, part = 'html') {
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      const axe = new AxeBuilder({ page })
        .include(part)
        .setLegacyMode()
        .options({ iframes: false, resultTypes: ['violations'] });
      if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
      const serious = (await axe.analyze()).violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
        );
      expect.soft(serious, `${place}, ${colorScheme}`).toEqual([]);
    }
  }

  await page.goto('./#/demo');
  await app.answer('bash', 'Allow once');
  await expect(app.approval).toContainText('Change src/cart.js?');
  await audit('an approval');
  await app.answer('edit_file', 'Allow once');
  await app.finished('Verified');
  await audit('a finished run');

  const panes = {
    Files: 'notes.md',
    Changes: 'discount',
    Terminal: 'New shell',
    Preview: /\w/,
    Trace: 'run_tests',
    Harness: 'AGENTS.md',
  };
  for (const [name, loaded] of Object.entries(panes)) {
    await expect(await app.pane(name)).toContainText(loaded);
    await audit(name, '[role=tabpanel]:not([hidden])');
  }
  await app.steps.nth(2).click();
  await app.button('Commands').click();
  await audit('the palette', 'dialog');
  await page.keyboard.press('Escape');
  await audit('an earlier moment', '[aria-label="An earlier moment"]');

  const routes = {
    '': 'Demo: fix the shop',
    sessions: 'Demo: fix the shop',
    settings: 'npm registry',
    check: 'WebContainer',
    nowhere: 'no page',
  };
  for (const [route, loaded] of Object.entries(routes)) {
    await page.goto(`./#/${route}`);
    await expect(page.getByRole('main')).toContainText(loaded);
    await audit(`#/${route}`);
  }
});
