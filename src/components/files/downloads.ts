import { counted } from '../../../common/words';
import type { History } from '../../harness/log/entry';
import { filesOf, loadFiles } from '../../harness/log/files';
import { patchOf } from '../../projects/patch';
import { zipOf } from '../../projects/zip/write-zip';
import { openStore } from '../../store/open';
import type { Session } from '../../worker/session';
import { toast } from '../kit/toast.svelte';
import { fileStem, saveFile } from '../projects/save';
import { changesAt } from './workspace';

export async function downloadZip({ state: { record } }: Session, history: History): Promise<void> {
  const { changes, missing } = await loadFiles(filesOf(history), (await openStore()).readBlobs);
  saveFile(`${fileStem(record.project)}.zip`, await zipOf(changes));
  if (missing.length > 0) {
    toast(
      `The zip lacks ${counted(missing.length, 'file')} that this browser has lost, such as ${missing[0]}.`,
      { tone: 'danger' },
    );
  } else if (record.withheld.length > 0) {
    toast(`The zip leaves out ${counted(record.withheld.length, 'withheld file')}.`);
  }
}

export async function downloadPatch(
  { state: { record }, readBlob }: Session,
  history: History,
): Promise<void> {
  const changes = changesAt(history);
  if (changes.length === 0) return toast('No file has changed, so there is no patch.');
  const patch = await patchOf(changes, readBlob);
  saveFile(`${fileStem(record.title || record.project)}.patch`, new Blob([patch], { type: 'text/x-patch' }));
}
