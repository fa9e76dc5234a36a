import { counted, listOf } from '../../../common/words';
import type { History } from '../../harness/log/entry';
import { filesOf, loadFiles } from '../../harness/log/files';
import { sessionPatch } from '../../projects/patch';
import { zipOf } from '../../projects/zip/write-zip';
import { openStore } from '../../store/open';
import type { Session } from '../../worker/session';
import { revealed } from '../kit/inert';
import { toast } from '../kit/toast.svelte';
import { fileStem, saveFile } from '../projects/save';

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
  const { patch, omitted } = await sessionPatch(history, readBlob);
  if (patch)
    saveFile(
      `${fileStem(record.title || record.project)}.patch`,
      new Blob([patch], { type: 'text/x-patch' }),
    );
  if (omitted.length > 0) {
    toast(
      `${patch ? 'The patch leaves out' : 'There is no patch, as all that changed is'} ${revealed(listOf(omitted))}: your folder has ignored or withheld files in the way. The zip has every file.`,
      { tone: 'warn' },
    );
  } else if (!patch) toast('No file has changed, so there is no patch.');
}

export async function downloadBundles({ state: { record } }: Session): Promise<void> {
  const { bundlesOf } = await import('../../projects/git/new-commits');
  const bundles = await bundlesOf(await (await openStore()).readLayer(record.id));
  if (bundles.length === 0)
    return toast('No commit or stash was made in this session, so there is no bundle.');
  for (const { root, refs, bytes } of bundles) {
    const name = `${fileStem(`${record.project} ${root}`)}.bundle`;
    saveFile(name, new Blob([bytes as BlobPart]));
    toast(`In your repository, run: git fetch ${name} ${revealed(refs[0] ?? '')}`);
  }
}
