import { expect, test, vi } from 'vitest';
import { coalesced, createQueue } from '../../../common/queue';

test('work that fails does not hold up what is queued behind it', async () => {
  const inTurn = createQueue();
  const failed = inTurn(() => Promise.reject(new Error('No.')));
  expect(await inTurn(() => 'next')).toBe('next');
  await expect(failed).rejects.toThrow('No.');
});

test('a burst of calls is one run, and those that come during it share one more', async () => {
  const ends = [];
  const refresh = coalesced(() => new Promise((end) => ends.push(end)));
  const first = Promise.all([refresh(), refresh()]);
  await vi.waitFor(() => expect(ends).toHaveLength(1));
  const second = Promise.all([refresh(), refresh()]);
  await new Promise((resolve) => setTimeout(resolve));
  expect(ends).toHaveLength(1);
  ends[0]();
  await first;
  await vi.waitFor(() => expect(ends).toHaveLength(2));
  ends[1]();
  await second;
  expect(ends).toHaveLength(2);
});
