import { expect, test, vi } from 'vitest';
import { bootChoice } from '../../../src/sandbox/auto';

function setUp(obstacle) {
  let failure;
  const runtimes = {
    embedded: vi.fn(async () => ({ info: { runtime: 'embedded' } })),
    webcontainer: vi.fn(async () => ({ info: { runtime: 'webcontainer' } })),
  };
  const tab = {
    obstacle: () => obstacle,
    lastFailure: () => failure,
    setLastFailure: (why) => (failure = why),
  };
  return { runtimes, boot: async (choice) => (await bootChoice(choice, {}, runtimes, tab)).info };
}

test('auto prefers WebContainer', async () => {
  expect(await setUp().boot('auto')).toEqual({ runtime: 'webcontainer' });
});

test('auto does not try what cannot work, and says why', async () => {
  const { boot, runtimes } = setUp('Offline.');
  expect(await boot('auto')).toEqual({ runtime: 'embedded', fallbackReason: 'Offline.' });
  await expect(boot('webcontainer')).rejects.toThrow('Offline.');
  expect(runtimes.webcontainer).not.toHaveBeenCalled();
});

test('after one failure auto stops trying, until WebContainer is chosen and works', async () => {
  const { boot, runtimes } = setUp();
  runtimes.webcontainer.mockRejectedValueOnce(new Error('No answer.'));
  expect(await boot('auto')).toEqual({ runtime: 'embedded', fallbackReason: 'No answer.' });
  expect(await boot('auto')).toEqual({ runtime: 'embedded', fallbackReason: 'No answer.' });
  expect(runtimes.webcontainer).toHaveBeenCalledOnce();
  await boot('webcontainer');
  expect(await boot('auto')).toEqual({ runtime: 'webcontainer' });
});
