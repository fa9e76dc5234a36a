import { messageOf } from '../../../common/errors';
import { counted } from '../../../common/words';
import type { FileChange } from '../../sandbox/sandbox';
import { openStore } from '../../store/open';
import { revealed } from '../kit/inert';
import { toast } from '../kit/toast.svelte';

/** For `beforeTurn`: what the user changed in the session's folder on disk. A failure is shown, and stops nothing. */
export async function outsideEdits(id: string): Promise<FileChange[]> {
  try {
    const store = await openStore();
    if (!(await store.readFolderLink(id))) return [];
    const [{ withFolder }, { readOutsideEdits }] = await Promise.all([
      import('../../projects/local-folder'),
      import('../../projects/folder-sync'),
    ]);
    const edits = await withFolder(store, { id, access: 'read' }, async (pair) => {
      const found = await readOutsideEdits(pair);
      if (found.withhold.length > 0) await store.withhold(id, found.withhold);
      return found;
    });
    if (!edits?.changes.length) return [];
    toast(`Read in ${counted(edits.changes.length, 'change')} from your folder.`);
    if (edits.replaced.length > 0) {
      const paths = revealed(edits.replaced.slice(0, 3).join(', '));
      toast(
        `Both you and the agent changed ${paths}. Yours was taken; the agent's is in the earlier steps.`,
        { tone: 'warn' },
      );
    }
    return edits.changes;
  } catch (error) {
    toast(`${messageOf(error)} Edits made there were not read in.`, { tone: 'danger' });
    return [];
  }
}
