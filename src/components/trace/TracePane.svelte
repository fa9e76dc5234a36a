<script lang="ts">
  import ChartGantt from '@lucide/svelte/icons/chart-gantt';
  import { untrack } from 'svelte';
  import type { History } from '../../harness/log/entry';
  import { spansOf, type Span, type TracedSession } from '../../harness/trace/spans';
  import { loadPrices } from '../../store/settings/prices';
  import type { SessionState } from '../../worker/session';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import ExportDialog from './ExportDialog.svelte';
  import PricesDialog from './PricesDialog.svelte';
  import Shape from './Shape.svelte';
  import SpanRow from './SpanRow.svelte';
  import { watchSubagents } from './subagents';
  import TraceTotals from './TraceTotals.svelte';

  interface Props {
    state: SessionState;
    /** The present branch, up to the chosen step. */
    history: History;
    onselect?: (request: string) => void;
  }

  let { state: current, history, onselect }: Props = $props();

  const TICK_MS = 250;

  let prices = $state.raw(loadPrices());
  let subagents = $state.raw<TracedSession['subagents']>([]);
  let now = $state<number>();
  let dialog = $state<'prices' | 'export'>();

  const id = $derived(current.record.id);
  const complete = $derived(current.complete);
  const isLive = $derived(current.running && history.at(-1) === current.history.at(-1));
  const runs = $derived(spansOf({ id, history, subagents }, now));

  $effect(() => {
    if (complete)
      return watchSubagents(
        id,
        untrack(() => current.entries),
        (found) => (subagents = found),
      );
  });

  $effect(() => {
    now = isLive ? Date.now() : undefined;
    if (!isLive) return;
    const timer = setInterval(() => (now = Date.now()), TICK_MS);
    return () => clearInterval(timer);
  });
</script>

{#snippet row(span: Span, frame: Span, depth: number)}
  <!-- Anything deeper than a run's own steps is in a subagent's log, which the step ribbon does not show. -->
  <SpanRow
    {span}
    {frame}
    {prices}
    {depth}
    unfolded={depth > 0 || span === runs.at(-1)}
    onselect={depth === 1 ? onselect : undefined}
  >
    {#each span.children as child (child.id)}{@render row(child, frame, depth + 1)}{/each}
  </SpanRow>
{/snippet}

<div class="pane">
  {#if runs.length === 0}
    <Empty icon={ChartGantt} title="Nothing to trace yet">
      Each model call, tool, approval and subagent will show here, with its time, tokens and cost.
      {#snippet actions()}<Button size="sm" onclick={() => (dialog = 'prices')}>Prices</Button>{/snippet}
    </Empty>
  {:else}
    <header class="stack">
      <div class="row">
        <h3 class="grow">Trace</h3>
        <Button size="sm" onclick={() => (dialog = 'prices')}>Prices</Button>
        <Button size="sm" disabled={!complete} onclick={() => (dialog = 'export')}>Export trace</Button>
      </div>
      <TraceTotals {runs} {prices} />
      <Shape {history} />
    </header>
    <ol class="plain-list" aria-label="Runs">
      {#each runs as run (run.id)}{@render row(run, run, 0)}{/each}
    </ol>
  {/if}
</div>

{#if dialog === 'prices'}
  <PricesDialog
    {runs}
    {prices}
    onchange={(changed) => (prices = changed)}
    onclose={() => (dialog = undefined)}
  />
{:else if dialog === 'export'}
  <ExportDialog {runs} {prices} name="trace-{id}.json" onclose={() => (dialog = undefined)} />
{/if}

<style>
  .pane {
    flex: 1;
    min-height: 0;
    overflow: auto;
    container-type: inline-size;
  }

  header {
    padding: 0.75rem 1rem;
  }
</style>
