<script lang="ts">
  import type { Span } from '../../harness/trace/spans';
  import type { Totals } from '../../harness/trace/totals';
  import Button from '../kit/Button.svelte';
  import { formatCount, formatDuration } from '../kit/format';
  import { plainOutput } from '../kit/inert';
  import { sessionHref } from '../shell/route';
  import { formatCost } from './words';

  let { span, totals, onselect }: { span: Span; totals: Totals; onselect?: (request: string) => void } =
    $props();

  const MAX_LENGTH = 600;

  type Facts = Record<string, string | false | undefined>;

  function ownFacts(): Facts {
    switch (span.kind) {
      case 'run':
      case 'subagent':
        return { Task: span.task, Ended: span.stop && (span.stop.message ?? span.stop.reason) };
      case 'chat': {
        const { firstTokenMs } = span.reply ?? {};
        return {
          'First token': firstTokenMs !== undefined && formatDuration(firstTokenMs),
          Reply: span.reply?.text,
        };
      }
      case 'tool':
        return { Arguments: span.call.arguments, Result: span.result?.text };
      case 'approval': {
        const { reason, answer, words } = span.approval;
        return {
          Reason: reason,
          Answer: { once: 'allowed once', session: 'allowed for the session', deny: 'denied' }[answer],
          Said: words,
        };
      }
    }
  }

  const tokens = $derived(
    `${formatCount(totals.input)} in (${formatCount(totals.cached)} cached), ${formatCount(totals.output)} out${totals.estimated ? ', estimated' : ''}`,
  );
  const facts = $derived<Facts>({
    Started: new Date(span.start).toLocaleTimeString(),
    ...(totals.input > 0 && { Tokens: tokens, Cost: formatCost(totals.cost) }),
    ...ownFacts(),
  });
  const request = $derived(
    span.kind === 'chat' ? span.request.id : span.kind === 'tool' ? span.request : undefined,
  );
</script>

<div class="facts small">
  <dl>
    {#each Object.entries(facts) as [name, value] (name)}
      {#if value}
        <dt class="muted">{name}</dt>
        <dd>{plainOutput(value.slice(0, MAX_LENGTH))}{value.length > MAX_LENGTH ? '…' : ''}</dd>
      {/if}
    {/each}
  </dl>
  {#if span.kind === 'subagent'}
    <Button size="sm" href={sessionHref(span.session)}>Open its log</Button>
  {:else if request && onselect}
    <Button size="sm" onclick={() => onselect(request)}>Go to this step</Button>
  {/if}
</div>

<style>
  .facts {
    display: grid;
    justify-items: start;
    gap: 0.5rem;
    margin: 0.25rem 1rem 0.5rem calc(2.125rem + var(--depth) * 0.75rem);
    padding-left: 0.625rem;
    border-left: 2px solid var(--border);
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.125rem 0.75rem;
  }

  dd {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
