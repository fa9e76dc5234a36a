// Times the embedded runtime beside native Node, taking turns so that both meet the same load. It judges nothing.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '../../test/support/browser';
import { filesIn, openEmbedded } from '../../test/support/embedded';
import { fetchSuite } from '../../test/support/published-suites.js';
import { sharedData } from '../../test/support/shared-data';

const ROUNDS = Number(process.env.ROUNDS ?? 7);
const DEMO = 'examples/shop';

function native(command, cwd) {
  const started = performance.now();
  const { status } = spawnSync('bash', ['-c', command], { cwd });
  return { code: status, milliseconds: performance.now() - started };
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const summary = (times) =>
  `${median(times).toFixed(1)} ms (${Math.min(...times).toFixed(0)}-${Math.max(...times).toFixed(0)})`;

/** One round to warm up, then the medians and ranges of the rest. */
async function compare(title, contestants) {
  const times = Object.keys(contestants).map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    const results = [];
    for (const run of Object.values(contestants)) results.push(await run());
    expect(results[0].code, `${title}: both must end the same way`).toBe(results[1].code);
    if (round > 0) results.forEach(({ milliseconds }, at) => times[at].push(milliseconds));
  }
  const columns = Object.keys(contestants).map((name, at) => `${name} ${summary(times[at])}`);
  console.log(`${title}: ${columns.join(', ')}, ratio ${(median(times[0]) / median(times[1])).toFixed(2)}`);
}

test('what a first test run downloads', async ({ page, pagesUrl }) => {
  const paths = [];
  page.on('request', (request) => paths.push(request.url().replace(pagesUrl, '.cache/pages/')));
  const sandbox = await openEmbedded(page, pagesUrl);
  await sandbox.load(filesIn(DEMO));
  await sandbox.run('npm test');
  const scripts = paths.filter((path) => path.endsWith('.js'));
  const bytes = scripts.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  console.log(`first test run: ${Math.round(bytes / 1000)} kB gzipped in ${scripts.length} scripts`);
});

test("the demo's tests", async ({ page, pagesUrl }) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  await sandbox.load(filesIn(DEMO));
  for (const command of ['npm test', 'node --test', 'node -e 0']) {
    await compare(command, { embedded: () => sandbox.run(command), native: () => native(command, DEMO) });
  }
});

test('published suites', async ({ page, pagesUrl }) => {
  const suites = sharedData('suites.json');
  test.skip(!suites.present, suites.skipReason);
  const sandbox = await openEmbedded(page, pagesUrl);
  for (const suite of JSON.parse(readFileSync(suites.path, 'utf8'))) {
    if (!suite.command.startsWith('node --test')) continue;
    const folder = fetchSuite(suite);
    await sandbox.load(filesIn(folder));
    await compare(suite.package, {
      embedded: () => sandbox.run(suite.command),
      native: () => native(suite.command, folder),
    });
  }
});

test('a project of 5,000 files and 50 MB', async ({ context, pagesUrl }) => {
  const small = await openEmbedded(await context.newPage(), pagesUrl);
  const large = await openEmbedded(await context.newPage(), pagesUrl);
  const filler = Array.from({ length: 5000 }, (_, n) => [
    `data/${n % 50}/${n}.txt`,
    `${'filler line\n'.repeat(875)}${n}\n`,
  ]);
  await small.load(filesIn(DEMO));
  await large.load({ ...filesIn(DEMO), ...Object.fromEntries(filler) });
  for (const command of ['npm test', 'node -e 0', 'echo x >> notes.md']) {
    await compare(command, { large: () => large.run(command), demo: () => small.run(command) });
  }
});

test('stopping a busy loop', async ({ page, pagesUrl }) => {
  await openEmbedded(page, pagesUrl);
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    times.push(
      await page.evaluate(async () => {
        const { process, printed } = await start(`node -e 'console.log("spinning"); while (true) {}'`);
        await printed('spinning');
        const started = performance.now();
        await process.kill();
        await process.wait();
        return performance.now() - started;
      }),
    );
  }
  console.log(`kill to exit code: ${summary(times)}`);
});
