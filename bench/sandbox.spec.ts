// The embedded runtime beside native Node and almostnode.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { testCountsIn } from '../src/harness/verify/test-counts';
import { filesIn, openEmbedded } from '../test/support/embedded';
import { fetchSuite } from '../test/support/published-suites.js';
import { sharedData } from '../test/support/shared-data';
import { ratio, report, spread, takeTurns } from './support/figures';
import { expect, test } from './support/fixtures';

const DEMO = 'examples/shop';

function native(command, cwd) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync('bash', ['-c', command], {
    cwd,
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
  });
  return { code: status, stdout, stderr, milliseconds: performance.now() - started };
}

/** A runtime has run a command if it ends as Node does, with as many tests passed or else the same output. */
const outcomeOf = ({ code, stdout }) => JSON.stringify([code, testCountsIn(stdout)?.passed ?? stdout]);

async function compare({ context, pagesUrl, site }, { title, folder, command, atMost }) {
  const ours = await openEmbedded(await context.newPage(), pagesUrl);
  const peer = await openEmbedded(await context.newPage(), site.url, 'assets/almostnode.html');
  for (const runtime of [ours, peer]) await runtime.load(filesIn(folder));

  const expected = outcomeOf(native(command, folder));
  const timed = (run) => async () => {
    const result = await run();
    expect(outcomeOf(result)).toBe(expected);
    return result.milliseconds;
  };
  const tried = await peer.run(command).catch(({ message }) => ({ stdout: '', stderr: message }));
  const peerRunsIt = outcomeOf(tried) === expected;
  const times = await takeTurns({
    ours: timed(() => ours.run(command)),
    native: timed(() => native(command, folder)),
    ...(peerRunsIt && { peer: timed(() => peer.run(command)) }),
  });

  const value = ratio(times.ours, times.native);
  report(`${title}, against Node`, `${spread(times.ours)}; ${spread(times.native)}`, { value, atMost });
  if (peerRunsIt)
    report('The same, against almostnode', spread(times.peer), { value: ratio(times.ours, times.peer) });
  else
    report(
      'The same, on almostnode',
      `Fails: ${
        /.*(Error|not found|Cannot).*/
          .exec(tried.stderr + tried.stdout)?.[0]
          .trim()
          .slice(0, 80) ?? 'its result differs'
      }`,
    );
}

test("the demo's tests", ({ context, pagesUrl, site }) =>
  compare({ context, pagesUrl, site }, { title: "The demo's tests", folder: DEMO, command: 'npm test' }));

test('a script of 20 modules that reads and writes files', async ({ context, pagesUrl, site }) => {
  const folder = mkdtempSync(join(tmpdir(), 'tabwright-bench-'));
  for (let n = 0; n < 20; n++) {
    const lines = [
      "const fs = require('fs');",
      `fs.writeFileSync('${n}.json', JSON.stringify([...Array(1000).keys()]));`,
      `const sum = JSON.parse(fs.readFileSync('${n}.json', 'utf8')).reduce((a, b) => a + b);`,
      n === 0 ? 'module.exports = sum;' : `module.exports = sum + require('./${n - 1}.js');`,
    ];
    writeFileSync(join(folder, `${n}.js`), lines.join('\n'));
  }
  writeFileSync(join(folder, 'main.js'), "console.log(require('./19.js'));");
  await compare(
    { context, pagesUrl, site },
    { title: 'A script of 20 modules', folder, command: 'node main.js' },
  );
  rmSync(folder, { recursive: true });
});

const suites = sharedData('suites.json');
test('published suites', async ({ context, pagesUrl, site }) => {
  test.skip(!suites.present, suites.skipReason);
  for (const suite of JSON.parse(readFileSync(suites.path, 'utf8'))) {
    if (!suite.command.startsWith('node --test')) continue;
    const job = { title: suite.package, folder: fetchSuite(suite), command: suite.command, atMost: 0.5 };
    await compare({ context, pagesUrl, site }, job);
    for (const page of context.pages()) await page.close();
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
  const testing = (sandbox) => async () => (await sandbox.run('npm test')).milliseconds;
  const times = await takeTurns({ large: testing(large), small: testing(small) });
  report(
    "The demo's tests among 5,000 files, against alone",
    `${spread(times.large)}; ${spread(times.small)}`,
    {
      value: ratio(times.large, times.small),
    },
  );
});
