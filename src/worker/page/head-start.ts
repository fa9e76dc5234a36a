import { startEmbeddedEarly } from '../../sandbox/boot';
import workerUrl from '../harness.worker.ts?worker&url';

let spare: Worker | undefined;

/**
 * For a page that is about to open a session on the embedded runtime. Its worker and sandbox load beside the
 * page's own code, where each would otherwise wait for the one before.
 */
export function headStart(): void {
  startEmbeddedEarly();
  if (spare) return;
  spare = takeWorker();
  spare.onerror = () => (spare = undefined);
}

/** A harness worker that has not been told of any session. */
export function takeWorker(): Worker {
  const worker = spare ?? new Worker(workerUrl, { type: 'module', name: 'harness' });
  spare = undefined;
  return worker;
}
