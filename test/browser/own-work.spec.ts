import { expect, test } from '../support/app';
import { inTurn } from '../support/endpoint';

const bash = (command) => ({ calls: [{ name: 'bash', arguments: { command } }] });

test('/undo keeps an edit to a Latin-1 file, brings .git back, and returns the message', async ({
  app,
  page,
  connect,
}) => {
  const look = bash('od -An -tx1 old.txt; git log --format=%s; ls');
  const endpoint = await connect(
    inTurn(
      bash('git init -q && git add . && git -c user.name=A -c user.email=a@x.test commit -qm First'),
      { text: 'Committed.' },
      bash('rm -rf .git; touch made'),
      { text: 'Tidied.' },
      look,
      { text: 'Looked.' },
    ),
  );
  await app.openProject({ 'old.txt': Uint8Array.of(0xe9) });
  await app.setMode('auto');
  await app.send('Commit.');
  await app.finished('Committed.');
  await app.send('Tidy up.');
  await app.finished('Tidied.');

  await app.pane('Files');
  await page.getByRole('treeitem', { name: 'old.txt' }).click();
  const editor = page.getByRole('textbox', { name: 'Contents of old.txt' });
  await expect(editor).toHaveText('�');
  await page.getByRole('combobox', { name: 'Encoding' }).selectOption('windows-1252');
  await expect(editor).toHaveText('é');
  await editor.press('End');
  await page.keyboard.insertText('è');
  await editor.press('ControlOrMeta+s');
  await expect(app.conversation).toContainText('You changed old.txt');

  await app.send('/undo');
  await expect(app.messageBox).toHaveValue('Tidy up.');
  await expect(page.getByText('Kept as you left them: old.txt.')).toBeVisible();
  await app.send('Look.');
  await app.finished('Looked.');
  expect(endpoint.requests.at(-1).messages.at(-1).text).toBe(' e9 e8\nFirst\nold.txt\n[exit code 0]');
});

test('the sender of a link has a switch for each value', async ({ app, page }) => {
  const opened = app.openProject({
    '.gitignore': '.env',
    '.env': 'DB_NAME=orders\nDB_PASSWORD=sunshine\nKEY=k9Xw2mP4vB7nQ1rT5yU8iO3aS6dF0gH',
    'db.js': 'connect("orders", "sunshine", "k9Xw2mP4vB7nQ1rT5yU8iO3aS6dF0gH")',
  });
  await app.button('Open').click();
  await opened;
  await app.send('/share');
  const link = page.getByRole('textbox', { name: 'Link' });
  await expect(page.getByText('DB_PASSWORD in .env. Found in db.js.')).toBeVisible();
  const careful = await link.inputValue();
  await page.getByRole('switch', { name: 'Remove sunshine' }).uncheck();
  await expect(link).not.toHaveValue(careful);

  await page.goto(await link.inputValue());
  await page.getByRole('treeitem', { name: 'db.js' }).click();
  await expect(page.getByRole('textbox', { name: 'Contents of db.js' })).toHaveText(
    'connect("orders", "sunshine", "[secret removed]")',
  );
});
