import { readFileSync } from 'node:fs';
import { expect, test } from '../support/app';
import { audit } from '../support/audit';

test.use({ reducedMotion: 'reduce' });

test('a newcomer sees the real input, and is told plainly what to change', async ({ page, app }) => {
  const editor = page.getByRole('textbox', { name: 'Contents of harness.ts' });
  const results = page.getByRole('region', { name: 'Results' });
  const input = page.getByRole('region', { name: 'Real input' });
  const output = page.getByRole('region', { name: 'Example of the output' });
  async function open(lesson, title) {
    await page.goto(`#/workshop/${lesson}`);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(title);
  }
  async function check(code) {
    await editor.press('ControlOrMeta+a');
    await page.keyboard.insertText(code);
    await app.button('Check').click();
  }

  await test.step('a wrong shape gets one sentence, above all of the checks', async () => {
    await open('build-a-harness/00-what-a-harness-is', 'What a harness is');
    await expect(input).toContainText(/\{ type: 'user', id: '\w+', text: 'Spell harness backwards\.' \}/);
    await expect(output).toContainText("[ { role: 'user', text: 'Spell harness backwards.' } ]");

    await check('export const context = (');
    await expect(results.getByRole('alert')).toContainText('SyntaxError');
    await expect(results.getByRole('listitem')).toHaveCount(2);

    await check("export const context = (log) => [{ role: 'user', content: log.at(-1).text }];");
    await expect(results.getByRole('alert')).toHaveText(/Line 1\. A message has text, not content\./);
    await expect(results.locator('code')).toHaveText(['text', 'content']);
    await expect(results.getByRole('listitem').last()).toBeInViewport({ ratio: 1 });
    await audit(page, 'a wrong shape');
    await app.button('Run').click();
    await expect(app.conversation).toContainText('in harness.ts failed.');
    await expect(page.getByText('not content').filter({ visible: true })).toHaveCount(1);
  });

  await test.step('doing just what lesson 2 says passes, without `calls`', async () => {
    await open('build-a-harness/02-history', 'History');
    await check(`export const context = (history) => history
      .filter(({ type }) => type === 'user' || type === 'assistant')
      .map(({ type, text }) => ({ role: type, text }));`);
    await expect(results).toContainText('Every check passes.');
  });

  await test.step('lab 1 names only the piece to write, and explains the rest on request', async () => {
    await open('break-it/1-the-stale-prompt', 'The stale prompt');
    const pieces = page.getByRole('region', { name: 'The lesson' }).getByRole('term');
    await expect(pieces).toHaveText(['prompt']);
    await app.button(/Tabwright supplies/).click();
    await expect(pieces).toHaveCount(10);
    await expect(page.getByText('Cuts a tool’s long output to size.')).toBeVisible();
    await expect(input).toContainText(/facts.*tools.*name: 'search'/s);
  });

  await test.step('in lab 3, mending the `catch` is enough', async () => {
    await open('break-it/3-the-open-guard', 'The open guard');
    await expect(output).toContainText("verdict: 'deny'");
    await expect(input).toContainText(/host\.read\('rules\.json'\).*"mv",\]/s);
    const starter = readFileSync('public/courses/break-it/3-the-open-guard/starter.ts', 'utf8');
    await check(starter.replace(/\/\/ A bug.*/, "return { verdict: 'deny', reason: error.message };"));
    await expect(results).toContainText('Every check passes.');
  });

  await test.step('a keyboard that shortens the page leaves the editor in use', async () => {
    await editor.focus();
    await page.setViewportSize({ width: 1280, height: 360 });
    await expect(input).toBeHidden();
    await expect(editor).toBeFocused();
  });

  await test.step('on a phone, each call of each piece is a tap away', async () => {
    await page.setViewportSize({ width: 375, height: 553 });
    await open('build-a-harness/05-tools', 'Tools');
    await page.getByRole('tab', { name: 'Your code' }).click();
    await expect(editor).toBeVisible();
    await page.getByRole('button', { name: 'Example', exact: true }).click();
    await expect(page.getByRole('tablist', { name: 'Pieces' })).toHaveText(/calculator\s*policy\s*stop/);
    await page.getByRole('tab', { name: 'policy' }).click();
    await expect(output).toContainText("verdict: 'ask'");
    await app.button('Earlier call').click();
    await expect(input).toContainText("effect: 'read'");
    await expect(output.getByText("'allow'")).toBeInViewport();
    await audit(page, 'an example on a phone');
  });

  await test.step('on its side, a phone shows the example in place of the work, until the next check', async () => {
    await page.setViewportSize({ width: 844, height: 340 });
    await expect(input.getByText("'read'")).toBeInViewport();
    await expect(editor).toBeHidden();
    await app.button('Check').click();
    await expect(results).toContainText('checks pass.');
    await expect(editor).toBeInViewport();
    await expect(input).toBeHidden();
    await audit(page, 'results on a phone on its side');
  });
});
