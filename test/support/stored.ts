import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';

/** The entries of the session that a page has open, read straight from IndexedDB. */
export async function storedEntries(page) {
  // As one string, since Playwright takes seconds to carry thousands of objects.
  const json = await page.evaluate(async () => {
    const settled = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const id = location.hash.split('/').at(-1);
    const database = await settled(indexedDB.open('tabwright'));
    const range = IDBKeyRange.bound(`${id}/`, `${id}/\uffff`);
    const rows = await settled(database.transaction('entries').objectStore('entries').getAll(range));
    database.close();
    return `[${rows}]`;
  });
  return JSON.parse(json);
}

/** Answers with the name and the bytes of what `click` downloads. */
export async function downloadedBy(page, click) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

/** Picks an item of the session's Download menu. */
export async function download(page, item) {
  await page.getByRole('button', { name: 'Download', exact: true }).first().click();
  return downloadedBy(page, () => page.getByRole('menuitem', { name: item }).click());
}

/** The session's files as the user would download them, each as text with one character a byte. */
export async function downloadedFiles(page) {
  const files = Object.entries(unzipSync((await download(page, 'Files as a zip')).buffer));
  return Object.fromEntries(
    files
      .filter(([path]) => !path.endsWith('/'))
      .map(([path, bytes]) => [path, Buffer.from(bytes).toString('latin1')]),
  );
}

/** Gives a file to the picker that `button` opens. */
export async function choose(page, button, file) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: button, exact: true }).click(),
  ]);
  await chooser.setFiles(typeof file === 'string' ? file : { mimeType: 'application/octet-stream', ...file });
}
