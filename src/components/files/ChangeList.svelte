<script lang="ts">
  import type { Snippet } from 'svelte';
  import { counted } from '../../../common/words';
  import type { ReadBlob } from '../../harness/log/blob';
  import type { Change } from '../../projects/changes';
  import Button from '../kit/Button.svelte';
  import FileDiff from './FileDiff.svelte';

  let {
    changes,
    readBlob,
    actions: actionsFor,
  }: { changes: Change[]; readBlob: ReadBlob; actions?: Snippet<[Change]> } = $props();

  const UNFOLDED = 12;
  const GENERATED = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|yarn\.lock)$|\.(min\.js|map)$/;
  let shown = $state(100);
</script>

<div class="stack">
  {#each changes.slice(0, shown) as change, index (change.path)}
    <FileDiff {...change} {readBlob} open={index < UNFOLDED && !GENERATED.test(change.path)}>
      {#snippet actions()}{@render actionsFor?.(change)}{/snippet}
    </FileDiff>
  {/each}
  {#if changes.length > shown}
    <Button onclick={() => (shown *= 4)}>Show more ({counted(changes.length - shown, 'file')} left)</Button>
  {/if}
</div>

<style>
  .stack {
    gap: 0.5rem;
  }
</style>
