<script lang="ts">
  import { counted } from '../../../common/words';
  import Banner from '../kit/Banner.svelte';
  import Empty from '../kit/Empty.svelte';
  import { revealed } from '../kit/inert';
  import type { Step } from '../ribbon/steps';
  import PartList from './PartList.svelte';
  import { tokensIn } from './parts';
  import type { Inspected } from './request';

  let { inspected, step, largest }: { inspected: Inspected; step: Step; largest: number } = $props();

  const { change, parts } = $derived(inspected);
</script>

{#if change}
  {const reusable = $derived(tokensIn(parts.slice(0, change.samePrefix), step))}
  {#if change.compaction}
    <Banner tone="accent" title="The context was compacted.">
      What was dropped is still in the log, but the model no longer sees it.
    </Banner>
  {/if}
  <p class="muted small">
    The first {counted(reusable, 'token')} are as in step {change.since}, so a server can reuse its cache for
    them.
    {#if change.added.length + change.dropped.length === 0}The messages and tools are the same.{/if}
  </p>
  {#each change.options as option (option)}<p class="small">Now <code>{revealed(option)}</code></p>{/each}

  <PartList
    title="Added"
    parts={change.added}
    unfolds={({ role }) => (change.compaction ? role === 'summary' : change.added.length <= 6)}
    {step}
    {largest}
  />
  <PartList title="Dropped" parts={change.dropped} {step} {largest} />
{:else}
  <Empty title="All of it is new">There is no earlier request of this kind to compare with.</Empty>
{/if}
