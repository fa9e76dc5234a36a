import { pack, unpack } from '../pack';
import type { ExecJob, Host, Routes, RunJob } from '../protocol';
import { sameNode } from '../same-node';
import { OWN_FILES } from '../../../runtime/programs/git/own-files';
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

export async function send(route: string, body: Blob, method = 'POST'): Promise<void> {
  await fetch(route, { method, body });
}

/** `.git` is never written back. A run's copy of it has had secrets taken out, which is no change of the agent's. */
const NOT_WORTH_A_MENTION = { run: /(^|\/)\.git(\/|$)/, exec: /(^|\/)\.git\/(objects|tabwright)(\/|$)/ };

/** Sends what turns `before` into `after`, with each deleted path listed, and what git has made meanwhile. */
export async function sendWork(
  job: ExecJob | RunJob,
  routes: Routes,
  before: FileChange[],
  after: FileChange[],
): Promise<void> {
  const was = new Map(before.map(({ path, node }) => [path, node ?? undefined]));
  const gone = new Set(was.keys());
  for (const { path } of after) gone.delete(path);
  const changes = [
    ...after.filter(({ path, node }) => !sameNode(was.get(path), node)),
    ...[...gone].map((path) => ({ path, node: null })),
  ].filter(({ path }) => !NOT_WORTH_A_MENTION[job.kind].test(path));

  if (after.some(({ path }) => path.endsWith(`.git/${OWN_FILES.commits}`))) {
    const [{ bundlesOf }, { strandedPaths }] = await Promise.all([
      import('../../projects/git/new-commits'),
      import('../../projects/git/stranded-work'),
    ]);
    const replacements = changes.map(({ path, node }) => ({
      path,
      before: was.get(path),
      after: node ?? undefined,
    }));
    await ask('gitWork', { stranded: strandedPaths(after, replacements), bundles: await bundlesOf(after) });
  }
  if (job.write) await send(routes.files, new Blob(pack(changes) as BlobPart[]));
}
