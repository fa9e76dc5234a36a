<script lang="ts">
  import type { Prices } from '../../harness/trace/cost';
  import type { Span } from '../../harness/trace/spans';
  import { totalsOf } from '../../harness/trace/totals';
  import { formatCompact, formatCount, formatDuration } from '../kit/format';
  import { formatCost } from './words';

  let { runs, prices }: { runs: Span[]; prices: Prices } = $props();

  const totals = $derived(totalsOf(runs, prices));
  const about = $derived(totals.estimated ? '≈' : '');
  const share = $derived(totals.cached ? ` (${Math.round((100 * totals.cached) / totals.input)}%)` : '');
  const figures = $derived([
    ['Model calls', formatCount(totals.modelCalls)],
    ['Tool calls', formatCount(totals.toolCalls)],
    ['Time', formatDuration(runs.reduce((sum, run) => sum + run.end - run.start, 0))],
    ['Tokens in', about + formatCompact(totals.input)],
    ['Cached', formatCompact(totals.cached) + share],
    ['Tokens out', about + formatCompact(totals.output)],
    ['Cost', (totals.cost ? about : '') + formatCost(totals.cost)],
  ]);
</script>

<dl class="numeric">
  {#each figures as [name, value] (name)}
    <div>
      <dt class="muted small">{name}</dt>
      <dd>{value}</dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(4.25rem, 1fr));
    gap: 0.375rem 0.5rem;
    white-space: nowrap;
  }

  dd {
    font-weight: 600;
  }
</style>
