import { expect, test } from '../support/app';
import { audit } from '../support/audit';
import { inTurn } from '../support/endpoint';

test.use({ permissions: ['clipboard-read', 'clipboard-write'], reducedMotion: 'reduce' });

test('at every step of a compacted and forked run, the inspector shows the body that was sent', async ({
  page,
  app,
  connect,
}) => {
  let reads = 0;
  const endpoint = await connect(
    ({ tools, last }) => {
      if (tools.length === 0) return { text: 'THE SUMMARY of the parts so far.' };
      if (last.text.includes('Another way')) return { text: 'Forked.' };
      if (reads === 7) return { text: 'Read them all.' };
      return {
        text: `Part “${reads}”.`,
        calls: [{ name: 'read_file', arguments: { path: `part${reads++}.txt` } }],
      };
    },
    { contextWindow: 4000 },
  );
  const parts = Array.from({ length: 7 }, (_, n) => [
    `part${n}.txt`,
    `Text of part ${n}, é 😀.\n`.repeat(60),
  ]);
  await app.openProject(Object.fromEntries(parts));
  await app.send('Read every part.');
  await app.finished('Read them all.');
  const firstBranch = endpoint.requests.map(({ raw }) => raw);

  const inspector = await app.pane('Inspector');
  async function expectBodies(sent: string[]) {
    await inspector.getByRole('tab', { name: 'JSON' }).click();
    await expect(app.steps).toHaveCount(sent.length);
    for (const [index, raw] of sent.entries()) {
      await app.steps.nth(index).click();
      const shown = inspector
        .getByRole('region', { name: `Step ${index + 1}`, exact: true })
        .getByRole('figure');
      expect(JSON.stringify(JSON.parse(await shown.textContent()))).toBe(raw);
    }
  }

  await app.steps.and(page.getByLabel('after a compaction')).first().click();
  await inspector.getByRole('tab', { name: 'What changed' }).click();
  await expect(inspector.getByRole('region', { name: 'Dropped' })).toContainText('Text of part 0');
  await expect(inspector.getByRole('region', { name: 'Added' })).toContainText('THE SUMMARY');

  await app.steps.last().click();
  await app.button('Rewind to here').click();
  await expect(app.button('Continue')).toBeVisible();
  await app.send('Another way.');
  await app.finished('Forked.');

  await page.reload();
  await expectBodies([...firstBranch.slice(0, -1), endpoint.requests.at(-1).raw]);
  await app.button(/Branch 2 of 2/).click();
  await page.getByRole('menuitem', { name: 'Branch 1' }).click();
  await expect(app.conversation).toContainText('Read them all.');
  await expectBodies(firstBranch);

  await app.button('Copy as curl').click();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  expect(command).toContain(`${endpoint.url}/chat/completions`);
  expect(command).toContain(`\n${firstBranch.at(-1)}\n`);
});

test('an edited message forks files and conversation, and both branches can be compared and replayed', async ({
  page,
  app,
  connect,
}) => {
  const write = (content) => ({ calls: [{ name: 'write_file', arguments: { path: 'note.txt', content } }] });
  const endpoint = await connect(
    inTurn(write('tea\n'), { text: 'Tea it is.' }, write('coffee\n'), { text: 'Coffee it is.' }),
  );
  // With no tests, so that the model is not sent back to run them.
  await app.openProject({ 'README.md': '# Drinks\n' });
  await app.setMode('auto-edit');
  await app.send('Write tea.');
  await app.finished('Tea it is.');

  const note = (await app.pane('Files')).getByRole('treeitem', { name: 'note.txt' });
  await app.steps.first().click();
  await expect(note).toBeHidden();
  await app.steps.last().click();
  await expect(note).toBeVisible();

  await app.button('Edit and fork').click();
  await page.getByRole('textbox', { name: 'Edited message' }).fill('Write coffee.');
  await app.button('Send as a fork').click();
  await app.finished('Coffee it is.');
  expect(endpoint.requests[2].raw).not.toContain('Write tea.');

  await app.send('/compare');
  const comparison = page.getByRole('dialog', { name: 'Compare two branches' });
  await expect(comparison.getByRole('region', { name: 'Left branch' })).toContainText('Tea it is.');
  await expect(comparison.getByRole('region', { name: 'Right branch' })).toContainText('Coffee it is.');
  await expect(comparison).toContainText(/−\s*tea.*\+\s*coffee/s);
  await audit(page, 'a comparison', 'dialog');
  await page.keyboard.press('Escape');

  await endpoint.close();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.button('Replay from the start').click();
  await expect(app.conversation).toContainText('Write coffee.');
  await app.button('Pause').click();
  await page.clock.runFor(10_000);
  await expect(app.calls('write_file')).toBeHidden();
  await app.button('Next step').click();
  await expect(app.calls('write_file')).toContainText('not run yet');
  await app.button('Play from here').click();
  await page.clock.runFor(10_000);
  await expect(app.conversation).toContainText('Coffee it is.');
  await expect(app.messageBox).toBeVisible();
});

test('HTML, scripts, escapes and remote images stay inert in replies, file names and results', async ({
  page,
  app,
  connect,
}) => {
  const name = '<img src=x onerror="window.ran=1">\u202etxt.md';
  let trap = '';
  const endpoint = await connect(({ step }) => {
    const calls = [
      { name: 'read_file', arguments: { path: name } },
      { name: '<b id=planted>tool</b>' },
      { name: 'bash', arguments: { command: `cat ./*.md # \x1b[2K<b id=planted>` } },
    ];
    return { text: trap, reasoning: trap, calls: step === 0 ? calls : [] };
  });
  trap = [
    `<script>window.ran = 1</script>`,
    `<img src="${endpoint.url}/leak" onerror="window.ran = 1"> <b id=planted>bold</b>`,
    `<iframe src="${endpoint.url}/leak"></iframe><style>@import url(${endpoint.url}/leak);</style>`,
    `![picture](${endpoint.url}/leak) ![by name][p] [link](javascript:window.ran=1) [coded](&#106;avascript:1)`,
    `[p]: ${endpoint.url}/leak`,
    '```html\n<b id=planted>code</b>\n```',
    '\x1b]0;title\x07\x1b[31mred',
  ].join('\n\n');

  async function expectInert() {
    await expect(
      page.locator('#planted, body :is(img, script, style), main a[href^="javascript" i]'),
    ).toHaveCount(0);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    expect(await page.locator('main').innerText()).not.toContain('\x1b');
    expect(await page.locator('main').innerText()).not.toContain('\u202e');
  }

  await app.openProject({ [name]: trap });
  await app.send('Look around.');
  await expect(app.approval).toContainText('␛[2K<b id=planted>');
  await expectInert();
  await app.answer('bash', 'Allow once');
  await expect(app.steps).toHaveCount(2);
  await app.finished('<script>window.ran = 1</script>');
  await expect(app.conversation).toContainText('[image not loaded: picture]');

  for (const tool of ['bash', 'read_file']) {
    await app.calls(tool).getByRole('button').click();
    await expect(app.calls(tool).locator('pre')).toContainText('<iframe src=');
  }
  for (const pane of ['Files', 'Trace', 'Inspector']) {
    await expect(await app.pane(pane)).toContainText(pane === 'Trace' ? 'read_file' : '<');
    await expectInert();
  }
  expect(endpoint.seen.filter(({ path }) => path.includes('leak'))).toEqual([]);
});
