import { decode, splitAfterNewlines } from '../../shell/text.ts';
import type { Blob, Snapshot } from './index-file.ts';
import { SUBMODULE } from './objects.ts';
import type { Repository } from './repository.ts';
import { differing } from './worktree.ts';

export interface Difference {
  status: 'A' | 'D' | 'M' | 'R';
  path: string;
  oldPath: string;
  before?: Blob;
  after?: Blob;
  /** Of a rename, in percent. */
  similarity?: number;
}

const MAX_RENAME_PAIRS = 2500;

/** The share of the larger text that lies in lines which both have. */
function similarityOf(a: string[], b: string[]): number {
  const spare = new Map<string, number>();
  for (const line of a) spare.set(line, (spare.get(line) ?? 0) + 1);
  const shared = b.filter((line) => (spare.set(line, (spare.get(line) ?? 0) - 1).get(line) ?? -1) >= 0);
  return Math.floor((100 * shared.join('').length) / Math.max(a.join('').length, b.join('').length, 1));
}

export async function compare(
  repo: Repository,
  from: Snapshot,
  to: Snapshot,
  findsRenames = true,
): Promise<Difference[]> {
  const all = differing(from, to).map((path): Difference => {
    const [before, after] = [from.get(path), to.get(path)];
    return { status: !before ? 'A' : !after ? 'D' : 'M', path, oldPath: path, before, after };
  });
  const withStatus = (status: string): Difference[] =>
    all.filter((one) => one.status === status && (one.before ?? one.after)?.mode !== SUBMODULE);
  const [added, deleted] = [withStatus('A'), findsRenames ? withStatus('D') : []];
  const linesOf = async (blob: Blob | undefined): Promise<string[]> =>
    splitAfterNewlines(decode(await repo.contents(blob?.oid)));
  const hidden = new Set<Difference>();
  for (const one of [...added, ...deleted])
    if (await repo.hidden.reason([one.path], one.before, one.after)) hidden.add(one);
  const pairs: { gone: Difference; come: Difference; similarity: number }[] = [];
  for (const gone of deleted) {
    for (const come of added) {
      const affordable = added.length * deleted.length <= MAX_RENAME_PAIRS;
      const similarity =
        gone.before?.oid === come.after?.oid
          ? 100
          : affordable && !hidden.has(gone) && !hidden.has(come)
            ? Math.min(99, similarityOf(await linesOf(gone.before), await linesOf(come.after)))
            : 0;
      if (similarity >= 50) pairs.push({ gone, come, similarity });
    }
  }
  const renamed = new Set<Difference>();
  for (const { gone, come, similarity } of pairs.sort((a, b) => b.similarity - a.similarity)) {
    if (renamed.has(gone) || come.status === 'R') continue;
    Object.assign(come, { status: 'R', oldPath: gone.path, before: gone.before, similarity });
    renamed.add(gone);
  }
  return all.filter((one) => !renamed.has(one));
}
