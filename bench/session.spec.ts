// What a user waits for in an open session.
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { filesIn } from '../test/support/embedded';
import { ratio, report, ROUNDS, spread, takeTurns } from './support/figures';
import { expect, test } from './support/fixtures';

const project = (size) =>
  Object.fromEntries(Array.from({ length: size }, (_, n) => [`${n % 50}/${n}.txt`, `${n}\n`.repeat(200)]));

test('a checkpoint after a one-file edit', async ({ plain, site }) => {
  const tab = await plain.open(`${site.url}loops.html`);
  async function editing(size) {
    const id = await tab.evaluate((files) => bench.open(files), project(size));
    return () => tab.evaluate((edit) => bench.edit(edit), { id, path: '7/7.txt', text: `${Math.random()}` });
  }
  const { small, large } = await takeTurns(
    { small: await editing(50), large: await editing(5000) },
    10 * ROUNDS,
  );
  report('Checkpoint, 5,000 files against 50', `${spread(large)}; ${spread(small)}`, {
    value: ratio(large, small),
    atMost: 2,
  });
});

const bash = (command) => () => ({ name: 'bash', input: { command } });
const BUSY = {
  'a stream': undefined,
  "a program's busy loop": bash(`node -e 'console.log("spinning"); while (true) {}'`),
  "the shell's busy loop": bash('echo spinning; while :; do :; done'),
};

for (const [during, callAt] of Object.entries(BUSY)) {
  test(`Stop during ${during}`, async ({ plain, site }) => {
    const tab = await plain.open(`${site.url}loops.html`);
    const id = await tab.evaluate((files) => bench.open(files), project(1));
    const { times } = await takeTurns({
      async times() {
        site.endpoint.begin(1, callAt);
        const { milliseconds, reason } = await tab.evaluate((id) => bench.stop(id), id);
        expect(reason).toBe('stopped');
        return milliseconds;
      },
    });
    report(`Stop during ${during}, at its slowest`, spread(times), {
      value: Math.max(...times),
      atMost: 100,
      unit: ' ms',
    });
  });
}

test('the default prompt', async ({ plain, site }) => {
  const tab = await plain.open(`${site.url}loops.html`);
  const demo = Object.entries(filesIn('examples/shop')).map(([path, { base64 }]) => [
    path,
    String(Buffer.from(base64, 'base64')),
  ]);
  const id = await tab.evaluate((files) => bench.open(files), Object.fromEntries(demo));
  const { firstBody } = site.endpoint.begin(0, bash('true'));
  await tab.evaluate((id) => bench.run(id), id);
  const { messages, tools } = JSON.parse(String(Buffer.concat(firstBody)));
  const value = encode(messages[0].content).length + encode(JSON.stringify(tools)).length;
  report(`Prompt and ${tools.length} tool schemas`, '', { value, atMost: 1_000, unit: ' tokens' });
});
