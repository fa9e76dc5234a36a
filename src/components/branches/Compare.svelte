<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import { counted } from '../../../common/words';
  import { filesOf } from '../../harness/log/files';
  import { changedFiles } from '../../projects/changes';
  import ChangeList from '../files/ChangeList.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Empty from '../kit/Empty.svelte';
  import { useView } from '../session/view.svelte';
  import { branchesOf, describeBranch, sharedLength, tallyOf } from './branches';
  import Side from './Side.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const view = useView();
  const SIDES = ['Left branch', 'Right branch'];

  // As they stood on opening: a run that goes on must not move what is being read.
  const branches = branchesOf(view.entries);
  const here = branches.findIndex(({ current }) => current);
  const chosen = $state(here > 0 ? [here - 1, here] : [0, 1]);

  const [left = [], right = []] = $derived(chosen.map((index) => branches[index]?.history));
  const shared = $derived(sharedLength(left, right));
  const changes = $derived(changedFiles(filesOf(left), filesOf(right)));
</script>

<Dialog title="Compare two branches" size={branches.length > 1 ? 'full' : 'md'} {onclose}>
  {#if branches.length > 1}
    <div class="stack">
      <p class="muted">
        They share {counted(tallyOf(left.slice(0, shared)).steps, 'step')}. This is what came after.
      </p>
      <div class="sides">
        {#each SIDES as label, side (label)}
          <div class="stack">
            <select aria-label={label} bind:value={chosen[side]}>
              {#each branches as branch, index (branch.tip)}
                <option value={index}>Branch {index + 1}: {describeBranch(branch, branches)}</option>
              {/each}
            </select>
            <Side label="{label}’s conversation" history={side === 0 ? left : right} {shared} />
          </div>
        {/each}
      </div>
      <h3>
        {changes.length > 0
          ? `From the first to the second, ${counted(changes.length, 'file differs', 'files differ')}`
          : 'The files are the same'}
      </h3>
      <ChangeList {changes} readBlob={view.session.readBlob} />
    </div>
  {:else}
    <Empty icon={GitBranch} title="There is only one branch">
      Rewind to a step, or edit one of your messages, and the session forks. Both branches stay.
    </Empty>
  {/if}
</Dialog>

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr));
    gap: 1rem;
  }
</style>
