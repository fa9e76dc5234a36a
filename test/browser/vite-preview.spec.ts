import { expect, test } from '../support/app';
import { startMirror } from '../support/mirror';

/** Installing and a first start of Vite take far longer than any other step. */
const LONG = { timeout: 120_000 };

test('from an empty session to a React app that takes an edit and keeps its state, and runs again offline', async ({
  page,
  app,
}) => {
  test.slow();
  const mirror = await startMirror();
  await page.addInitScript((registry) => {
    if (window === top) localStorage['tabwright.preferences'] = JSON.stringify({ registry });
  }, mirror.url);
  async function type(line) {
    const terminal = await app.pane('Terminal');
    await terminal.getByRole('textbox').focus();
    await page.keyboard.insertText(line);
    await page.keyboard.press('Enter');
    return terminal;
  }
  const preview = async () => (await app.pane('Preview')).frameLocator('iframe').frameLocator('iframe');

  await page.goto('./');
  await app.button('Start empty').click();
  await expect(app.button(/No network/)).toBeVisible();
  const create = 'npm create vite@9.3.0 . -- --template react-ts --no-interactive';
  await expect(await type(`${create} && npm install && npm run dev`)).toContainText('ready in', LONG);

  let frame = await preview();
  const counter = frame.getByRole('button', { name: /^Count is/ });
  await counter.click(LONG);
  await counter.click();
  await expect(frame.getByAltText('React logo')).not.toHaveJSProperty('naturalWidth', 0);
  await counter.evaluate(() => console.error('Soon mended'));
  await expect(page.getByRole('log', { name: 'Problems in the page' })).toContainText('Soon mended');

  const files = await app.pane('Files');
  await files.getByRole('treeitem', { name: 'App.tsx' }).click();
  const editor = page.getByRole('textbox', { name: 'Contents of src/App.tsx' });
  await editor.getByText('Get started').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('<h2>Edited in the tab</h2>');
  await page.keyboard.press('ControlOrMeta+s');
  frame = await preview();
  await expect(frame.getByText('Edited in the tab')).toBeVisible();
  await expect(counter).toHaveText('Count is 2');
  await expect(page.getByRole('log', { name: 'Problems in the page' })).toBeEmpty();
  await app.button(/^Console/).click();
  await expect(page.getByRole('log', { name: 'Console' })).toContainText('Before the last edit');

  await mirror.close();
  await page.reload();
  await expect(app.button(/No network/)).toBeVisible(LONG);
  await expect(await type('npm run dev')).toContainText('ready in', LONG);
  await expect((await preview()).getByText('Edited in the tab')).toBeVisible(LONG);
});
