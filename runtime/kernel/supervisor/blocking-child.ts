import { concat } from '../../../common/bytes.ts';
import { STREAMS, type Exit, type Job } from '../protocol.ts';
import type { Parent, Running } from './parent.ts';
import type { JobCalls } from './pool.ts';

/** The child of a `spawnSync`. Its parent is blocked and hears no messages, so it fetches the output piece by piece. */
export function blockingChild(
  start: (pid: number, job: Job, parent: Parent) => Running,
  input: Parent['input'],
): Pick<JobCalls, 'startChild' | 'childOutput'> {
  const waiting: (Uint8Array | Exit)[] = [];
  let onNext: (() => void) | undefined;
  const push = (next: Uint8Array | (Exit & { late?: boolean })): void => {
    waiting.push(next);
    onNext?.();
  };

  return {
    startChild(pid, job, timeout) {
      const output: Parent['output'] = (stream, bytes) =>
        push(concat([Uint8Array.of(STREAMS.indexOf(stream)), bytes]));
      const child = start(pid, job, { output, input });
      let late = false;
      const timer =
        timeout &&
        setTimeout(() => {
          late = true;
          child.send({ type: 'signal', signal: timeout.signal });
        }, timeout.milliseconds);
      void child.exited.then((exit) => {
        clearTimeout(timer);
        push({ ...exit, late });
      });
    },
    childOutput: () =>
      waiting.shift() ??
      new Promise<void>((resolve) => (onNext = resolve)).then(() => waiting.shift() as Exit),
  };
}
