import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { App, expect, SUM_PROJECT, test } from '../support/app';
import { makeFolder, removeFolders, snapshot } from '../support/disk';
import { inTurn } from '../support/endpoint';
import { BINARY } from '../support/files';
import { choose, download, downloadedBy, downloadedFiles, storedEntries } from '../support/stored';

test.afterAll(removeFolders);

const bash = (command) => ({ calls: [{ name: 'bash', arguments: { command } }] });
const ofType = (entries, type) => entries.filter((entry) => entry.type === type);

test('a reload during a tool call resumes with every entry and file, and a well-formed request', async ({
  app,
  connect,
  page,
}) => {
  const endpoint = await connect(
    inTurn(bash('echo kept > a.txt'), bash('echo once >> b.txt; sleep 100'), { text: 'All there.' }),
  );
  await app.openProject({ 'notes.md': 'hello' });
  await app.setMode('auto');
  await app.send('work');
  await expect((await app.pane('Files')).getByRole('treeitem', { name: 'b.txt' })).toBeVisible();
  const before = await storedEntries(page);

  await page.reload();
  await expect(app.calls('bash', 'interrupted')).toBeVisible();
  await app.button('Continue').click();
  await app.finished('All there.');
  expect((await storedEntries(page)).slice(0, before.length)).toEqual(before);
  expect(await downloadedFiles(page)).toEqual({ 'notes.md': 'hello', 'a.txt': 'kept\n', 'b.txt': 'once\n' });
  expect(endpoint.rejected).toEqual([]);
  expect(endpoint.requests.at(-1).body.messages.at(-1)).toMatchObject({
    role: 'tool',
    content: expect.stringMatching(/interrupted/i),
  });
});

const survivesKills =
  (count) =>
  async ({ app, connect, page, context }) => {
    test.setTimeout(1_200_000);
    let issued = 0;
    let ending = false;
    let onRequest = () => {};
    const endpoint = await connect(
      () => {
        onRequest();
        // Each new file sorts first, and so is in sight in the tree.
        return ending
          ? { text: 'Finished.' }
          : bash(`echo '<${++issued}>' | tee -a ran.txt; touch ${1000 - issued}`);
      },
      { contextWindow: 1_000_000 },
    );
    await app.openProject({ 'ran.txt': '' });
    await app.setMode('auto');
    await app.pane('Files');
    await app.send('go on for ever');
    await expect(app.calls('bash').first()).toBeVisible();
    const url = page.url();

    const shown = { commands: new Set(), files: new Set() };
    const kills = [];
    const points = fc.sample(
      fc.record({ requests: fc.integer({ min: 0, max: 2 }), ms: fc.noBias(fc.nat(80)) }),
      { seed: 6, numRuns: count },
    );
    let tab = page;
    async function killAndResume({ requests, ms }) {
      const devtools = await context.newCDPSession(tab);
      const target = issued + requests;
      if (requests > 0) await new Promise((resolve) => (onRequest = () => issued + 1 >= target && resolve()));
      // The delay is the seeded point itself: somewhere in a reply, a command or a write.
      const seen = await tab.evaluate(async (ms) => {
        await new Promise((resolve) => setTimeout(resolve, ms));
        const texts = (selector) =>
          [...document.querySelectorAll(selector)].map((node) => node.textContent.trim());
        return { calls: texts('[aria-label="bash, done"]'), files: texts('[role=treeitem]') };
      }, ms);
      // The renderer dies with its workers, and no handler gets to run.
      await Promise.all([tab.waitForEvent('crash'), void devtools.send('Page.crash').catch(() => {})]);
      kills.push(Date.now());
      for (const text of seen.calls) shown.commands.add(/<\d+>/.exec(text)[0]);
      for (const name of seen.files) shown.files.add(name);

      ending = kills.length === points.length;
      const dead = tab;
      tab = await context.newPage();
      await Promise.all([dead.close(), tab.goto(url)]);
      await new App(tab).pane('Files');
      await new App(tab).button('Continue').click();
    }
    for (const [index, point] of points.entries()) {
      await test.step(`kill ${index + 1}`, () => killAndResume(point), { timeout: 90_000 });
    }
    await new App(tab).finished('Finished.');

    const [entries, files] = [await storedEntries(tab), await downloadedFiles(tab)];
    const ran = files['ran.txt'].trim().split('\n');
    const results = ofType(entries, 'result');
    const done = results.filter(({ status }) => status === 'ok');
    expect(Math.min(shown.commands.size, shown.files.size)).toBeGreaterThan(count / 10);
    // Only many kills are sure to catch a call that is under way.
    if (count >= 50) expect(done.length).toBeLessThan(results.length);
    expect(done.map(({ text }) => /<\d+>/.exec(text)[0])).toEqual(
      expect.arrayContaining([...shown.commands]),
    );
    expect(ran).toEqual(expect.arrayContaining([...shown.commands]));
    expect(Object.keys(files)).toEqual(expect.arrayContaining([...shown.files]));
    expect(ran).toEqual([...new Set(ran)]);
    // A command that ran again would have its result on the far side of a kill from its call.
    const lifeOf = ({ time }) => kills.filter((kill) => kill < time).length;
    const calls = ofType(entries, 'assistant').flatMap((reply) =>
      reply.calls.map(({ id }) => [id, lifeOf(reply)]),
    );
    expect(results.map(({ callId }) => callId)).toEqual(calls.map(([id]) => id));
    expect(calls).toEqual(expect.arrayContaining(done.map((result) => [result.callId, lifeOf(result)])));
    expect(endpoint.rejected).toEqual([]);
  };

const SURVIVES = 'loses nothing shown as done, repeats no command, and always resumes';
test(`killing the page at 10 seeded points ${SURVIVES}`, survivesKills(10));
test(`killing the page at 50 seeded points ${SURVIVES}`, survivesKills(50));

test('a rewind past rm -rf restores every byte, the patch applies, and an export gives the same elsewhere', async ({
  app,
  connect,
  page,
  browser,
  baseURL,
  proxy,
}) => {
  const project = { ...SUM_PROJECT, 'src/logo.png': BINARY, 'src/deep/win.txt': '\ufeffa\r\n' };
  const cwd = makeFolder(project);
  const original = snapshot(cwd);
  let script = inTurn(bash('cp src/logo.png copy.png; rm -rf src'), { text: 'Gone.' });
  await connect((conversation) => script(conversation));
  await app.openProject(project);
  await app.setMode('auto');
  await app.send('clean up');
  await app.finished('Gone.');
  execFileSync('git', ['apply'], { cwd, input: (await download(page, 'Changes as a patch')).buffer });
  expect(Object.keys(snapshot(cwd))).toEqual(['copy.png', 'package.json', 'test/sum.test.js']);
  expect(snapshot(cwd)).toEqual(await downloadedFiles(page));

  await app.steps.first().click();
  await app.button('Rewind to here').click();
  await expect(app.button('Continue')).toBeVisible();
  expect(await downloadedFiles(page)).toEqual(original);
  // The copy is made by the sandbox, and so shows that it has those bytes too.
  script = inTurn(bash('cp -r src again'), { text: 'Copied.' });
  await app.button('Continue').click();
  await app.finished('Copied.');
  const files = await downloadedFiles(page);
  expect([files['again/logo.png'], files['again/deep/win.txt']]).toEqual([
    original['src/logo.png'],
    original['src/deep/win.txt'],
  ]);

  const exported = await download(page, 'The whole session');
  const profile = await browser.newContext({ baseURL, proxy });
  await profile.addInitScript(
    () => window === top && (sessionStorage['tabwright.webcontainer-failure'] = 'This is a test.'),
  );
  const clean = await profile.newPage();
  await clean.goto('./#/sessions');
  await choose(clean, 'Import', exported);
  await clean.getByRole('switch', { name: 'Keep these settings' }).check();
  await clean.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await clean.getByRole('link', { name: 'clean up' }).click();
  await new App(clean).finished('Copied.');
  expect(await storedEntries(clean)).toEqual(await storedEntries(page));
  expect(await downloadedFiles(clean)).toEqual(files);
  await profile.close();
});

for (const locks of ['with', 'without']) {
  test(`two tabs never both write, and the second takes over when the first closes, ${locks} Web Locks`, async ({
    app,
    connect,
    page,
    context,
  }) => {
    if (locks === 'without') await context.addInitScript(() => delete Navigator.prototype.locks);
    await connect(inTurn({ text: 'First answer.' }, { text: 'Second answer.' }));
    await app.openProject();
    const second = new App(await context.newPage());
    await second.page.goto(page.url());
    const following = second.page.getByText('Another tab has this session.');
    await expect(following).toBeVisible();
    await expect(second.messageBox).toBeHidden();

    await app.send('one');
    await app.finished('First answer.');
    await second.finished('First answer.');
    await page.close();
    await expect(following).toBeHidden();
    await second.send('two');
    await second.finished('Second answer.');
    const entries = await storedEntries(second.page);
    expect(entries.slice(1).map(({ parent }) => parent)).toEqual(entries.slice(0, -1).map(({ id }) => id));
  });
}

test('on a full quota the run stops before its next command, and the session can be exported and go on', async ({
  app,
  connect,
  page,
  context,
  baseURL,
}) => {
  // Chromium may count a write twice while it commits, so the project is far below the quota and the noise far above.
  const makeNoise = `node -e "require('fs').writeFileSync('noise', require('crypto').randomBytes(6e6))"`;
  const script = inTurn(bash(makeNoise), bash('touch after'), { text: 'Went on.' });
  await connect(script);
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(baseURL);
  await page.goto('./headless.html');
  // Before the database opens, as the browser remembers for a while how much room there was.
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 2 * 2 ** 20 });
  await app.openProject({ 'notes.md': 'hello' });
  await app.setMode('auto');
  await app.send('fill it');
  await expect(page.getByText("This browser's storage is full", { exact: true })).toBeVisible();
  const { buffer } = await downloadedBy(page, () => app.button('Export session').click());
  expect(buffer.toString()).toContain('fill it');
  expect(Object.keys(await downloadedFiles(page))).toEqual(['notes.md']);

  await devtools.send('Storage.overrideQuotaForOrigin', { origin });
  await app.button('Try again').click();
  await app.button('Continue').click();
  await app.finished('Went on.');
});

test('with no IndexedDB a session works in memory, and says so', async ({ app, connect, page, context }) => {
  await context.addInitScript(() => Object.defineProperty(globalThis, 'indexedDB', { value: undefined }));
  await connect(inTurn(bash('echo new > b.txt'), { text: 'Made it.' }));
  await app.openProject({ 'a.txt': 'old' });
  await expect(page.getByText('Nothing is being saved')).toBeVisible();
  await app.setMode('auto');
  await app.send('make it');
  await app.finished('Made it.');
  expect(await downloadedFiles(page)).toEqual({ 'a.txt': 'old', 'b.txt': 'new\n' });
});

test('a session that is deleted while its worker loads is no crash, here or in another tab', async ({
  app,
  page,
  context,
}) => {
  // The worker does not hear of its session until the test says so, as if its script were slow to come.
  await page.addInitScript(() => {
    if (window !== top || !location.hash.includes('/session/')) return;
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (...args) {
      if (args[0]?.token && !window.startWorker) window.startWorker = () => postMessage.apply(this, args);
      else postMessage.apply(this, args);
    };
  });
  async function deleteWhileLoading(tab) {
    await app.openProject();
    await page.reload();
    await page.waitForFunction(() => window.startWorker);
    await tab.goto('./#/sessions');
    await tab.getByRole('button', { name: /^Actions for / }).click();
    await tab.getByRole('menuitem', { name: 'Delete' }).click();
    await expect(tab.getByText(/No sessions/)).toBeVisible();
    await page.evaluate(() => window.startWorker());
  }

  await deleteWhileLoading(page);
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes('harness'))).toEqual([]);

  await deleteWhileLoading(await context.newPage());
  await expect(page.getByText('It may have been deleted.')).toBeVisible();
  await expect(page.getByRole('button', { name: 'No sandbox' })).toBeVisible();
  await expect(page.getByText('The sandbox did not start.')).toBeHidden();
});
