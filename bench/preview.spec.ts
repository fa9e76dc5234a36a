// The react project's page in the built app's preview, beside a tab on a native Vite.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../test/support/app';
import { makeFolder, removeFolders } from '../test/support/disk';
import { filesIn } from '../test/support/embedded';
import { startMirror } from '../test/support/mirror.js';
import { copyOfProject, lacking, natively } from '../test/support/toolchain-projects.js';
import { ratio, report, spread, takeTurns } from './support/figures';

const PORT = 5198;
const LONG = { timeout: 300_000 };

/** The page says when it is drawn, since waiting for an element polls too seldom. */
const ANNOUNCE = `<script>
  new MutationObserver(() => console.log('drawn')).observe(document.querySelector('#root'), { childList: true });
</script>`;

async function untilDrawn(page, act) {
  const drawn = page.waitForEvent('console', { ...LONG, predicate: (line) => line.text() === 'drawn' });
  const started = performance.now();
  await act();
  await drawn;
  return performance.now() - started;
}

test("a dev server's page in the preview", async ({ page, app, context }) => {
  test.skip(Boolean(lacking()), lacking() || '');
  const folder = copyOfProject('react', makeFolder());
  appendFileSync(join(folder, 'index.html'), ANNOUNCE);
  const own = Object.keys(filesIn(folder)).filter((path) => !/^(node_modules\/|\.gitignore)/.test(path));
  const registry = await startMirror();
  await page.addInitScript((url) => {
    if (window === top) localStorage['tabwright.preferences'] = JSON.stringify({ registry: url });
  }, registry.url);
  await app.openProject(Object.fromEntries(own.map((path) => [path, readFileSync(join(folder, path))])));
  await app.pane('Preview');
  const terminal = await app.pane('Terminal');
  await terminal.getByRole('textbox').focus();
  await page.keyboard.insertText('npm ci && npm rebuild && echo "installed $?"');
  await page.keyboard.press('Enter');
  await expect(terminal).toContainText('installed 0', LONG);

  const node = natively('which node', folder).output.trim();
  const settle = () => new Promise((resolve) => setTimeout(resolve, 2500));

  async function ours() {
    await (await app.pane('Terminal')).getByRole('textbox').focus();
    await page.keyboard.insertText('node_modules/.bin/vite');
    const fromStart = await untilDrawn(page, () => page.keyboard.press('Enter'));
    await app.pane('Preview');
    await settle();
    const pageOnly = await untilDrawn(page, () => app.button('Reload').evaluate((button) => button.click()));
    await (await app.pane('Terminal')).getByRole('textbox').press('Control+c');
    await settle();
    return { fromStart, pageOnly };
  }

  async function native() {
    const tab = await context.newPage();
    // A route switches the browser's cache off. The preview has none, and nor has a first visit.
    await tab.route('never:', () => {});
    const open = () => tab.goto(`http://127.0.0.1:${PORT}/`, { waitUntil: 'commit' });
    let vite;
    const fromStart = await untilDrawn(tab, async () => {
      const args = ['node_modules/.bin/vite', '--host', '127.0.0.1', '--port', PORT];
      vite = spawn(node, args, { cwd: folder });
      await new Promise((resolve) => vite.stdout.on('data', (text) => /ready in/.test(text) && resolve()));
      await open();
    });
    await settle();
    const pageOnly = await untilDrawn(tab, open);
    await tab.close();
    vite.kill();
    await once(vite, 'exit');
    return { fromStart, pageOnly };
  }

  const rounds = await takeTurns({ ours, native });
  for (const [key, title] of [
    ['fromStart', 'From starting Vite to the drawn page, warm: the preview against a native tab'],
    ['pageOnly', 'The page alone, from a running Vite'],
  ]) {
    const [mine, theirs] = [rounds.ours, rounds.native].map((all) => all.map((one) => one[key]));
    report(title, `${spread(mine)}; ${spread(theirs)}`, { value: ratio(mine, theirs), atMost: 3 });
  }
  await registry.close();
  removeFolders();
});
