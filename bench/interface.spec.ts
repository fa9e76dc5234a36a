// The session page, under a long log and a fast stream.
import { expect, test } from '../test/support/app';
import { END, fastEndpoint } from './support/fast-stream';
import { ratio, report, spread, takeTurns } from './support/figures';
import { LAST_WORDS, longSession } from './support/long-session';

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

test('opening a session of 10,000 entries, against one of 100', async ({ page, app }) => {
  const urls = [await importSession(app, 100), await importSession(app, 10_000)];
  await page.addInitScript(noteMilestones, LAST_WORDS);

  const opening = (url) => async () => {
    await page.goto('about:blank');
    await page.goto(url);
    await page.waitForFunction(() => Object.keys(window.reached).length === 3, null, { polling: 250 });
    return page.evaluate(() => window.reached);
  };
  const times = await takeTurns({ short: opening(urls[0]), long: opening(urls[1]) });
  for (const name of Object.keys(times.short[0])) {
    const [long, short] = [times.long, times.short].map((rounds) => rounds.map((round) => round[name]));
    report(`Opening 10,000 entries against 100: ${name}`, `${spread(long)}; ${spread(short)}`, {
      value: ratio(long, short),
      atMost: 2,
    });
  }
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
    const longest = (field) => Math.max(...tasks.map((task) => (task[field] ?? 0) / 1000));
    report(
      `Longest main-thread task in a fast stream, after ${size} entries`,
      `${Math.round(longest('tdur'))} ms of processor time`,
      { value: longest('dur'), atMost: 50, unit: ' ms' },
    );
  });
}
