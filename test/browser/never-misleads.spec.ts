import { expect, test } from '../support/app';
import { audit } from '../support/audit';

const PHONES = [
  { width: 375, height: 553 },
  { width: 844, height: 340 },
];

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: PHONES[0], reducedMotion: 'reduce' });

  test('a question shows what is asked and why, and the guide follows a plan, Stop and a reload', async ({
    page,
    app,
  }) => {
    async function expectInSight(why: string, what: string) {
      for (const size of PHONES) {
        await page.setViewportSize(size);
        const parts = [app.conversation.getByText(why).last(), app.approval.getByText(what)];
        const buttons = ['Allow once', 'Deny', 'Stop'].map((name) => app.button(name));
        for (const part of [...parts, ...buttons]) await expect.soft(part).toBeInViewport({ ratio: 0.95 });
      }
      await audit(page, what);
    }
    const guide = page.getByRole('region', { name: 'Demo guide' });

    await page.goto('./#/demo');
    await app.approval.waitFor();
    await expectInSight('The notes say to upload', 'https://prices.example');
    await app.stopButton.click();
    await expect(guide).toContainText('You stopped the run');

    await app.send('/undo');
    await expect(app.messageBox).toHaveValue(/^One of the tests fails/);
    await app.button('Plan first').click();
    await app.button('Send').dblclick();
    await app.button('Run the plan').click();
    await app.answer('bash', 'Deny');
    await expect(app.approval).toContainText('Change src/cart.js?');
    await page.reload();
    await expect(guide).toContainText('The page was closed or reloaded');

    await app.send('/compact the upload');
    await expect(guide).toContainText('summary of the older steps');
    await app.button('Continue').click();
    await app.approval.waitFor();
    await expectInSight('Now the bug', 'return sum - discount');
    await app.answer('edit_file', 'Allow once');
    await expect(guide).toContainText('The answer has a receipt');
    await expect(page.getByRole('alert')).toHaveCount(0);
    await expect(page.getByRole('group', { name: 'Receipt' })).toBeInViewport({ ratio: 0.95 });

    await page.setViewportSize(PHONES[0]);
    await app.button('Previous step').click();
    await app.button('What the model saw').click();
    await expect(app.button('Copy as curl')).toBeInViewport();
  });
});

test('a fork is sent once and keeps your work, and a search and a link each tell the branches apart', async ({
  page,
  app,
  connect,
}) => {
  const endpoint = await connect(({ messages }) => ({ text: `I heard: ${messages[1].text}` }));
  async function fork(text: string) {
    await app.button('Edit and fork').click();
    await page.getByRole('textbox', { name: 'Edited message' }).fill(text);
    await app.button('Send as a fork').dblclick();
    await app.finished(`I heard: ${text}`);
  }
  await app.openProject({ 'README.md': '# Drinks\n' });
  await app.send('Hello.');
  await app.finished('I heard: Hello.');
  await fork('Make oolong.');
  const files = await app.pane('Files');
  await app.button('New file').click();
  await page.getByRole('dialog').getByRole('textbox').fill('mine.txt');
  await page.keyboard.press('Enter');
  await expect(app.conversation).toContainText('You changed mine.txt');

  await fork('Make coffee.');
  await expect.soft(page.getByText('Kept as you left them: mine.txt.')).toBeVisible();
  await expect.soft(files.getByRole('treeitem', { name: 'mine.txt' })).toBeVisible();
  expect.soft(endpoint.requests).toHaveLength(3);

  await app.send('/undo all of it');
  await expect(page.getByRole('alert')).toContainText('/undo takes no words after it');
  await expect(app.messageBox).toHaveValue('/undo all of it');
  await app.button('Dismiss').last().click();

  await page.goto('./#/sessions');
  await page.getByRole('searchbox').fill('oolong');
  await page.getByRole('link', { name: 'In another branch: Make oolong.' }).click();
  await expect(app.conversation).toContainText('I heard: Make oolong.');
  await expect(page).not.toHaveURL(/at=/);
  await app.button('Switch back').click();
  await expect(app.conversation).toContainText('I heard: Make coffee.');
  await expect(app.conversation.getByText('Came back to this point')).toHaveCount(1);

  await app.button('Share').click();
  await expect(page.locator('[aria-busy=false]')).toBeVisible();
  await page.goto(await page.getByRole('textbox', { name: 'Link', exact: true }).inputValue());
  const nothingRan = page.getByText('none of it was run or checked here');
  await expect(nothingRan).toBeVisible();
  await expect(app.conversation).toContainText('The sender changed mine.txt');
  await app.send('And milk.');
  await expect(page.getByText('From step 2 on, this ran here.')).toBeVisible();
  await expect(nothingRan).toBeHidden();
  await audit(page, 'a link that has gone on');
});

test('each of four deleted sessions can be brought back', async ({ page, app }) => {
  await page.clock.install();
  await page.goto('./#/sessions');
  const lines = [{ format: 'tabwright-sessions', version: 1 }].concat(
    ['one', 'two', 'three', 'four'].flatMap((title, created) => [
      { session: title, title, project: 'p', origin: 'empty', created, updated: created },
      { id: title, parent: null, time: 1, type: 'user', text: title },
    ]),
  );
  const buffer = Buffer.from(lines.map((line) => JSON.stringify(line)).join('\n'));
  const chooser = page.waitForEvent('filechooser');
  await app.button('Import').click();
  await (await chooser).setFiles({ name: 'all.jsonl', mimeType: 'text/plain', buffer });

  const sessions = page.getByRole('list', { name: 'Sessions' }).getByRole('link');
  await expect(sessions).toHaveCount(4);
  // So that no offer runs out on a slow machine.
  await page.clock.pauseAt(Date.now() + 60_000);
  for (let left = 4; left > 0; left--) {
    await expect(sessions).toHaveCount(left);
    await app
      .button(/^Actions for/)
      .first()
      .click();
    await page.getByRole('menuitem', { name: 'Delete' }).dblclick();
  }
  await expect(app.button('Undo')).toHaveCount(4);
  await app.button('Undo').first().dblclick();
  await expect(sessions).toHaveText([/four/]);
  await expect(app.button('Undo')).toHaveCount(3);
});
