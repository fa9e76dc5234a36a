import { bootSandbox } from '../../sandbox/boot';
import { connect, type Calls } from '../../../common/rpc';
import { shareSandbox } from '../../sandbox/remote';
import type { Sandbox } from '../../sandbox/sandbox';
import { savedConnection } from '../../worker/page/start-worker';
import type { LessonCalls, PageCalls } from './outcome';
import type { Recording } from './recording';

/** The page's handle on the worker that runs lessons. */
export interface Runner extends Calls<LessonCalls> {
  close(): void;
}

export function startRunner(onProgress: (recording: Recording) => void = () => {}): Runner {
  const sandboxes: Promise<Sandbox>[] = [];
  const page: PageCalls = {
    async bootSandbox() {
      const booted = bootSandbox('embedded');
      sandboxes.push(booted);
      return shareSandbox(await booted);
    },
    connectionFor: savedConnection,
    progress: onProgress,
  };

  const worker = new Worker(new URL('./lessons.worker.ts', import.meta.url), {
    type: 'module',
    name: 'lessons',
  });
  const { peer, close } = connect<LessonCalls>(worker, page);
  worker.onerror = ({ message }) =>
    close(
      new Error(`The lessons' worker failed. Reload the page. (${message || 'Its script did not load.'})`),
    );

  return {
    attempt: peer.attempt,
    brief: peer.brief,
    stop: peer.stop,
    close() {
      worker.terminate();
      close(new Error('The workshop was closed.'));
      for (const booted of sandboxes) booted.then((sandbox) => sandbox.dispose()).catch(() => {});
    },
  };
}
