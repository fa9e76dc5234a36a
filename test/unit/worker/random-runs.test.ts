import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bodyOf } from '../../../src/harness/log/wire-delta';
import { ModelError } from '../../../src/model/model';
import { file } from '../../support/files';
import { call, calls, faultIn, hosted, reopen } from '../../support/hosted';

const STEPS = [
  'read',
  'batch',
  'write',
  'bad',
  'cut',
  'empty',
  'answer',
  'fail',
  'stop',
  'stop-later',
  'steer',
  'crash',
];
const MOVES = ['send', 'send', 'resume', 'fork', 'compact', 'edit', 'curated', 'full'];

const scenario = fc.record({
  steps: fc.array(fc.constantFrom(...STEPS), { minLength: 20, maxLength: 40 }),
  moves: fc.array(fc.tuple(fc.constantFrom(...MOVES), fc.nat()), { minLength: 6, maxLength: 12 }),
});

test('over random runs, stops, crashes, forks and compactions, each request is well formed and in the log', async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(scenario, async (drawn) => {
      const { sent, store, id } = await play(drawn);
      const entries = await store.readEntries(id);
      for (const entry of entries) seen.add(entry.reason ?? entry.type);

      expect(sent.map(faultIn).filter(Boolean)).toEqual([]);
      const readBlob = async (hash) => (await store.readBlobs([hash]))[0];
      const requests = entries.filter(({ type }) => type === 'request');
      const rebuilt = await Promise.all(requests.map((request) => bodyOf(request, entries, readBlob)));
      expect(rebuilt.map((body) => JSON.stringify(body))).toEqual(sent.map((body) => JSON.stringify(body)));
    }),
    { seed: 2026, numRuns: 60 },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining(['compaction', 'rewind', 'stopped', 'interrupted', 'error', 'done']),
  );
});

async function play({ steps, moves }) {
  const left = [...steps];
  const sent = [];
  let crashed;
  const read = (offset) => call('read_file', { path: 'big.txt', offset });

  async function script({ tools }) {
    if (tools.length === 0)
      return left.length % 5 === 1 ? { text: 'Cut', finish: 'length' } : { text: 'A summary.' };
    const step = left.shift() ?? 'answer';
    const write = call('write_file', { path: `f${left.length}`, content: '😀' });
    if (step === 'fail') throw new ModelError('cut', 'The stream was cut.', 'Retry.');
    if (step === 'stop') void session.stop();
    if (step === 'stop-later')
      void session.until(({ entries }) => entries.at(-1).type === 'assistant').then(session.stop);
    if (step === 'steer') await session.send({ text: 'Also this.' });
    if (step === 'crash') {
      // The tab dies between storing a batch of calls and finishing them.
      session.sandbox.files.apply = () => new Promise(() => crashed(true));
    }
    return (
      {
        read: read(left.length + 1),
        write,
        bad: { calls: [{ name: 'bash', arguments: '{"comm' }, { name: 'nothing' }] },
        cut: { text: 'Half', finish: 'length' },
        empty: {},
        answer: { text: 'Done.' },
      }[step] ?? calls(read(1), read(50), write, read(99))
    );
  }

  const options = { script, contextWindow: 4_096, requests: sent };
  let session = await hosted({ files: { 'big.txt': 'Some words 😀 on a line.\n'.repeat(400) }, ...options });
  for (const [move, number] of [['send'], ...moves]) {
    const crash = new Promise((resolve) => (crashed = resolve));
    const make = {
      send: () => session.send({ text: 'A task.' }),
      resume: () => session.resume().catch((error) => expect(error.message).toContain('nothing to continue')),
      fork: () => session.rewind(session.entries[1 + (number % (session.entries.length - 1))].id),
      compact: () => session.compact().catch((error) => expect(error.message).toMatch(/compact|summary/)),
      edit: () => session.editFiles([file('mine', String(number))]),
      curated: () => session.configure({ context: 'curated' }),
      full: () => session.configure({ context: 'full' }),
    }[move];
    if (await Promise.race([make().then(session.idle), crash])) {
      session = await reopen({ id: session.id, store: session.store, ...options });
    }
  }
  return { sent, store: session.store, id: session.id };
}
