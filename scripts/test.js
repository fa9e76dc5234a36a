// Runs every check, installing what is missing. Name some to run only those: `npm test -- lint unit`.
// With --slow, the tests are those of the slow suite: see test/suites.ts.
import { readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fail, installChromium, installPackages, npm, ROOT } from './setup.js';

const { values: options, positionals: named } = parseArgs({
  options: { slow: { type: 'boolean' } },
  allowPositionals: true,
});

const script =
  (name, ...args) =>
  () =>
    npm(['run', '--silent', name, '--', ...args], { quiet: true });

/** Runs a test runner where it can be watched, and reads its counts from the report that it writes. */
const suite = (name, argsFor, countsIn) => async () => {
  const report = `.cache/${name.replace(':', '-')}.json`;
  rmSync(join(ROOT, report), { force: true });
  const { ok } = await npm(['run', '--silent', name, '--', ...argsFor(report)], {
    env: { PLAYWRIGHT_JSON_OUTPUT_FILE: report, TEST_SUITE: options.slow ? 'slow' : 'quick' },
  });
  try {
    return { ok, counts: countsIn(JSON.parse(readFileSync(join(ROOT, report), 'utf8'))) };
  } catch {
    return { ok: false, output: 'It wrote no report.' };
  }
};

/** The checks of one stage run side by side. Tests get the machine to themselves, as they use all its cores. */
const STAGES = [
  {
    chromium: installChromium,
    // The longest goes first.
    lint: script('lint', '--max-warnings=0'),
    types: script('types'),
    build: script('build'),
    pages: () =>
      npm(['exec', '--', 'vite', 'build', '--config', 'build/test-pages.config.ts'], { quiet: true }),
    imports: script('imports'),
    unused: script('unused'),
  },
  {
    unit: suite(
      'test:unit',
      (report) => ['--reporter=default', '--reporter=json', `--outputFile=${report}`],
      ({ numTotalTests: total, numPassedTests: passed, numFailedTests: failed }) => ({
        passed,
        failed,
        skipped: total - passed - failed,
      }),
    ),
  },
  {
    browser: suite(
      'test:browser',
      () => ['--reporter=list,json'],
      ({ stats }) => ({
        passed: stats.expected,
        failed: stats.unexpected + stats.flaky,
        skipped: stats.skipped,
      }),
    ),
  },
];
const BROWSER_NEEDS = ['chromium', 'build', 'pages'];

const names = STAGES.flatMap(Object.keys);
const wanted = named.length > 0 ? named : [...names];
const unknown = wanted.find((name) => !names.includes(name));
if (unknown) fail(`There is no check "${unknown}". There are ${names.join(', ')}.`);
if (wanted.includes('browser')) wanted.push(...BROWSER_NEEDS);

const total = { passed: 0, failed: 0, skipped: 0 };
const failures = [];

async function check(name, work) {
  const started = Date.now();
  const lacking = name === 'browser' && BROWSER_NEEDS.find((need) => failures.includes(need));
  const { ok, output, counts } = lacking
    ? { ok: false, output: `Not run, as ${lacking} failed.` }
    : await work();
  console.log(`${ok ? 'ok  ' : 'FAIL'} ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
  if (!ok && output) console.log(output);
  if (!ok) failures.push(name);
  // A check with no tests of its own counts as one. A runner that fails with no failed test still fails.
  total.passed += counts?.passed ?? Number(ok);
  total.failed += Math.max(counts?.failed ?? 0, Number(!ok));
  total.skipped += counts?.skipped ?? 0;
}

await installPackages();
for (const stage of STAGES) {
  const waiting = Object.entries(stage).filter(([name]) => wanted.includes(name));
  const worker = async () => {
    while (waiting.length > 0) await check(...waiting.shift());
  };
  await Promise.all(Array.from({ length: Math.max(2, availableParallelism()) }, worker));
}

if (failures.length > 0) console.log(`Failed: ${failures.join(', ')}`);
console.log(`${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`);
process.exitCode = total.failed > 0 ? 1 : 0;
