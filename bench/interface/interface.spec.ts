// npm run bench:interface
import { loadavg } from 'node:os';
import { expect, test } from '../../test/support/app';
import { END, fastEndpoint } from './fast-stream';
import { LAST_WORDS, longSession } from './long-session';

const ROUNDS = 5;

const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

async function importSession(app, size) {
  const buffer = await longSession(size);
  await app.page.goto('./#/sessions');
  const chooser = app.page.waitForEvent('filechooser');
  await app.button(/^Import/).click();
  await (await chooser).setFiles({ name: 'long.jsonl', mimeType: 'application/jsonl', buffer });
  await app.page.getByRole('link', { name: `${size} entries` }).click({ timeout: 120_000 });
  await expect(app.conversation).toContainText(LAST_WORDS);
  return app.page.url();
}

/** Runs in the page. Notes the time from navigation to the frame after each milestone. */
function noteMilestones(lastWords) {
  if (window !== top) return;
  const has = (selector, text) => document.querySelector(selector)?.textContent.includes(text);
  const milestones = {
    'newest entries shown': () => has('[aria-label=Conversation]', lastWords),
    'whole log read': () => has('[aria-label="Step ribbon"]', 'Step '),
    'ready to run': () => has('header', 'No network'),
  };
  window.reached = {};
  new MutationObserver(() => {
    for (const [name, isReached] of Object.entries(milestones)) {
      if (!isReached()) continue;
      Reflect.deleteProperty(milestones, name);
      requestAnimationFrame(() => setTimeout(() => (window.reached[name] = performance.now())));
    }
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

test.beforeEach(() => console.log(`Load average: ${loadavg()[0].toFixed(1)}`));

test('opening a session of 10,000 entries, against one of 100', async ({ page, app }) => {
  const urls = [await importSession(app, 100), await importSession(app, 10_000)];
  await page.addInitScript(noteMilestones, LAST_WORDS);

  const times = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, url] of urls.entries()) {
      await page.goto('about:blank');
      await page.goto(url);
      await page.waitForFunction(() => Object.keys(window.reached).length === 3, null, { polling: 250 });
      times[index].push(await page.evaluate(() => window.reached));
    }
  }

  const rows = Object.keys(times[0][0]).map((name) => {
    const [short, long] = times.map((rounds) => median(rounds.map((round) => round[name])));
    return [name, { '100 (ms)': short, '10,000 (ms)': long, ratio: Number((long / short).toFixed(2)) }];
  });
  console.table(Object.fromEntries(rows));
});

for (const size of [100, 10_000]) {
  test(`a reply of 1,000 tokens a second for 10 s, after ${size} entries`, async ({ page, app, browser }) => {
    const endpoint = await fastEndpoint(1000, 10);
    await app.saveEndpoint(endpoint, { contextWindow: 128_000 });
    await importSession(app, size);
    await expect(app.button(/No network/)).toBeVisible();
    await app.messageBox.fill('Explain the cart.');

    await browser.startTracing(page, {
      categories: ['disabled-by-default-devtools.timeline', 'blink.user_timing'],
    });
    await page.evaluate(() => performance.mark('main thread'));
    await app.messageBox.press('Enter');
    // Not a locator, whose polling would itself be work for the main thread.
    const isOver = (end) => {
      const said = document.querySelector('[aria-live]:last-child').textContent.includes('finished');
      return said && document.querySelector('[aria-label=Conversation]').textContent.includes(end);
    };
    await page.waitForFunction(isOver, END, { polling: 1000, timeout: 120_000 });
    const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
    endpoint.close();

    const { pid, tid } = traceEvents.find(({ name }) => name === 'main thread');
    const tasks = traceEvents.filter(
      (event) => event.name === 'RunTask' && event.pid === pid && event.tid === tid,
    );
    const summary = (field) => {
      const ms = tasks.map((task) => (task[field] ?? 0) / 1000);
      return {
        tasks: ms.length,
        'longest (ms)': Math.round(Math.max(...ms)),
        'over 50 ms': ms.filter((each) => each > 50).length,
      };
    };
    console.table({ 'by the clock': summary('dur'), 'in processor time': summary('tdur') });
  });
}
