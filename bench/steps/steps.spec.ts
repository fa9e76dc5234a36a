// Times one step of our loop beside its peers, taking turns in one browser. It judges nothing.
import { buildSync } from 'esbuild';
import { serveFolder } from '../../src/cli/static-server';
import { expect, test } from '../../test/support/browser';
import { FILES, instantEndpoint } from './instant-endpoint';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const STEPS = 200;
const RESULT = 'const value = compute(input, 12345);\n'.repeat(27);
const files = Object.fromEntries(Array.from({ length: FILES }, (_, index) => [`${index}.txt`, RESULT]));

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test('time per step', async ({ page }) => {
  const entryPoints = ['bench/steps/peers.worker.js'];
  buildSync({
    entryPoints,
    outfile: '.cache/pages/peers.js',
    bundle: true,
    minify: true,
    format: 'esm',
    external: ['node:*'],
  });
  const endpoint = instantEndpoint();
  const server = await serveFolder({ root: '.cache/pages', port: 0, intercept: endpoint.intercept });
  const url = `${server.url}v1`;
  await page.goto(`${server.url}session.html`);

  const peer = (loop) => () =>
    page.evaluate(
      (job) => {
        const worker = new Worker('peers.js', { type: 'module' });
        worker.postMessage(job);
        return new Promise((resolve, reject) => {
          worker.onmessage = () => resolve(worker.terminate());
          worker.onerror = ({ message }) => reject(new Error(message));
        });
      },
      { loop, url, result: RESULT },
    );
  const loops = {
    'bare fetch': peer('bare fetch'),
    pi: peer('pi'),
    ai: peer('ai'),
    Tabwright: async () => expect(await page.evaluate((job) => runSession(job), { url, files })).toBe('done'),
  };

  const times = Object.fromEntries(Object.keys(loops).map((name) => [name, []]));
  // The first round only warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, loop] of Object.entries(loops)) {
      const { arrived } = endpoint.begin(STEPS);
      await loop();
      expect(arrived, name).toHaveLength(STEPS + 1);
      if (round > 0) times[name].push((arrived.at(-1) - arrived[0]) / STEPS);
    }
  }
  await server.close();

  for (const [name, all] of Object.entries(times)) {
    const range = `${Math.min(...all).toFixed(1)}-${Math.max(...all).toFixed(1)}`;
    const ratio = (median(all) / median(times['bare fetch'])).toFixed(2);
    console.log(`${name.padEnd(12)}${median(all).toFixed(1)} ms (${range}), ${ratio} times the floor`);
  }
});
