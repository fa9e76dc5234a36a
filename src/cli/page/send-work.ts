import { isPythonLayerPath } from '../../../common/python-paths';
import { OWN_FILES } from '../../../runtime/programs/git/own-files';
import type { FileChange } from '../../sandbox/sandbox';
import { foldChanges, survivors } from '../../store/layer';
import { pack } from '../pack';
import type { ExecJob, Routes, RunJob } from '../protocol';
import { sameNode } from '../same-node';
import { ask, send } from './host';
import { receiveProject } from './receive';

/** What a job did to the folder. The page keeps no copy of what it was given. */
export interface Work {
  /** The files, folders and links that were written, some of them perhaps with what they held before. */
  written: FileChange[];
  /** Each path that was given and is gone. */
  deleted: string[];
  /** All of `.git` as it now is. */
  repositories(original: FileChange[]): Promise<FileChange[]>;
}

/** From what a sandbox reports, which names a removed folder but not all that it held. */
export function workOfChanges(given: Iterable<string>, changes: FileChange[]): Work {
  const survives = survivors();
  const written = changes.toReversed().filter(survives);
  const rewritten = new Set(written.map(({ path }) => path));
  // Only the path counts here. As a folder, it hides nothing.
  const deleted = [...given].filter(
    (path) => !rewritten.has(path) && !survives({ path, node: { kind: 'folder' } }),
  );
  return { written, deleted, repositories: async (original) => foldChanges([...original, ...changes]) };
}

/** `.git` is never written back. A run's copy of it has had secrets taken out, which is no change of the agent's. */
const NOT_WORTH_A_MENTION = { run: /(^|\/)\.git(\/|$)/, exec: /(^|\/)\.git\/(objects|tabwright)(\/|$)/ };

/** What tools cache in the sandbox names the sandbox's paths, so the folder keeps its own caches. */
const TOOL_CACHE = /^(?:.*\/)?node_modules\/\.(?:cache|tmp|vite|vite-temp|vitest|vitest-cache)(?=\/|$)/;

/** Sends the changes, and what git has made meanwhile. */
export async function sendWork(job: ExecJob | RunJob, routes: Routes, work: Work): Promise<void> {
  const deleted = new Set(work.deleted);
  const isInLivingCache = (path: string): boolean => {
    const cache = TOOL_CACHE.exec(path)?.[0];
    return cache !== undefined && !deleted.has(cache);
  };
  const changes = [...work.written, ...work.deleted.map((path) => ({ path, node: null }))].filter(
    ({ path }) =>
      !NOT_WORTH_A_MENTION[job.kind].test(path) && !isInLivingCache(path) && !isPythonLayerPath(path),
  );
  if (work.written.some(({ path }) => path.endsWith(`.git/${OWN_FILES.commits}`))) {
    const [{ bundlesOf }, { strandedPaths }, original] = await Promise.all([
      import('../../projects/git/new-commits'),
      import('../../projects/git/stranded-work'),
      receiveProject(routes),
    ]);
    await original.close();
    const git = await work.repositories(original.files);
    const was = new Map(original.files.map(({ path, node }) => [path, node ?? undefined]));
    const replacements = changes
      .map(({ path, node }) => ({ path, before: was.get(path), after: node ?? undefined }))
      .filter(({ before, after }) => !sameNode(before, after));
    await ask('gitWork', { stranded: strandedPaths(git, replacements), bundles: await bundlesOf(git) });
  }
  if (job.write) await send(routes.files, new Blob(pack(changes) as BlobPart[]));
}
