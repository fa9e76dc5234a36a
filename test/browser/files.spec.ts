import { randomBytes } from 'node:crypto';
import { unzipSync } from 'fflate';
import { expect, test } from '../support/app';
import { makeFolder, removeFolders } from '../support/disk';
import { inTurn } from '../support/endpoint';
import { choose, downloadedBy, downloadedFiles } from '../support/stored';

test.afterAll(removeFolders);

const bash = (command) => ({ calls: [{ name: 'bash', arguments: { command } }] });
const latin1 = (text) => Buffer.from(text).toString('latin1');
const item = (page, name) => page.getByRole('treeitem', { name: new RegExp(`^${name}( changed)?$`) });
const editor = (page, path) => page.getByRole('textbox', { name: `Contents of ${path}` });

async function fillIn(page, text) {
  await page.getByRole('dialog').getByRole('textbox').fill(text);
  await page.keyboard.press('Enter');
}

test('files are edited, made, moved, dropped, deleted and reverted, and keep their CRLF and BOM', async ({
  app,
  page,
}) => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="throw 1"/>';
  const odd = '<img src=x onerror=alert(1)>.bin';
  await app.openProject({
    'win.txt': '\ufeffa\r\nb\r\n',
    'src/a.js': 'a',
    'logo.svg': svg,
    [odd]: new Uint8Array(3),
  });
  const pane = await app.pane('Files');

  await item(page, 'win.txt').click();
  await editor(page, 'win.txt').press('ControlOrMeta+Home');
  await page.keyboard.type('new\n');
  await pane.getByRole('treeitem', { name: odd }).click();
  await expect(pane.getByText('Not text')).toBeVisible();
  await item(page, 'logo.svg').click();
  await pane.getByRole('button', { name: 'Preview' }).click();
  await expect(pane.getByRole('img', { name: 'logo.svg' })).toHaveJSProperty('naturalWidth', 9);

  await app.button('New file').click();
  await fillIn(page, 'win.txt');
  await expect(page.getByRole('alert')).toHaveText('There already is a win.txt.');
  await fillIn(page, 'docs/b.md');
  await editor(page, 'docs/b.md').pressSequentially('hi');
  await page.keyboard.press('ControlOrMeta+s');
  await item(page, 'src').click();
  await page.keyboard.press('F2');
  await fillIn(page, 'lib');
  await item(page, 'logo.svg').dragTo(item(page, 'docs'));

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    for (const name of ['dropped.txt', 'id_rsa']) transfer.items.add(new File(['x'], name));
    return transfer;
  });
  await item(page, 'lib').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByText('Added 1 file. Withheld 1 file.')).toBeVisible();
  await page.getByRole('button', { name: 'Dismiss' }).last().click();
  await item(page, 'lib').click();
  await page.keyboard.press('Delete');
  await expect(item(page, 'lib')).toBeHidden();
  await app.button('Undo').click();
  await expect(item(page, 'lib')).toBeVisible();

  const expected = {
    'docs/b.md': 'hi',
    'docs/logo.svg': svg,
    'lib/a.js': 'a',
    'lib/dropped.txt': 'x',
    [odd]: '\0\0\0',
  };
  expect(await downloadedFiles(page)).toEqual({ ...expected, 'win.txt': latin1('\ufeffnew\r\na\r\nb\r\n') });
  await app.pane('Changes');
  await app.button('Revert win.txt').click();
  await expect(app.button('Revert win.txt')).toBeHidden();
  expect(await downloadedFiles(page)).toEqual({ ...expected, 'win.txt': latin1('\ufeffa\r\nb\r\n') });
});

test("an unsaved edit survives the agent's change and a reload, and overwrites nothing unasked", async ({
  app,
  connect,
  page,
}) => {
  let release;
  const hold = new Promise((resolve) => (release = resolve));
  await connect(inTurn({ ...bash('echo agent > a.txt'), hold }, { text: 'Changed it.' }));
  await app.openProject({ 'a.txt': 'old' });
  await app.setMode('auto');
  await app.send('change it');
  await app.pane('Files');
  await item(page, 'a.txt').click();
  await editor(page, 'a.txt').fill('mine');
  release();
  const warning = page.getByText('This file was changed while you were editing it');
  await expect(warning).toBeVisible();
  await page.keyboard.press('ControlOrMeta+s');
  await app.finished('Changed it.');

  await page.reload();
  await app.pane('Files');
  await expect(editor(page, 'a.txt')).toHaveText('mine');
  expect(await downloadedFiles(page)).toEqual({ 'a.txt': 'agent\n' });
  await app.steps.first().click();
  await expect(editor(page, 'a.txt')).toHaveAttribute('aria-readonly', 'true');
  await expect(editor(page, 'a.txt')).not.toHaveText('mine');
  await app.button('Back to now').click();
  await app.button('Save mine').click();
  await expect(app.button('Save mine')).toBeHidden();
  await expect.poll(() => downloadedFiles(page)).toEqual({ 'a.txt': 'mine' });
});

test('a folder opens without what git ignores, says so, and withholds its secrets until they are admitted', async ({
  app,
  connect,
  page,
}) => {
  const endpoint = await connect(({ last }) =>
    last.role === 'tool' ? { text: 'Looked.' } : bash('cat .env node_modules/x/i.js'),
  );
  await page.addInitScript(() => delete window.showDirectoryPicker);
  await page.goto('./');
  const files = {
    '.gitignore': 'dist',
    'dist/a.js': '',
    '.env': 'hunter2',
    'node_modules/x/i.js': 'a package',
  };
  await choose(page, 'Open a folder', makeFolder(files));
  await expect(page.getByRole('list', { name: 'Left out' })).toContainText(
    /dist\/.*\.gitignore.*node_modules\//,
  );
  await expect(app.button('Open')).toBeFocused();
  await page.getByRole('switch', { name: 'Bring node_modules' }).check();
  await app.button('Open').click();
  await app.setMode('auto');
  await app.send('look');
  await app.finished('Looked.');
  expect(endpoint.requests.at(-1).raw).toContain('a package');
  expect(endpoint.requests.at(-1).raw).not.toContain('hunter2');

  await app.pane('Files');
  await app.button('1 file withheld').click();
  await app.button('Admit .env').click();
  await expect(item(page, '.env')).toBeVisible();
  expect(await downloadedFiles(page)).toEqual({ '.gitignore': 'dist', '.env': 'hunter2' });
});

for (const handles of ['with', 'without']) {
  test(`a folder that is dropped on the home page opens, ${handles} file system handles`, async ({
    app,
    page,
    context,
  }) => {
    if (handles === 'without')
      await page.addInitScript(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
    // More than one call to readEntries gives.
    const files = Object.fromEntries(
      Array.from({ length: 120 }, (_, index) => [`src/${index}.js`, `${index}`]),
    );
    await page.goto('./');
    await expect(app.button('Open a folder')).toBeVisible();
    const devtools = await context.newCDPSession(page);
    const data = { items: [], files: [makeFolder(files)], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await devtools.send('Input.dispatchDragEvent', { type, x: 99, y: 99, data });
    await expect(item(page, 'src')).toBeVisible();
    expect(await downloadedFiles(page)).toEqual(files);
  });
}

test('a dropped link file that is too large is refused', async ({ app, page }) => {
  await page.goto('./');
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(65 * 2 ** 20)], 'run.tabwright'));
    return transfer;
  });
  await app.button('Open a folder').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByText('run.tabwright is too large to be a saved link.')).toBeVisible();
});

test("a local folder's edits are read in before a turn, and the agent's are written back once shown", async ({
  app,
  connect,
  page,
}) => {
  await connect(inTurn(bash('cp a.txt copy.txt; echo agent > b.txt; rm c.txt'), { text: 'Done.' }));
  // A test cannot work the system's picker, so the folder is one in the browser's private file system.
  await page.addInitScript(() => {
    window.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle('shop', { create: true });
  });
  const onDisk = (writes = {}) =>
    page.evaluate(async (writes) => {
      const folder = await showDirectoryPicker();
      for (const [name, text] of Object.entries(writes)) {
        await new Blob([text])
          .stream()
          .pipeTo(await (await folder.getFileHandle(name, { create: true })).createWritable());
      }
      const all = {};
      for await (const [name, handle] of folder) all[name] = await (await handle.getFile()).text();
      return all;
    }, writes);
  await page.goto('./');
  await onDisk({ 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' });
  await app.button('Open a folder').click();
  await app.setMode('auto');
  await onDisk({ 'a.txt': 'from my editor' });
  await app.send('work');
  await app.finished('Done.');

  const untouched = await onDisk({ 'b.txt': 'mine, later' });
  await app.pane('Changes');
  await app.button('Write to folder').click();
  await expect(page.getByRole('list', { name: 'Left as on disk' })).toContainText('b.txt');
  await expect(page.getByRole('dialog')).toContainText(/c\.txt\s*deleted.*copy\.txt\s*new.*from my editor/s);
  expect(await onDisk()).toEqual(untouched);
  await app.button('Write 2 changes').click();
  await expect(page.getByText('Wrote 2 changes to the folder.')).toBeVisible();
  expect(await onDisk()).toEqual({
    'a.txt': 'from my editor',
    'b.txt': 'mine, later',
    'copy.txt': 'from my editor',
  });

  await app.button('Write to folder').click();
  await page.getByText('1 backup from earlier writes').click();
  await expect(page.getByRole('dialog').getByRole('listitem').last()).toContainText('c.txt');
  const { buffer } = await downloadedBy(page, () =>
    page.getByRole('button', { name: /Download the backup/ }).click(),
  );
  expect(Object.keys(unzipSync(buffer))).toEqual(['c.txt']);
});

test('a project of 5,000 files and 50 MB opens, and the tree draws only what is in sight', async ({
  app,
  connect,
  page,
}) => {
  const endpoint = await connect(
    inTurn(bash('find . -type f | wc -l; tail -n 1 many/4999.txt'), { text: 'Counted.' }),
  );
  const filler = `${randomBytes(39).toString('hex')}\n`.repeat(133);
  const paths = Array.from({ length: 5000 }, (_, index) => (index === 0 ? 'README' : `many/${index}.txt`));
  await app.openProject(Object.fromEntries(paths.map((path) => [path, `${filler}end of ${path}`])));
  const pane = await app.pane('Files');
  await item(page, 'many').click();
  await page.keyboard.press('End');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expect(editor(page, 'many/4999.txt')).toBeVisible();
  await expect(item(page, '4999.txt')).toBeInViewport();
  expect(await pane.getByRole('treeitem').count()).toBeLessThan(100);

  await app.setMode('auto');
  await app.send('count');
  await app.finished('Counted.');
  expect(endpoint.requests.at(-1).body.messages.at(-1).content).toMatch(/5000\nend of many\/4999\.txt/);
});

test('sessions are searched, renamed, exported, deleted with undo, and then leave no blob behind', async ({
  app,
  connect,
  page,
}) => {
  await connect(inTurn({ text: 'It was the discount.' }, { text: 'Nothing to do.' }));
  for (const [task, answer] of [
    ['Fix the cart', 'discount'],
    ['Tidy up', 'Nothing'],
  ]) {
    await app.openProject({ 'a.txt': task });
    await app.send(task);
    await app.finished(answer);
  }
  await page.clock.install();
  await page.goto('./#/sessions');
  const rows = page.getByRole('list', { name: 'Sessions' }).getByRole('link');
  const act = async (title, action) => {
    await app.button(`Actions for ${title}`).click();
    await page.getByRole('menuitem', { name: action }).click();
  };
  await expect(rows).toHaveText([/Tidy up.*\d kB/s, /Fix the cart/]);
  await page.getByRole('searchbox').fill('DISCOUNT');
  await expect(rows).toHaveText([/Fix the cart.*the discount/s]);
  await page.getByRole('searchbox').clear();
  await act('Fix the cart', 'Rename');
  await fillIn(page, 'Cart');
  await act('Cart', 'Delete');
  await expect(rows).toHaveCount(1);
  await app.button('Undo').click();
  await expect(rows).toHaveCount(2);

  const backup = await downloadedBy(page, () => app.button('Export all').click());
  for (const title of ['Cart', 'Tidy up']) await act(title, 'Delete');
  await expect(page.getByText('No sessions yet')).toBeVisible();
  await page.clock.fastForward(60_000);
  const blobCount = () =>
    new Promise((resolve) => {
      indexedDB.open('tabwright').onsuccess = ({ target }) => {
        target.result.transaction('blobs').objectStore('blobs').count().onsuccess = (event) =>
          resolve(event.target.result);
      };
    });
  await expect.poll(() => page.evaluate(blobCount)).toBe(0);
  await choose(page, 'Import', backup);
  await expect(rows).toHaveText([/Tidy up/, /Cart/]);
});
