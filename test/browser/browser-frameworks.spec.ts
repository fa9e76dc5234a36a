import { serveFolder } from '../../src/cli/static-server';
import { expect, test } from '../support/app';
import { makeFolder, removeFolders } from '../support/disk';
import { actNatively, frameworkApp, FRAMEWORKS } from '../support/framework-apps';
import { puppet } from '../support/puppet';

test.afterAll(removeFolders);

const STEPS = [
  ['click', 'Add'],
  ['type', 'Name', 'Zoë & co'],
  ['type', 'Code', 'ab-cdef'],
  ['type', 'Count', '-12'],
  ['type', 'Day', '2025-01-31'],
  ['type', 'Note', 'one\ntwo'],
  ['click', 'Gift'],
  ['select', 'Size', 'Large'],
  ['click', 'courier'],
  ['click', 'Add'],
  ['type', 'Name', 'Ada'],
  ['press', undefined, 'Backspace'],
  ['press', undefined, 'Enter'],
  ['click', 'Clear'],
  ['press', undefined, 'Escape'],
  ['click', 'Clear'],
  ['click', 'Yes'],
  ['click', 'About'],
  ['click', 'Back'],
];

const shownIn = (frame) =>
  frame.locator('body').evaluate((body) => ({
    text: body.innerText,
    fields: [...body.querySelectorAll('input, select, textarea')].map(({ value, checked }) => [
      value,
      checked,
    ]),
  }));

test('on React, Vue and Svelte, each action leaves the page as Playwright’s own input does', async ({
  app,
  connect,
  page,
  browser,
}) => {
  test.slow();
  const files = Object.assign({}, ...FRAMEWORKS.map(frameworkApp));
  const server = await serveFolder({ root: makeFolder(files), port: 0 });
  // In a window of its own: a tab behind another gets few animation frames.
  const native = await browser.newPage();
  const agent = puppet();
  await connect(agent.script, { contextWindow: 200_000 });
  await app.openProject(files);
  await app.setMode('auto');
  await app.send('Try the forms.');
  const driven = page.frameLocator('iframe[title=Preview]').frameLocator('iframe');

  for (const name of FRAMEWORKS) {
    expect(await agent.open(`${name}.html`)).toContain('textbox "Name" [e1]');
    await native.goto(`${server.url}${name}.html`);
    const results = [];
    for (const step of STEPS) {
      results.push(await agent.act(...step));
      await actNatively(native, step);
      const ours = await shownIn(driven);
      await expect
        .poll(() => shownIn(native), { message: `${name}, ${step}: ${results.at(-1)}` })
        .toEqual(ours);
    }
    expect(results.join('\n')).not.toMatch(/Errors:|nothing was done/);
    expect(results[0]).toContain('textbox "Name" [e1] is not valid');
    expect(results[9]).toContain('+ - Zoë & co');
    expect(results.at(-2)).toContain('Page: /about');
  }
  await native.close();
  await server.close();
});

test('a page is read only once its modules have run, however long the browser takes over them', async ({
  app,
  connect,
}) => {
  // The browser loads a chain link by link, and draws nothing meanwhile.
  const chain = Array.from({ length: 400 }, (_, link) => [`${link}.js`, `import './${link + 1}.js';`]);
  const agent = puppet();
  await connect(agent.script);
  await app.openProject({
    ...Object.fromEntries(chain),
    '400.js': `document.body.append('Drawn at last');`,
    'static.html': '<body><script type="module" src="0.js"></script>',
    'lazy.html': `<body><script type="module">import('./0.js');</script>`,
  });
  await app.setMode('auto');
  await app.send('Look.');
  for (const name of ['static', 'lazy']) {
    let result = await agent.open(`${name}.html`);
    // On a slow machine the tool's own limit comes first, and then it must say so.
    while (result.includes('Still waiting for:')) result = await agent.act('read');
    expect.soft(result).toContain('Drawn at last');
  }
});
