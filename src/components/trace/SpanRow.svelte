<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import type { Prices } from '../../harness/trace/cost';
  import type { Span } from '../../harness/trace/spans';
  import { totalsOf } from '../../harness/trace/totals';
  import { formatCompact, formatDuration } from '../kit/format';
  import RoleMark from '../kit/RoleMark.svelte';
  import SpanFacts from './SpanFacts.svelte';
  import { labelOf, ROLE_OF, STATUS } from './words';

  interface Props {
    span: Span;
    /** The run whose length is the width of the waterfall. */
    frame: Span;
    prices: Prices;
    depth: number;
    unfolded: boolean;
    onselect?: (request: string) => void;
    /** The rows of the span's children. */
    children: Snippet;
  }

  let { span, frame, prices, depth, unfolded, onselect, children }: Props = $props();

  let chosen = $state<boolean>();
  let showsFacts = $state(false);

  const isUnfolded = $derived(chosen ?? unfolded);
  const label = $derived(labelOf(span));
  const totals = $derived(totalsOf([span], prices));
  const percent = (time: number): number =>
    Math.min(100, Math.max(0, ((time - frame.start) / (frame.end - frame.start || 1)) * 100));
</script>

<li style:--depth={depth}>
  <div class={['line', span.kind, span.status]}>
    {#if span.children.length > 0}
      <button
        class="fold"
        aria-label="Steps of {label.name} {label.subject}"
        aria-expanded={isUnfolded}
        onclick={() => (chosen = !isUnfolded)}
      >
        {#if isUnfolded}<ChevronDown />{:else}<ChevronRight />{/if}
      </button>
    {/if}
    <button class="summary" aria-expanded={showsFacts} onclick={() => (showsFacts = !showsFacts)}>
      <span class="label">
        <RoleMark role={ROLE_OF[span.kind]} />
        <span class="name truncate">{label.name}</span>
        {#if span.status !== 'ok'}<span class="status small">{STATUS[span.status]}</span>{/if}
        <span class="muted truncate grow">{label.subject}</span>
      </span>
      <span class="tokens muted small numeric">
        {#if totals.input > 0}{formatCompact(totals.input)} → {formatCompact(totals.output)}{/if}
      </span>
      <span class="track">
        <span
          class="bar"
          style:left="min({percent(span.start)}%, 100% - 2px)"
          style:width="{percent(span.end) - percent(span.start)}%"
          style:background="var(--role-{ROLE_OF[span.kind]})"
        ></span>
      </span>
      <span class="time muted small numeric">{formatDuration(span.end - span.start)}</span>
    </button>
  </div>
  {#if showsFacts}<SpanFacts {span} {totals} {onselect} />{/if}
  {#if isUnfolded && span.children.length > 0}
    <ol class="plain-list">{@render children()}</ol>
  {/if}
</li>

<style>
  .line {
    --indent: calc(0.375rem + var(--depth) * 0.75rem);
    position: relative;
    font-size: var(--text-sm);
  }

  .run {
    border-top: 1px solid var(--border);
    background: var(--sunken);
  }

  .fold {
    position: absolute;
    inset: 0 auto 0 var(--indent);
    display: grid;
    place-items: center;
    width: 1.5rem;
    color: var(--muted);
  }

  .summary {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 5.25rem 28cqw 4rem;
    align-items: center;
    gap: 0.5rem;
    width: calc(100% - var(--indent) - 1.5rem);
    min-height: 1.75rem;
    margin-left: auto;
    padding-right: 1rem;
    outline-offset: -2px;
  }

  .line:hover {
    background: var(--hover);
  }

  .label {
    display: flex;
    align-items: center;
    gap: 0.375rem;
    overflow: hidden;
  }

  .name {
    font-weight: 500;
  }

  .status {
    color: var(--warn);
    white-space: nowrap;
  }

  :is(.error, .denied) .status {
    color: var(--danger);
  }

  .open .status {
    color: var(--accent);
  }

  .tokens,
  .time {
    text-align: end;
    white-space: nowrap;
  }

  .track {
    position: relative;
    height: 0.5rem;
    background: linear-gradient(var(--border) 0 0) center / 100% 1px no-repeat;
  }

  .bar {
    position: absolute;
    inset-block: 0;
    min-width: 2px;
    border-radius: 2px;
  }

  @container (width < 32rem) {
    .summary {
      grid-template-columns: minmax(0, 1fr) 22cqw 3.5rem;
    }

    .tokens {
      display: none;
    }
  }
</style>
