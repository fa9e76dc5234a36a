// A visitor on a slow link opens the home page, and starts the demo the moment that they can.
import { randomBytes } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { median, ratio, report, spread, takeTurns } from './support/figures';
import { test } from './support/fixtures';
import { BYTES_PER_MS, gzippedFolder, ROUND_TRIP_MS, slowSite } from './support/slow-site';

/** Runs in the page, from its start. Each milestone counts from the frame that shows it. */
function visit() {
  if (window !== top) return;
  const shown = (find) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!find()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { subtree: true, childList: true, characterData: true });
    });
  const button = () => document.querySelector('a[href="#/demo"]');
  const result = () =>
    /\d+ of \d+ pass/.test(document.querySelector('[aria-label=Conversation]')?.textContent);
  window.visited = shown(button).then(async (usable) => {
    button().click();
    return { began: performance.timeOrigin, usable, tested: await shown(result) };
  });
}

/** A page that downloads as much as the app in as few round trips, and does nothing else. It times the browser. */
function emptyPage({ usable, tested }) {
  function script() {
    document.body.innerHTML = '<a href="#/demo">Run the demo</a><p aria-label="Conversation"></p>';
    document.querySelector('a').onclick = async () => {
      await (await fetch('assets/rest')).arrayBuffer();
      document.querySelector('p').textContent = '2 of 3 pass';
    };
  }
  const files = {
    'index.html': '<!doctype html><script type="module" src="assets/index.js"></script>',
    'assets/index.js': `(${script})(); // ${randomBytes(usable.bytes).toString('base64')}`,
    'assets/rest': randomBytes(tested.bytes - usable.bytes),
  };
  return new Map(Object.entries(files).map(([path, content]) => [path, gzipSync(content)]));
}

async function firstVisit(plain, protocol, files) {
  const site = await slowSite(protocol, files);
  const tab = await plain.open();
  // The browser is still clearing away the visit before.
  await pause(1000);
  await tab.call('Page.enable');
  await tab.call('Page.addScriptToEvaluateOnNewDocument', { source: `(${visit})()` });
  await tab.call('Page.navigate', { url: site.url });
  const { began, usable, tested } = await tab.evaluate(() => window.visited);
  await tab.close();
  site.close();
  if (process.env.WATERFALL && files.size > 3)
    console.table(site.served.map((row) => ({ ...row, at: Math.round(row.at - began) })));

  // The page, then all that it names; after the click, one more round trip for all the rest.
  const measured = (time, files, roundTrips) => {
    const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
    return { time, bytes, floor: bytes / BYTES_PER_MS + (site.handshakes + roundTrips) * ROUND_TRIP_MS };
  };
  const askedFor = (time) => site.served.filter(({ at }) => at - began <= time);
  const blocking = askedFor(usable).filter(({ path }) =>
    /^index\.html|^assets\/(index|home|base|rolldown).*\.(js|css)$/.test(path),
  );
  return { usable: measured(usable, blocking, 2), tested: measured(tested, askedFor(tested), 3) };
}

for (const protocol of ['HTTP/2', 'HTTP/1.1'] as const) {
  test(`first visit over ${protocol}`, async ({ plain }) => {
    const app = gzippedFolder('dist');
    const empty = emptyPage(await firstVisit(plain, protocol, app));
    const { visits, emptyVisits } = await takeTurns({
      visits: () => firstVisit(plain, protocol, app),
      emptyVisits: () => firstVisit(plain, protocol, empty),
    });
    for (const [milestone, title, kilobytes] of [
      ['usable', 'Home page usable', 60],
      ['tested', 'First test result', 600],
    ]) {
      const all = (field) => visits.map((each) => each[milestone][field]);
      const floor = `against ${Math.round(median(all('floor')))} ms`;
      report(`${title}, ${protocol}`, `${spread(all('time'))} ${floor}`, {
        value: ratio(all('time'), all('floor')),
        atMost: 1.5,
      });
      const emptyTimes = emptyVisits.map((each) => each[milestone].time);
      report('The same, against an empty page', spread(emptyTimes), {
        value: ratio(all('time'), emptyTimes),
      });
      if (protocol === 'HTTP/2')
        report(`${title}, gzipped`, '', {
          value: median(all('bytes')) / 1000,
          atMost: kilobytes,
          unit: ' kB',
        });
    }
  });
}
