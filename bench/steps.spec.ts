// The loop: beside its peers, and against itself in a long run.
import { median, ratio, report, spread, takeTurns } from './support/figures';
import { expect, test } from './support/fixtures';

const FILES = 13;
const RESULT = 'const value = compute(input, 12345);\n'.repeat(27);
const files = Object.fromEntries(Array.from({ length: FILES }, (_, index) => [`${index}.txt`, RESULT]));
const read = (step) => ({ name: 'read_file', input: { path: `${step % FILES}.txt` } });

async function runOurs(tab, endpoint, steps, callAt = read) {
  const id = await tab.evaluate((files) => bench.open(files), files);
  const { arrived } = endpoint.begin(steps, callAt);
  const { done, own } = await tab.evaluate((id) => bench.run(id), id);
  expect(done, 'calls that succeeded').toBe(steps);
  return { arrived, own, close: () => tab.evaluate((id) => bench.close(id), id) };
}

/** By the clock, and in the processor time of all the browser's processes, which a busy machine disturbs less. */
async function timePerStep(tab, endpoint, browser?) {
  const steps = 200;
  const measured = (runLoop) => async () => {
    const readings = [];
    const arrived = await runLoop((step) => {
      if (browser && (step === 1 || step === steps)) readings.push(browser.processorTimes());
      return read(step);
    });
    expect(arrived).toHaveLength(steps + 1);
    const [first, last] = (await Promise.all(readings)).map((times) =>
      Object.values(times).reduce((a, b) => a + b),
    );
    return { clock: (arrived.at(-1) - arrived[0]) / steps, processor: (last - first) / (steps - 1) };
  };
  const peer = (loop) =>
    measured(async (callAt) => {
      const { arrived } = endpoint.begin(steps, callAt);
      await tab.evaluate((job) => bench.runPeer(job), { loop, result: RESULT });
      return arrived;
    });
  return takeTurns({
    'bare fetch': peer('bare fetch'),
    'bare fetch and one write': peer('bare fetch and one write'),
    pi: peer('pi'),
    ai: peer('ai'),
    Tabwright: measured(async (callAt) => {
      const { arrived, close } = await runOurs(tab, endpoint, steps, callAt);
      await close();
      return arrived;
    }),
  });
}

function reportSteps(title, { Tabwright, ...others }, measure = 'clock') {
  const ours = Tabwright.map((round) => round[measure]);
  report(`${title}: Tabwright`, spread(ours));
  for (const [name, rounds] of Object.entries(others)) {
    const times = rounds.map((round) => round[measure]);
    const atMost = measure === 'clock' ? { pi: 1.3, ai: 1 }[name] : undefined;
    report(`${title}: ours against ${name}`, spread(times), { value: ratio(ours, times), atMost });
  }
}

test('time per step', async ({ plain, site }) => {
  const rounds = await timePerStep(await plain.open(`${site.url}loops.html`), site.endpoint, plain);
  reportSteps('Step', rounds);
  reportSteps('Processor time of a step', rounds, 'processor');
});

test('time per step, under Playwright', async ({ page, site }) => {
  await page.goto(`${site.url}loops.html`);
  reportSteps('Step under Playwright', await timePerStep(page, site.endpoint));
});

test('own time late in a long run', async ({ plain, site }) => {
  const tab = await plain.open(`${site.url}loops.html`);
  const { runs } = await takeTurns(
    {
      async runs() {
        const { own, close } = await runOurs(tab, site.endpoint, 1010);
        await close();
        return own;
      },
    },
    3,
  );
  const around = (step) => runs.map((own) => median(own.slice(step - 6, step + 5)));
  report('Own time at step 1,000', spread(around(1000)));
  // At step 10 the code is not yet optimized, which flatters the ratio.
  for (const step of [10, 200])
    report(`The same, against step ${step}`, spread(around(step)), {
      value: ratio(around(1000), around(step)),
      atMost: 1.5,
    });
});

test('what a long run keeps', async ({ plain, site }) => {
  async function sizesAfter(steps) {
    const tab = await plain.open(`${site.url}loops.html`);
    const before = await tab.evaluate(() => bench.storedBytes());
    const { close } = await runOurs(tab, site.endpoint, steps);
    let heap = 0;
    for (const { call } of [tab, await tab.worker('harness')]) {
      await call('HeapProfiler.collectGarbage');
      const { usedSize, backingStorageSize = 0 } = await call('Runtime.getHeapUsage');
      heap += usedSize + backingStorageSize;
    }
    await close();
    const stored = (await tab.evaluate(() => bench.storedBytes())) - before;
    await tab.close();
    return { stored, heap };
  }
  const [none, short, long] = [await sizesAfter(1), await sizesAfter(100), await sizesAfter(1000)];
  const compare = (measure, large, small) =>
    report(measure, `${(large / 1e6).toFixed(2)} and ${(small / 1e6).toFixed(2)} MB`, {
      value: large / small,
      atMost: 11,
    });
  compare('Stored bytes, 1,000 steps against 100', long.stored, short.stored);
  compare('Heap of page and worker, 1,000 steps against 100', long.heap, short.heap);
  compare('The same, less the heap after one step', long.heap - none.heap, short.heap - none.heap);
});
