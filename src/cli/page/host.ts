import { pack, unpack } from '../pack';
import type { Host, Routes } from '../protocol';
import { sameNode } from '../same-node';
import type { FileChange } from '../../sandbox/sandbox';

declare global {
  /** Put here by the command line before the page loads. */
  var callHost: ((name: string, args: unknown[]) => Promise<unknown>) | undefined;
}

export function ask<Name extends keyof Host>(
  name: Name,
  ...args: Parameters<Host[Name]>
): Promise<Awaited<ReturnType<Host[Name]>>> {
  return globalThis.callHost?.(name, args) as Promise<Awaited<ReturnType<Host[Name]>>>;
}

export async function receiveFiles(routes: Routes): Promise<FileChange[]> {
  const response = await fetch(routes.files, { cache: 'no-store' });
  return unpack(new Uint8Array(await response.arrayBuffer()));
}

export async function send(route: string, body: Blob): Promise<void> {
  await fetch(route, { method: 'POST', body });
}

/** Sends what turns `before` into `after`, with each deleted path listed. */
export function sendChanges(routes: Routes, before: FileChange[], after: FileChange[]): Promise<void> {
  const gone = new Map(before.map(({ path, node }) => [path, node]));
  const changed = after.filter(({ path, node }) => {
    const was = gone.get(path);
    gone.delete(path);
    return !sameNode(was, node);
  });
  const changes = [...changed, ...[...gone.keys()].map((path) => ({ path, node: null }))];
  return send(routes.files, new Blob(pack(changes) as BlobPart[]));
}
