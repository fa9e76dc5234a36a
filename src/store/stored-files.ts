import type { History } from '../harness/log/entry';
import { filesOf, loadFiles } from '../harness/log/files';
import type { FileChange } from '../sandbox/sandbox';
import type { Store } from './store';

/** All that a sandbox holds at the end of this history. `missing` names files whose contents are gone. */
export async function storedFiles(
  store: Store,
  id: string,
  history: History,
): Promise<{ files: FileChange[]; missing: string[] }> {
  const table = filesOf(history);
  const { changes, missing } = await loadFiles(table, (hashes) => store.readBlobs(hashes));
  // An imported session's layer is the same on every branch, so it may hold packages of a folder that is not there.
  const layer = (await store.readLayer(id)).filter(({ path }) => {
    const home = path.replace(/(^|\/)(node_modules|\.git)(\/.*|$)/s, '');
    return home === '' || table.get(home)?.kind === 'folder';
  });
  return { files: [...changes, ...layer], missing };
}
