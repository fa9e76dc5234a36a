import { afterEach, expect, test, vi } from 'vitest';
import { startWorker } from '../../../src/worker/page/start-worker';

afterEach(() => void vi.useRealTimers().unstubAllGlobals());

test('a worker that dies before it has taken its lock is noticed, unless it was ended', () => {
  vi.useFakeTimers();
  vi.stubGlobal('navigator', { locks: {} });
  vi.stubGlobal(
    'Worker',
    class {
      postMessage() {}
      terminate() {}
    },
  );
  const [silent, ended] = [0, 1].map(() => {
    const onCrash = vi.fn();
    return {
      onCrash,
      worker: startWorker(
        { id: 'id', token: 't', store: { persistent: true } },
        {},
        { onCrash, onUpdate() {} },
      ),
    };
  });
  ended.worker.end();
  vi.runAllTimers();
  silent.worker.end();
  expect(silent.onCrash.mock.calls).toEqual([['It did not start.']]);
  expect(ended.onCrash).not.toHaveBeenCalled();
});
