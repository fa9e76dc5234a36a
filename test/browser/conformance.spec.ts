import AxeBuilder from '@axe-core/playwright';
import { CHECKS } from '../../src/sandbox/conformance';
import { expect, test } from '../support/browser';
import { startStandIn } from '../support/stand-in/host';

let host;
test.beforeEach(async ({ page, context }) => {
  host = await startStandIn();
  await host.serve(page);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('#/check');
});
test.afterEach(() => host.close());

async function reportFor(page, runtime) {
  await page.getByRole('tab', { name: runtime }).click();
  await page.getByRole('button', { name: `Run ${CHECKS.length} checks` }).click();
  await page.getByRole('button', { name: 'Copy report' }).click({ timeout: 110_000 });
  await expect(page.getByText('Copied')).toBeAttached();
  return page.evaluate(() => navigator.clipboard.readText());
}

for (const [runtime, where] of [
  ['Embedded', 'the embedded runtime'],
  ['WebContainer', 'the stand-in for WebContainer'],
]) {
  test(`the conformance suite passes on ${where}`, async ({ page }) => {
    const report = await reportFor(page, runtime);
    expect(report.match(/^- \[ \].*/gm)).toBeNull();
    expect(report).toContain(`${runtime.toLowerCase()}: ${CHECKS.length} of ${CHECKS.length} checks passed`);
  });
}

test('a runtime that does not start gives a report too', async ({ page }) => {
  host.mode = 'refusing';
  expect(await reportFor(page, 'WebContainer')).toContain('did not start. WebContainer refused to start');
  expect((await new AxeBuilder({ page }).include('main').analyze()).violations).toEqual([]);
});
