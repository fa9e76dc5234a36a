// Memory and loading time for large projects, through the built command line. It reads /proc, so it needs Linux.
import { expect, test } from '@playwright/test';
import { randomBytes } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cli, startCli } from '../test/support/cli';
import { inTurn, startEndpoint } from '../test/support/endpoint';
import { report, spread, takeTurns } from './support/figures';

const MB = 2 ** 20;
/** About the mean in a real node_modules. */
const FILE_BYTES = 12 * 1024;
const SAMPLE_MS = 200;

/** Each reads a package's file and stays for a while. The shell prints once all eight are up. */
const EIGHT = `for n in 1 2 3 4 5 6 7 8; do node stay.js $n & done
  until [ "$(ls /tmp/up-* 2>/dev/null | wc -l)" = 8 ]; do sleep 0.2; done; sleep 3; touch /tmp/go; wait; echo "all $((4 + 4))"`;
const STAY = `const fs = require('fs');
fs.writeFileSync('/tmp/up-' + process.argv[2], fs.readFileSync('node_modules/p0/0.bin'));
setInterval(() => fs.existsSync('/tmp/go') && process.exit(), 200);`;

const folders = [];
test.afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true })));

/** Of random bytes, which nothing on the way can compress. */
function project(megabytes: Record<string, number>) {
  const root = mkdtempSync(join(tmpdir(), 'tabwright-large-'));
  folders.push(root);
  writeFileSync(join(root, 'stay.js'), STAY);
  for (const [folder, size] of Object.entries(megabytes)) {
    for (let n = 0; n < (size * MB) / FILE_BYTES; n++) {
      const parent = join(root, folder, `p${Math.floor(n / 50)}`);
      if (n % 50 === 0) mkdirSync(parent, { recursive: true });
      writeFileSync(join(parent, `${n}.bin`), randomBytes(FILE_BYTES));
    }
  }
  return root;
}

/** In megabytes, of a process and all below it. A page that several share is divided among them. */
function memoryOf(pid) {
  try {
    const own = Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + memoryOf(child), own);
  } catch {
    // It has just ended.
    return 0;
  }
}

async function peakOf(args) {
  const { child, done } = startCli(args, { input: '' });
  let peak = 0;
  const sampling = setInterval(() => (peak = Math.max(peak, memoryOf(child.pid))), SAMPLE_MS);
  const result = await done.finally(() => clearInterval(sampling));
  expect(result.code, result.stderr).toBe(0);
  return { ...result, peak };
}

test('a 500 MB project with eight processes', async () => {
  test.skip(!existsSync('/proc/self/smaps_rollup'), 'Memory is read from /proc, which this system lacks.');
  const dir = project({ assets: 100, node_modules: 400 });
  const target = (peak) => ({ value: peak / 1024, atMost: 2, unit: ' GB' });

  const executed = await peakOf(['exec', '--dir', dir, '--write', EIGHT]);
  expect(executed.stdout).toBe('all 8\n');
  const measure = 'Peak memory of all processes, 500 MB project, eight programs';
  report(`${measure}: exec`, `${executed.peak.toFixed(0)} MB`, target(executed.peak));

  const script = inTurn({ calls: [{ name: 'bash', arguments: { command: EIGHT } }] }, { text: 'Done.' });
  const endpoint = await startEndpoint(script);
  const model = ['--url', endpoint.url, '--model', endpoint.model];
  const ran = await peakOf(['run', '--dir', dir, '--yes', '--write', ...model, 'Go.']).finally(
    endpoint.close,
  );
  expect(endpoint.requests.at(-1).messages.at(-1).text).toContain('all 8');
  report(`${measure}: run`, `${ran.peak.toFixed(0)} MB`, target(ran.peak));
});

test('loading a 200 MB node_modules', async () => {
  const timed = (dir) => async () => {
    const started = performance.now();
    expect((await cli(['exec', '--dir', dir, 'true'], { input: '' })).code).toBe(0);
    return performance.now() - started;
  };
  const { large, empty } = await takeTurns({
    large: timed(project({ node_modules: 200 })),
    empty: timed(project({})),
  });
  report(
    '`exec true` with a 200 MB node_modules of 17,000 files',
    `${spread(large)}; with none, ${spread(empty)}`,
  );
});
