// npm run pictures
import { expect, SUM_PROJECT, test } from '../../test/support/app';
import { inTurn } from '../../test/support/endpoint';

test.use({ viewport: { width: 1200, height: 720 }, deviceScaleFactor: 1 });

const call = (text: string, name: string, input = {}) => ({ text, calls: [{ name, arguments: input }] });

test('the pictures of docs/first-session.md', async ({ page, app, connect }) => {
  const save = (name: string) => page.screenshot({ path: `docs/pictures/${name}.png` });
  await connect(
    inTurn(
      call('I will run the tests first.', 'run_tests'),
      call('One test fails. I will read the code.', 'read_file', { path: 'src/sum.js' }),
      call('`sum` subtracts, where it should add.', 'edit_file', {
        path: 'src/sum.js',
        old_text: 'a - b',
        new_text: 'a + b',
      }),
      call('Now the tests again.', 'run_tests'),
      { text: 'Fixed: `sum` now adds its arguments, and both tests pass.' },
    ),
    { models: ['scripted'], contextWindow: 4_096 },
  );

  await page.goto('./');
  await expect(page.getByRole('list', { name: 'Examples' })).toBeVisible();
  await page.evaluate(() => document.fonts.ready);
  await save('home');

  await app.openProject(SUM_PROJECT);
  await app.send('One test fails. Find the bug and fix it.');
  await expect(app.approval).toContainText('Change src/sum.js?');
  await save('approval');

  await app.answer('edit_file', 'Allow once');
  await app.finished('both tests pass');
  await expect(await app.pane('Changes')).toContainText('a + b');
  await save('receipt');

  await app.steps.nth(2).click();
  await expect(await app.pane('Inspector')).toContainText('read_file result');
  await save('inspector');
});
