import type { Entry, History } from '../../harness/log/entry';
import { filesOf, type FileTable } from '../../harness/log/files';
import { lastOf } from '../../harness/log/tree';
import { changedFiles, importedFiles } from '../../projects/changes';

/** Gives the same result until a checkpoint changes it, so that a run does not redraw a pane at each entry. */
function byCheckpoint<Result>(compute: (history: History) => Result): (history: History) => Result {
  let latest: { root?: Entry; checkpoint?: Entry; result: Result } | undefined;
  return (history) => {
    const [root, checkpoint] = [history[0], lastOf(history, 'checkpoint')];
    if (!latest || latest.root !== root || latest.checkpoint !== checkpoint) {
      // While only the newest entries of a long session have been read, its files are not known.
      latest = { root, checkpoint, result: compute(root?.parent && root.type !== 'damaged' ? [] : history) };
    }
    return latest.result;
  };
}

export const filesAt: (history: History) => FileTable = byCheckpoint(filesOf);

/** Since the project was opened. */
export const changesAt = byCheckpoint((history) => changedFiles(importedFiles(history), filesOf(history)));
