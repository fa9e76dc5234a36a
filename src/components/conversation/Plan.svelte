<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDot from '@lucide/svelte/icons/circle-dot';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import type { EntryOf } from '../../harness/log/entry';
  import Badge from '../kit/Badge.svelte';
  import { revealed } from '../kit/inert';

  let { entry, idle }: { entry: EntryOf<'plan'>; idle: boolean } = $props();

  const ICONS = { pending: Circle, running: CircleDot, done: CircleCheck, failed: CircleX };
  const TONES = {
    proposed: 'neutral',
    running: 'accent',
    done: 'ok',
    failed: 'danger',
    rejected: 'warn',
  } as const;
</script>

<div class="plan" role="group" aria-label="Plan">
  <p class="row">
    <strong class="grow">Plan</strong><Badge tone={TONES[entry.state]}>
      {idle && entry.state === 'running' ? 'unfinished' : entry.state}
    </Badge>
  </p>
  <ol class="plain-list">
    {#each entry.steps as { title, status, attempts }, index (index)}
      {const Icon = $derived(ICONS[status])}
      <li>
        <span class="mark {status}" role="img" aria-label={status}><Icon /></span>
        <span class="grow">{revealed(title)}</span>
        {#if attempts > 1}<Badge tone="warn">try {attempts}</Badge>{/if}
      </li>
    {/each}
  </ol>
</div>

<style>
  .plan {
    padding: 0.5rem 0.625rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font-size: var(--text-sm);
  }
  li {
    display: flex;
    align-items: start;
    gap: 0.5rem;
    margin-top: 0.25rem;
    overflow-wrap: anywhere;
  }
  .mark {
    display: flex;
    align-items: center;
    height: 1lh;
    color: var(--muted);
  }
  .running {
    color: var(--accent);
  }
  .done {
    color: var(--ok);
  }
  .failed {
    color: var(--danger);
  }
</style>
