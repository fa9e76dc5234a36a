<script lang="ts">
  import type { EntryOf } from '../../harness/log/entry';
  import { isEstimate } from '../../harness/tokens';
  import { writtenTokens } from '../../model/model';
  import { prettyArguments } from '../conversation/words';
  import { formatCount, formatDuration } from '../kit/format';
  import { revealed } from '../kit/inert';
  import Output from '../kit/Output.svelte';

  let { request, reply }: { request: EntryOf<'request'>; reply: EntryOf<'assistant'> } = $props();

  const ENDINGS = {
    stop: 'the model',
    length: 'the output limit',
    runaway: 'the harness',
    malformed: 'a malformed call',
  };

  const { usage, firstTokenMs, durationMs } = $derived(reply);
  const tokens = (count: number): string => (isEstimate(request, reply) ? '≈' : '') + formatCount(count);
  const facts = $derived({
    'Tokens in': tokens(usage.input),
    Cached: usage.cached !== undefined && tokens(usage.cached),
    'Written to cache': usage.cacheWrite && tokens(usage.cacheWrite),
    'Tokens out': tokens(writtenTokens(usage)),
    'First token': firstTokenMs !== undefined && formatDuration(firstTokenMs),
    'In all': formatDuration(durationMs),
    'Ended by': ENDINGS[reply.finish],
  });
  const blocks = $derived([
    { title: 'Reasoning', text: reply.reasoning },
    { title: 'Text', text: reply.text },
    { title: 'The server said', text: reply.problem },
    ...reply.calls.map((call) => ({ title: `Call: ${call.name}`, text: prettyArguments(call) || ' ' })),
  ]);
</script>

<dl class="numeric">
  {#each Object.entries(facts) as [name, value] (name)}
    {#if value}<div>
        <dt class="muted small">{name}</dt>
        <dd>{value}</dd>
      </div>{/if}
  {/each}
</dl>
{#each blocks as { title, text }, index (index)}
  {#if text}
    <div>
      <h3 class="muted small truncate">{revealed(title)}</h3>
      <div class="text"><Output text={revealed(text)} /></div>
    </div>
  {/if}
{/each}

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem 1.75rem;
  }
  dd {
    font-weight: 600;
  }
  .text {
    margin-top: 0.3125rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
