import { branchesOf } from '../branches/branches';
import { toast } from '../kit/toast.svelte';
import type { View } from './view.svelte';

/** Shows a message that a search has found, on whichever branch has it. */
export async function goToEntry(view: View, id: string): Promise<void> {
  const entry = view.entries.find((each) => each.id === id);
  if (!entry) return;
  if (!view.branch.includes(entry)) {
    const branches = branchesOf(view.entries);
    const [left, found] = [
      branches.find(({ current }) => current),
      branches.findLast(({ history }) => history.includes(entry)),
    ];
    if (!left || !found) return;
    await view.rewind(found.tip);
    const action = { label: 'Switch back', run: () => view.rewind(left.tip) };
    toast('Switched to the branch that has those words.', { action });
  }
  // A step's row is known by its request.
  view.wantedRow = entry.type === 'assistant' ? entry.request : entry.id;
}
