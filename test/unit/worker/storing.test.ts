import { afterEach, expect, test, vi } from 'vitest';
import { Log } from '../../../src/harness/log/log';
import { memoryTables } from '../../../src/store/memory';
import { tableStore } from '../../../src/store/table-store';
import { persistTo } from '../../../src/worker/persist';
import { call, hosted, replies } from '../../support/hosted';

afterEach(() => vi.useRealTimers());

function storedLog() {
  vi.useFakeTimers();
  const batches = [];
  const store = {
    append: async (_id, _token, { entries }) => void batches.push(entries.map(({ text }) => text)),
  };
  const persistence = persistTo(store, 'id', 'token');
  const log = new Log();
  log.subscribe(persistence.onEntry, persistence.flushed);
  return { batches, log, say: (text) => log.append({ type: 'user', text }) };
}

test('entries share a transaction, which starts as soon as someone waits for it', async () => {
  const { batches, log, say } = storedLog();
  say('one');
  await vi.advanceTimersByTimeAsync(1);
  say('two');
  await log.stored();
  expect(batches).toEqual([['one', 'two']]);
});

test('an entry that nobody waits for is stored all the same', async () => {
  const { batches, say } = storedLog();
  say('one');
  await vi.runAllTimersAsync();
  expect(batches).toEqual([['one']]);
});

test.each(['auto', 'ask'])(
  'in %s mode, a call is neither run nor asked about until it is stored',
  async (mode) => {
    const inner = tableStore(memoryTables());
    const order = [];
    const store = {
      ...inner,
      async append(id, token, batch) {
        const hasCall = batch.entries.some(({ calls }) => calls?.length > 0);
        if (hasCall) await new Promise((resolve) => setTimeout(resolve, 100));
        await inner.append(id, token, batch);
        if (hasCall) order.push({ ran: session.sandbox.commands.length, asked: session.questions.length });
      },
    };
    const session = await hosted({
      store,
      settings: { mode },
      script: replies(call('bash', { command: 'touch a' })),
      answer: () => ({ answer: 'once' }),
    });
    await session.run();
    expect(order).toEqual([{ ran: 0, asked: 0 }]);
    expect(session.sandbox.commands).toHaveLength(1);
  },
);
