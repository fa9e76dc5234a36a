<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Columns2 from '@lucide/svelte/icons/columns-2';
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import { counted } from '../../../common/words';
  import { revealed } from '../kit/inert';
  import Menu from '../kit/Menu.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { useView } from '../session/view.svelte';
  import { branchesOf, describeBranch, tallyOf } from './branches';

  const view = useView();

  const forked = $derived(view.state.complete && view.entries.length > view.branch.length);
  const branches = $derived(forked ? branchesOf(view.entries) : []);
  const items = $derived(
    branches.map((branch, index) => {
      const { steps, outcome } = tallyOf(branch.history);
      return {
        label: `Branch ${index + 1}: ${revealed(describeBranch(branch, branches))}`,
        hint: `${counted(steps, 'step')}, ${outcome}${branch.current ? '. You are here.' : ''}`,
        icon: branch.current ? Check : GitBranch,
        disabled: !view.writer,
        onselect: () => branch.current || attempt(() => view.rewind(branch.tip)),
      };
    }),
  );
  const compare = {
    label: 'Compare two branches',
    icon: Columns2,
    onselect: () => (view.dialog = 'compare'),
  };
</script>

{#if branches.length > 1}
  <Menu label="Branches" icon={GitBranch} items={[...items, compare]}>
    <span class="word">Branch</span>
    {branches.findIndex(({ current }) => current) + 1}
    <span class="word">of {branches.length}</span>
  </Menu>
{/if}

<style>
  @container session (width < 50rem) {
    .word {
      position: absolute;
      opacity: 0;
    }
  }
</style>
