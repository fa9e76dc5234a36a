import { inBatches } from '../../common/batches';
import { isPythonLayerPath } from '../../common/python-paths';
import type { History } from '../harness/log/entry';
import { filesOf, loadFiles } from '../harness/log/files';
import type { LayerChange } from '../harness/log/layer';
import type { FileChange } from '../sandbox/sandbox';
import { onBranchOf, survivors } from './layer';
import type { Store } from './store';

/** All that a sandbox holds at the end of this history, a batch at a time. `onMissing` hears of lost contents. */
export async function* storedFiles(
  store: Store,
  id: string,
  history: History,
  onMissing: (paths: string[]) => void = () => {},
): AsyncGenerator<FileChange[]> {
  const table = filesOf(history);
  for (const batch of inBatches(table, ([, record]) => (record.kind === 'file' ? record.size : 0))) {
    const { changes, missing } = await loadFiles(new Map(batch), (hashes) => store.readBlobs(hashes));
    onMissing(missing);
    yield changes;
  }
  // An imported session's layer is the same on every branch, so it may hold packages of a folder that is not there.
  const hasHome = ({ path }: FileChange): boolean => {
    const home = path.replace(/(^|\/)(node_modules|\.git)(\/.*|$)/s, '');
    return home === '' || isPythonLayerPath(path) || table.get(home)?.kind === 'folder';
  };
  for await (const batch of storedLayer(store, id)) yield batch.filter(hasHome);
}

/** What `readLayer` gives, a row at a time and in no order. */
export async function* storedLayer(store: Store, id: string): AsyncGenerator<LayerChange[]> {
  const survives = survivors();
  let onBranch: ((change: LayerChange) => boolean) | undefined;
  for (let row = (await store.countLayerRows(id)) - 1; row >= 0; row--) {
    const changes = await store.readLayerRow(id, row);
    if (changes.some(({ checkpoint }) => checkpoint)) onBranch ??= onBranchOf(await store.readEntries(id));
    yield changes.reverse().filter((change) => (onBranch?.(change) ?? true) && survives(change));
  }
}
