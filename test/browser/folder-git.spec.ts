import { readFolder } from '../../src/cli/folder/read-folder';
import { expect, test } from '../support/app';
import { removeFolders } from '../support/disk';
import { inTurn } from '../support/endpoint';
import { real, repository } from '../support/real-git';
import { download } from '../support/stored';

test.afterAll(removeFolders);

test('in a local folder, stashed work stays on disk, and commits come out as a bundle', async ({
  app,
  connect,
  page,
}) => {
  const root = repository(
    { '.env': 'KEY=hunter2\n', 'a.js': 'a\n', 'b.js': 'b\n' },
    'git gc -q && echo mine >> a.js',
  );
  const command = 'git log -p; git stash; echo agent >> b.js; git commit -am Agent';
  const endpoint = await connect(
    inTurn({ calls: [{ name: 'bash', arguments: { command } }] }, { text: 'Done.' }),
  );
  // A test cannot work the system's picker, so the folder is one in the browser's private file system.
  await page.addInitScript(() => {
    window.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle('shop', { create: true });
  });
  await page.goto('./');
  const files = readFolder(root).files.flatMap(({ path, node }) =>
    node.bytes ? [[path, [...node.bytes]]] : [],
  );
  await page.evaluate(async (json) => {
    for (const [path, bytes] of JSON.parse(json)) {
      const names = path.split('/');
      let folder = await showDirectoryPicker();
      while (names.length > 1) folder = await folder.getDirectoryHandle(names.shift(), { create: true });
      const file = await folder.getFileHandle(names[0], { create: true });
      await new Blob([Uint8Array.from(bytes)]).stream().pipeTo(await file.createWritable());
    }
  }, JSON.stringify(files));
  await app.button('Open a folder').click();
  await page
    .getByRole('dialog')
    .getByText(/\.git\b/)
    .first()
    .click();
  await page.getByRole('dialog').getByRole('button', { name: /^Open/ }).click();
  await app.setMode('auto');
  await app.send('work');
  await app.finished('Done.');
  expect(endpoint.requests.at(-1).raw).toContain('The contents of .env are not shown');
  expect(endpoint.requests.at(-1).raw).not.toContain('hunter2');

  await app.pane('Changes');
  const { buffer } = await download(page, 'Commits as a bundle');
  expect(real(root, 'cat > b && git fetch -q b main && git diff --name-only HEAD FETCH_HEAD', buffer)).toBe(
    'b.js\n',
  );
  await app.button('Write to folder').click();
  await expect(page.getByRole('list', { name: 'Left as on disk' })).toContainText(
    /a\.js.*only in the sandbox's git/s,
  );
  await app.button('Write 1 change').click();
  await expect(page.getByText('Wrote 1 change to the folder.')).toBeVisible();
  const read = (name) =>
    page.evaluate(
      async (name) => (await (await (await showDirectoryPicker()).getFileHandle(name)).getFile()).text(),
      name,
    );
  expect([await read('a.js'), await read('b.js')]).toEqual(['a\nmine\n', 'b\nagent\n']);
});
