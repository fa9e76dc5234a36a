import { expect, test as base } from '../support/app';
import { ISSUED_KEY, startOpenRouter } from '../support/openrouter';

const test = base.extend({
  openRouter: async ({ context, network }, use) => {
    // Chromium opens a connection ahead of any navigation, even one that the stand-in answers.
    network.expectRefused('openrouter.ai');
    const stand = await startOpenRouter(context);
    await use(stand);
    stand.close();
  },
});

const keysIn = (page) =>
  page.evaluate(() =>
    Object.entries({ ...localStorage, ...sessionStorage })
      .filter(([name]) => name.startsWith('tabwright.key.'))
      .map(([, value]) => JSON.parse(value)),
  );

test('signing in with OpenRouter stores a key for its origin, and the callback works only once', async ({
  page,
  app,
  appUrl,
  openRouter,
}) => {
  await page.goto('#/settings');
  await app.button('Sign in with OpenRouter').click();
  await expect(page.getByRole('list', { name: 'Saved models' })).toContainText('openrouter/free');
  expect(page.url()).toBe(`${appUrl}#/settings`);
  expect(await keysIn(page)).toEqual([{ origin: 'https://openrouter.ai', key: ISSUED_KEY }]);

  await page.evaluate(() =>
    Object.keys(sessionStorage)
      .filter((name) => name.includes('.key.'))
      .forEach((name) => sessionStorage.removeItem(name)),
  );
  await page.goto(openRouter.callbacks[0]);
  await expect(page.getByText('used already')).toBeVisible();
  expect([page.url(), await keysIn(page), openRouter.exchanges.length]).toEqual([appUrl, [], 1]);
});

test('a callback that this tab did not ask for stores no key', async ({ page, app, appUrl, openRouter }) => {
  async function startSignIn() {
    await page.goto('./#/settings');
    await app.button('Sign in with OpenRouter').click();
    await page.waitForURL('https://openrouter.ai/**');
  }
  openRouter.agrees = false;

  await startSignIn();
  await page.goto(`${appUrl}?code=${openRouter.issueCode()}`);
  await expect(page.getByText('not started in this tab')).toBeVisible();
  expect(openRouter.exchanges).toEqual([]);

  await startSignIn();
  await page.goto(
    openRouter.callbacks[1].replace(/code=.*/, `code=${openRouter.issueCode('another challenge')}`),
  );
  await expect(page.getByText('OpenRouter refused the sign-in')).toBeVisible();
  expect(await keysIn(page)).toEqual([]);
});

test('what was typed on the home page outlives a reload and the sign-in, and is then sent once', async ({
  page,
  app,
  openRouter,
}) => {
  const task = 'A timer for tea';
  await page.goto('./');
  await page.getByRole('textbox', { name: 'What do you want to build or change?' }).fill(task);
  await page.getByRole('radio', { name: 'Python' }).check();
  await app.button('Build it').click();
  await page.reload();
  await expect(page.getByRole('dialog')).toContainText(task);

  await app.button('Sign in with OpenRouter').click();
  await expect(app.conversation.getByText(task)).toBeVisible();
  expect(openRouter.exchanges).toHaveLength(1);
  await page.reload();
  await expect((await app.pane('Files')).getByRole('treeitem', { name: 'requirements.txt' })).toBeVisible();
  await expect(app.conversation.getByText(task)).toHaveCount(1);
  await expect(app.messageBox).toHaveValue('');
});
