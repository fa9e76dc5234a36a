import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { totalOf } from '../../../src/harness/tokens';
import { ModelError } from '../../../src/model/model';
import { call, calls, faultIn, hosted, replies } from '../../support/hosted';

const filler = (seed, lines) =>
  Array.from({ length: lines }, (_, line) => `const value${seed}_${line} = compute(${line});`).join('\n');
const FILES = Object.fromEntries(
  Array.from({ length: 20 }, (_, index) => [`f${index}.js`, filler(index, 15 + index * 12)]),
);
const tokensOf = (body) => encode(JSON.stringify([body.messages, body.tools])).length;
const textOf = (body) => JSON.stringify(body.messages);

/** Reads files for a number of steps. Its summaries keep nothing, so what survives is the harness's doing. */
function reader(steps, summary = () => ({ text: 'Files were read.' })) {
  let step = 0;
  return (sent) => {
    if (sent.tools.length === 0) return summary(sent);
    if (++step >= steps) return { text: 'Done.' };
    const count = step % 7 === 0 ? 5 : 1;
    return calls(
      ...Array.from({ length: count }, (_, at) => call('read_file', { path: `f${(step * 3 + at) % 20}.js` })),
    );
  };
}

test.each([8_000, 4_096])(
  '200 steps in a window of %i: no overflow, the codename kept, nothing lost',
  async (contextWindow) => {
    const session = await hosted({
      files: FILES,
      contextWindow,
      countTokens: tokensOf,
      settings: { maxSteps: 200 },
      script: reader(200),
    });
    expect((await session.run('The codename is BLUE-HERON. Read on.')).reason).toBe('done');

    const steps = session.requests.filter(({ tools }) => tools);
    expect(steps).toHaveLength(200);
    expect(session.all('compaction').length).toBeGreaterThan(5);
    expect(session.all('compaction').filter(({ trigger }) => trigger !== 'full')).toEqual([]);
    expect(Math.max(...session.requests.map(tokensOf))).toBeLessThan(contextWindow);
    expect(steps.filter((body) => !textOf(body).includes('BLUE-HERON') || faultIn(body))).toEqual([]);
    // The newest results always arrive word for word.
    expect(steps.slice(1).filter(({ messages }) => messages.at(-1).role !== 'tool')).toEqual([]);

    const stored = await session.store.readEntries(session.id);
    const made = stored.flatMap((entry) => entry.calls ?? []).map(({ id }) => id);
    expect(
      stored
        .filter(({ type }) => type === 'result')
        .map(({ callId }) => callId)
        .sort(),
    ).toEqual(made.sort());
    expect(stored.filter(({ type }) => type === 'request')).toHaveLength(session.requests.length);
  },
);

test('the first message and the latest request both outlive compaction', async () => {
  const read = reader(30);
  const session = await hosted({
    files: FILES,
    contextWindow: 6_000,
    script: replies({ text: 'Noted.' }, ...Array(60).fill(read)),
  });
  await session.run('The codename is BLUE-HERON.');
  await session.run('Now read the files.');
  expect(session.all('compaction').length).toBeGreaterThan(1);
  expect(textOf(session.requests.at(-1))).toMatch(/BLUE-HERON.*Now read the files.*Files were read/);
});

test("compaction starts from the server's count, not from our estimate", async () => {
  const session = await hosted({ files: FILES, contextWindow: 32_000, script: reader(4) });
  const { send } = session.model;
  session.model.send = async (...args) => ({
    ...(await send(...args)),
    usage: { input: 28_000, output: 10 },
  });
  await session.run();
  expect(totalOf(session.last('request').tokens)).toBeLessThan(8_000);
  expect(session.last('compaction').tokensBefore).toBeGreaterThan(28_000);
});

test('an overflow error compacts and tries again, though the window seemed large enough', async () => {
  const session = await hosted({
    files: FILES,
    contextWindow: 12_000,
    info: { contextWindow: 100_000 },
    script: reader(25),
  });
  expect((await session.run()).reason).toBe('done');
  expect(session.last('compaction').trigger).toBe('overflow');
});

test.each([
  ['is cut off', () => ({ text: 'Files we', finish: 'length' })],
  ['is empty', () => ({})],
  ['fails', () => Promise.reject(new ModelError('server', 'It broke.', 'Retry.'))],
])('a summary that %s is not used, and Retry goes on with nothing lost', async (_, bad) => {
  let working = false;
  const script = reader(25, () => (working ? { text: 'Files were read.' } : bad()));
  const session = await hosted({ files: FILES, contextWindow: 8_000, script });
  expect((await session.run()).reason).toBe('error');
  expect(session.all('compaction')).toEqual([]);
  expect(textOf(session.requests.findLast(({ tools }) => tools))).toContain('value3_0');

  working = true;
  await session.resume();
  await session.idle();
  expect(session.last('stop').reason).toBe('done');
});

test('compacting by hand works with room to spare, and says when there is nothing to do', async () => {
  const session = await hosted({ files: FILES, script: reader(4) });
  await expect(session.compact()).rejects.toThrow('nothing to compact');
  await session.run();
  await session.compact();
  await session.run('And now?');
  expect(textOf(session.requests.at(-1))).toContain('Files were read.');
  expect(textOf(session.requests.at(-1))).not.toContain('value3_0');
});

test('the curated context keeps to its budget, recalls what is relevant, and distils the answer', async () => {
  const files = { ...FILES, 'zebra.txt': 'The zebra password is stripes.' };
  const read = reader(30, ({ messages }) => ({
    text: /^Write one note/.test(messages[0].text) ? 'It is stripes.' : 'Some constants.',
  }));
  const script = replies(
    call('note', { text: 'Prefer tabs.' }),
    call('read_file', { path: 'zebra.txt' }),
    ...Array(99).fill(read),
  );
  const session = await hosted({
    files,
    script,
    countTokens: tokensOf,
    settings: { context: 'curated', curatedBudget: 3_000 },
  });
  expect((await session.run('Find the zebra password.')).reason).toBe('done');

  const steps = session.requests.filter(({ tools }) => tools);
  expect(Math.max(...steps.map(tokensOf))).toBeLessThanOrEqual(3_000);
  expect(steps.map(faultIn).filter(Boolean)).toEqual([]);
  expect(textOf(steps.at(-1))).toMatch(
    /Prefer tabs.*Find the zebra password.*password is stripes.*Some constants/,
  );
  expect(steps.at(-1).messages.filter(({ role }) => role === 'assistant').length).toBeLessThanOrEqual(8 + 3);
  expect(session.last('note')).toMatchObject({ by: 'harness', text: 'It is stripes.' });
});

test('notes outlive compaction', async () => {
  const script = replies(call('note', { text: 'ZEBRA' }), ...Array(60).fill(reader(30)));
  const session = await hosted({ files: FILES, contextWindow: 6_000, script });
  await session.run();
  expect(session.all('compaction').length).toBeGreaterThan(1);
  expect(textOf(session.requests.at(-1))).toContain('- ZEBRA');
});

test.each(['full', 'curated'])(
  'one write larger than the window does not wedge the %s context',
  async (context) => {
    const big = call('write_file', { path: 'big.js', content: filler(1, 600) });
    const session = await hosted({ contextWindow: 4_096, settings: { context }, script: replies(big) });
    expect((await session.run()).reason).toBe('done');
  },
);

test('what the user says of a compaction reaches the model that writes the summary', async () => {
  const session = await hosted({ script: replies() });
  for (const text of ['One.', 'Two.']) await session.run(text);
  await session.compact('Keep the test names.');
  expect(session.requests.at(-1).messages[0].content).toMatch(/^Summarize.*Keep the test names\.$/s);
});
