<script lang="ts">
  import type { History } from '../../harness/log/entry';
  import { settingsOf } from '../../harness/log/tree';
  import Row from '../conversation/Row.svelte';
  import { RowReader } from '../conversation/transcript';
  import { modelName } from '../conversation/words';
  import { formatCount, formatDuration } from '../kit/format';
  import VirtualList from '../kit/VirtualList.svelte';
  import { follow } from '../session/follow';
  import { tallyOf } from './branches';

  /** One branch of a comparison, from where the two part. */
  let { label, history, shared }: { label: string; history: History; shared: number } = $props();

  const own = $derived(history.slice(shared));
  const rows = $derived.by(() => {
    const ids = new Set(own.map(({ id }) => id));
    return follow(RowReader)(history).filter(({ key }) => ids.has(key));
  });
  const facts = $derived.by(() => {
    const { steps, tokens, ms, outcome } = tallyOf(own);
    const model = modelName(settingsOf(history).model);
    return {
      Outcome: outcome,
      Steps: steps,
      Tokens: formatCount(tokens),
      Time: formatDuration(ms),
      Model: model,
    };
  });
  let anchor = $derived(rows[0] && { key: rows[0].key, offset: 0 });
</script>

<dl class="numeric">
  {#each Object.entries(facts) as [name, value] (name)}
    <div>
      <dt class="muted small">{name}</dt>
      <dd class="truncate">{value}</dd>
    </div>
  {/each}
</dl>
<div class="rows">
  <VirtualList {label} items={rows} bind:anchor>
    {#snippet children(row)}<Row {row} quoted />{/snippet}
    {#snippet footer()}<p class="muted small">
        {rows.length === 0 ? 'Nothing has happened here yet.' : ''}
      </p>{/snippet}
  </VirtualList>
</div>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25rem 1.5rem;
  }
  dl div {
    min-width: 0;
  }
  dd {
    font-weight: 600;
  }
  .rows {
    display: flex;
    flex-direction: column;
    height: 48dvh;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  p {
    padding: 0.5rem 1rem;
  }
</style>
