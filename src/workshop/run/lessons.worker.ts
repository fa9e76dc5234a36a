import { connect, type Port } from '../../../common/rpc';
import { connectSandbox } from '../../sandbox/remote';
import type { Sandbox } from '../../sandbox/sandbox';
import { modelSource } from '../../worker/models';
import { hostLessons, type SandboxRole } from './host-lessons';
import type { PageCalls } from './outcome';
import type { Recording } from './recording';

/** A scripted run is over before this; a real model's is shown as it goes. */
const PROGRESS_MS = 250;

const sandboxes = new Map<SandboxRole, Promise<Sandbox>>();
let timer: ReturnType<typeof setTimeout> | undefined;

function sandbox(role: SandboxRole): Promise<Sandbox> {
  const booted = sandboxes.get(role) ?? page.bootSandbox().then(connectSandbox);
  sandboxes.set(role, booted);
  booted.catch(() => sandboxes.delete(role));
  return booted;
}

function onProgress(recording: Recording): void {
  timer ??= setTimeout(() => {
    timer = undefined;
    void page.progress(recording);
  }, PROGRESS_MS);
}

const modelFor = modelSource({ connectionFor: (choice) => page.connectionFor(choice) });
const { peer: page } = connect<PageCalls>(self as Port, hostLessons({ sandbox, modelFor, onProgress }));
