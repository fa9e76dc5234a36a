// npm run record:build
import { statSync } from 'node:fs';
import { App, expect, test as base } from '../../test/support/app';
import { startMirror } from '../../test/support/mirror';
import { startFilming } from './film';
import { showPointer } from './pointer';
import { TASK, waterTracker } from './water-tracker';

const GIF = 'docs/build.gif';
const LONG = { timeout: 120_000 };

// The app in the film is meant to throw, which the usual `app` takes for a failure.
const test = base.extend({ app: ({ page }, use) => use(new App(page)) });

test.use({ viewport: { width: 1200, height: 760 } });

test(`${GIF} shows an app being described, built, used and mended`, async ({ page, app, connect }, info) => {
  test.setTimeout(600_000);
  const letThemRead = (seconds: number) => page.waitForTimeout(seconds * 1000);
  const registry = await startMirror();
  await page.addInitScript(
    (preferences) => window === top && (localStorage['tabwright.preferences'] = JSON.stringify(preferences)),
    { registry: registry.url, runtime: 'embedded' },
  );
  await connect(waterTracker, { models: ['scripted model'] });

  await page.goto('./');
  await page.evaluate(() => document.fonts.ready);
  const click = await showPointer(page);
  const film = await startFilming(page, info.outputPath('frames'));
  /** Each question is shown for a moment. Waiting for it is sped up. */
  async function allow(question: RegExp, seconds = 0.5) {
    const gaveUp = app.conversation.getByText('The script expected').first();
    await film.fastForward(() => app.approval.filter({ hasText: question }).or(gaveUp).waitFor(LONG));
    expect(await gaveUp.allTextContents()).toEqual([]);
    await letThemRead(seconds);
    await click(app.button('Allow once'));
  }

  await click(page.getByRole('radio', { name: 'React' }));
  await page.getByRole('textbox', { name: /^What do you want/ }).pressSequentially(TASK, { delay: 25 });
  await click(app.button('Build it'));

  await allow(/Change src\/App\.jsx/);
  await allow(/Change src\/App\.test\.jsx/, 0);
  await allow(/npm install && npm run dev/, 0);
  await allow(/npm_install/, 0);
  await allow(/localhost:5173/, 0);
  await allow(/Drink a glass/, 1);
  await allow(/Change src\/App\.jsx/, 2.5);
  await allow(/Drink a glass/, 0);
  await expect(app.preview.getByRole('heading')).toHaveText('1 of 8 glasses');
  await film.fastForward(() => expect(app.conversation).toContainText('is running in the preview', LONG));
  await expect(page.getByRole('group', { name: 'Receipt' })).toContainText('Verified');
  await expect(page.getByRole('log', { name: 'Problems in the page' })).toBeEmpty();

  for (let glass = 0; glass < 2; glass++) await click(app.preview.getByRole('button'));
  await expect(app.preview.getByRole('heading')).toHaveText('3 of 8 glasses');
  await letThemRead(2.5);

  await film.save(GIF);
  await registry.close();
  expect(statSync(GIF).size).toBeLessThan(2_500_000);
});
