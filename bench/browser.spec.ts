// What a model reads for one task on a page, beside Playwright's ariaSnapshot() after each action.
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { serveFolder } from '../src/cli/static-server';
import { test } from '../test/support/app';
import { makeFolder, removeFolders } from '../test/support/disk';
import { actNatively, frameworkApp } from '../test/support/framework-apps';
import { puppet } from '../test/support/puppet';
import { report } from './support/figures';

const TASK = [
  ['type', 'Name', 'Ada'],
  ['select', 'Size', 'Large'],
  ['click', 'Gift'],
  ['click', 'Add'],
  ['click', 'Clear'],
];

const tokensOf = (texts) => texts.reduce((sum, text) => sum + encode(text).length, 0);

test('the tokens of a five-action task', async ({ app, connect, context }) => {
  const files = frameworkApp('react');
  const agent = puppet();
  await connect(agent.script);
  await app.openProject(files);
  await app.setMode('auto');
  await app.send('Order one.');
  const ours = [await agent.open('react.html')];
  for (const step of TASK) ours.push(await agent.act(...step));

  const server = await serveFolder({ root: makeFolder(files), port: 0 });
  const page = await context.newPage();
  await page.goto(`${server.url}react.html`);
  await page.getByRole('heading').waitFor();
  const theirs = [await page.locator('body').ariaSnapshot()];
  for (const step of TASK) {
    await actNatively(page, step);
    theirs.push(await page.locator('body').ariaSnapshot());
  }

  const [mine, others] = [ours, theirs].map(tokensOf);
  report(
    'Tokens of opening a React form and five actions on it: the browser tool against ariaSnapshot()',
    `${mine}; ${others}`,
    { value: mine / others, atMost: 0.5 },
  );
  await server.close();
  removeFolders();
});
