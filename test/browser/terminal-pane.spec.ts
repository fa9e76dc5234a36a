import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '../support/browser';

test.beforeEach(({ page, pagesUrl }) => page.goto(`${pagesUrl}panes.html`));

/** A shell that only records what it is told. */
async function showRecorder(page) {
  await page.evaluate(() => {
    window.shells = [];
    window.showTerminal(async ({ cols, onOutput }) => {
      const shell = { cols, keys: '', closed: false, print: onOutput };
      window.shells.push(shell);
      return {
        write: async (keys) => void (shell.keys += keys),
        resize: async (size) => void (shell.cols = size.cols),
        close: async () => void (shell.closed = true),
      };
    });
  });
  await page.waitForFunction(() => window.shells.length === 1);
  return () => page.evaluate(() => window.shells.map(({ print, ...shell }) => shell));
}

test('the terminal passes keys on, follows its size and the theme, and can be left by keyboard', async ({
  page,
}) => {
  const shells = await showRecorder(page);
  const input = page.getByRole('textbox', { name: 'Terminal input' });
  await input.focus();
  await page.keyboard.type('ls');
  for (const key of ['Tab', 'Control+c', 'Shift+Tab']) await page.keyboard.press(key);
  await expect(input).not.toBeFocused();
  const [wide] = await shells();
  expect(wide.keys).toBe('ls\t\x03');

  await page.setViewportSize({ width: 390, height: 600 });
  await expect.poll(async () => (await shells())[0].cols).toBeLessThan(wide.cols / 2);

  await expect(page.locator('.xterm-rows')).toHaveCSS('color', 'rgb(26, 27, 30)');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('.xterm-rows')).toHaveCSS('color', 'rgb(233, 234, 236)');

  await page.getByRole('button', { name: 'Screen reader mode' }).click();
  await page.evaluate(() => window.shells[0].print('read me'));
  await expect(page.getByRole('listitem').first()).toHaveText('read me');
  expect((await new AxeBuilder({ page }).include('main').analyze()).violations).toEqual([]);

  await page.getByRole('button', { name: 'New shell' }).click();
  await expect.poll(async () => (await shells()).map(({ closed }) => closed)).toEqual([true, false]);
});

test('output cannot make a link, set the clipboard or the title, or type an answer', async ({
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText('mine'));
  const dialogs = [];
  page.on('dialog', (dialog) => dialog.dismiss().then(dialogs.push(dialog.message())));
  const shells = await showRecorder(page);
  await page.evaluate(() => {
    const osc = (body) => `\x1b]${body}\x07`;
    const quiet = [`52;c;${btoa('planted')}`, '52;c;?', '0;planted', '11;?'].map(osc).join('');
    window.shells[0].print(`${quiet}\x1b[21t${osc(`8;;${location.href}`)}click me${osc('8;;')}`);
  });
  await page.getByText('click me').hover({ force: true });
  await page.getByText('click me').click({ force: true });
  expect(dialogs).toEqual([]);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('mine');
  await expect(page).toHaveTitle('Panes');
  expect((await shells())[0].keys).toBe('');
});

test('a shell that cannot start says why', async ({ page }) => {
  await page.evaluate(
    () => void window.showTerminal(() => Promise.reject(new Error('The sandbox was closed.'))),
  );
  await expect(page.getByRole('alert')).toContainText('The sandbox was closed.');
});
