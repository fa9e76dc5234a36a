import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { STARTERS } from '../../src/demo/starters';
import { expect, test } from '../support/app';
import { inTurn } from '../support/endpoint';
import { startMirror } from '../support/mirror';
import { publishedSources, publishedWheels, startIndex } from '../support/python-index';

/** Installing and a first start take far longer than any other step. */
const LONG = { timeout: 180_000 };
/** Where pointing at the heading leads. A server's own HTML has no known place. */
const PLACES = {
  page: 'from index.html:13',
  react: 'from src/App.jsx:16',
  svelte: 'from src/App.svelte:14',
  node: 'at "body > main > h1"',
  python: 'at "body > main > h1"',
};

function startStarterIndex() {
  const pins = readFileSync('starters/python/requirements.txt', 'utf8').match(/^\w+==.*/gm);
  // It has no pure wheel.
  const sources = pins.filter((pin) => pin.startsWith('MarkupSafe'));
  const wheels = pins.filter((pin) => !sources.includes(pin));
  return startIndex([...publishedWheels(wheels), ...publishedSources(sources)], { cors: true });
}

let registry, index;
test.beforeAll(async () => ([registry, index] = await Promise.all([startMirror(), startStarterIndex()])));
test.afterAll(() => Promise.all([registry.close(), index.close()]));

for (const { name, title } of STARTERS) {
  test(`the ${name} starter installs, previews and passes its tests`, async ({ page, app, connect }) => {
    test.slow();
    await page.addInitScript(
      (preferences) => {
        if (window === top) localStorage['tabwright.preferences'] = JSON.stringify(preferences);
      },
      { registry: registry.url, indexUrl: index.url },
    );
    const endpoint = await connect(
      inTurn({ text: 'Ready.' }, { calls: [{ name: 'run_tests', arguments: {} }] }, { text: 'Tested.' }),
    );

    await page.goto('./');
    await page.getByRole('radio', { name: title }).check();
    await page.getByRole('textbox', { name: 'What do you want to build or change?' }).fill('A tea timer');
    await page.keyboard.press('Enter');
    await app.finished('Ready.');
    expect(endpoint.requests[0].raw).toMatch(/is a placeholder.*A tea timer/s);

    if (name !== 'page') await app.button('Run').click();
    await app.preview.getByRole('textbox', { name: 'Idea' }).fill('Green tea', LONG);
    // Playwright's own click waits for ever when it removes the frame that it lands in.
    await app.preview.getByRole('button').evaluate((button) => void setTimeout(() => button.click()));
    await expect(app.preview.getByRole('listitem')).toHaveText('Green tea');
    await expect(app.preview.locator('.card')).toHaveCSS('border-radius', '16px');
    await expect(page.getByRole('log', { name: 'Problems in the page' })).toBeEmpty();

    await app.button('Point at an element').click();
    await app.preview.getByRole('heading').click();
    await expect.poll(() => app.messageBox.inputValue()).toContain(`"Start with an idea." ${PLACES[name]}:`);

    await app.send('Run the tests.');
    await expect(app.calls('run_tests')).toContainText('2 of 2 pass', LONG);
    await expect(await app.pane('Changes')).toContainText('as you opened them');
    if (name !== 'react') return;

    await app.button('Download').first().click();
    await page.getByRole('menuitem', { name: 'The site as a zip' }).click();
    const downloading = page.waitForEvent('download', LONG);
    await app.button('Download the zip').click(LONG);
    const files = unzipSync(readFileSync(await (await downloading).path()));
    // Under a path, as on GitHub Pages.
    await page.route('**/hosted/**', (route) => {
      const path = route.request().url().split('/hosted/')[1];
      const contentType = { html: 'text/html', js: 'text/javascript', css: 'text/css' }[
        path.split('.').at(-1)
      ];
      return route.fulfill({ contentType, body: strFromU8(files[path]) });
    });
    page.on('dialog', (dialog) => dialog.accept());
    await page.goto('./hosted/index.html');
    await expect(page.getByRole('status')).toHaveText('0 ideas');
  });
}
