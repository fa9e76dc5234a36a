<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import Check from '@lucide/svelte/icons/check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import Hand from '@lucide/svelte/icons/hand';
  import Square from '@lucide/svelte/icons/square';
  import X from '@lucide/svelte/icons/x';
  import { counted } from '../../../common/words';
  import Badge from '../kit/Badge.svelte';
  import { diffStats } from '../kit/diff-lines';
  import Fold from '../kit/Fold.svelte';
  import { formatDuration } from '../kit/format';
  import { plainOutput, revealed } from '../kit/inert';
  import Output from '../kit/Output.svelte';
  import Spinner from '../kit/Spinner.svelte';
  import { useView } from '../session/view.svelte';
  import CallDetails from './CallDetails.svelte';
  import TestCounts from './TestCounts.svelte';
  import type { Call } from './transcript';
  import { subjectOf } from './words';

  /** `live`: the call belongs to the run that is going on. */
  let { call, live }: { call: Call; live: boolean } = $props();

  const view = useView();

  const LOOKS = {
    ok: { icon: Check, name: 'done' },
    error: { icon: X, name: 'failed' },
    denied: { icon: Ban, name: 'denied' },
    interrupted: { icon: Square, name: 'interrupted' },
    asking: { icon: Hand, name: 'waiting for you' },
    running: { icon: undefined, name: 'running' },
    next: { icon: CircleDashed, name: 'not run yet' },
  };

  const status = $derived.by(() => {
    if (call.result) return call.result.status;
    if (!live) return 'next';
    const { question } = view.state;
    if (question?.kind !== 'approval' || question.subagent) return 'running';
    return question.callId === call.id ? 'asking' : 'next';
  });
  const look = $derived(LOOKS[status]);
  const details = $derived(call.result?.details ?? {});
  const subject = $derived(subjectOf(call) || details.command || '');
  const output = $derived(status === 'running' ? view.state.output[call.id] : undefined);
  const lines = $derived(details.diff && status === 'ok' ? diffStats(details.diff) : undefined);

  /** What went wrong, and a small edit, are worth seeing unasked. Test counts speak for themselves. */
  const worthSeeing = $derived(
    (status === 'error' && !details.tests) ||
      Boolean(details.subagents || details.page?.errors || call.result?.images) ||
      (status === 'denied' && call.approval?.by !== 'user') ||
      (lines !== undefined && lines.added + lines.removed <= 12),
  );
  let chosen = $state<boolean>();
</script>

<div class="call" role="group" aria-label="{call.name}, {look.name}">
  <Fold bind:open={() => chosen ?? worthSeeing, (open) => (chosen = open)}>
    {#snippet summary()}
      <span class="status {status}">
        {#if look.icon}<look.icon />{:else}<Spinner />{/if}
      </span>
      <span class="name mono truncate">{revealed(call.name)}</span>
      <span class="grow mono muted truncate">{revealed(subject.slice(0, 200))}</span>
      {#if call.recovered}<Badge tone="warn">recovered</Badge>{/if}
      {#if details.mended?.length}<Badge tone="warn">mended</Badge>{/if}
      {#if call.cut}<Badge tone="warn">cut off</Badge>{/if}
      {#if details.job !== undefined}<Badge tone="accent">job {details.job}</Badge>{/if}
      {#if details.page?.errors}<Badge tone="danger">{counted(details.page.errors, 'error')}</Badge>{/if}
      {#if details.tests}
        <TestCounts tests={details.tests} />
      {:else if details.exitCode}
        <Badge tone="danger">exit {details.exitCode}</Badge>
      {:else if lines}
        <span class="mono">
          <span class="ok">+{lines.added}</span> <span class="error">−{lines.removed}</span>
        </span>
      {:else if status !== 'ok' && status !== 'running'}
        <Badge tone={status === 'error' ? 'danger' : status === 'next' ? 'neutral' : 'warn'}>
          {look.name}
        </Badge>
      {/if}
      {#if call.result && call.result.durationMs >= 1000}
        <span class="time muted small numeric">{formatDuration(call.result.durationMs)}</span>
      {/if}
    {/snippet}
    <CallDetails {call} />
  </Fold>
  {#if output}<div class="live"><Output text={plainOutput(output)} follow /></div>{/if}
</div>

<style>
  .call {
    --fold-padding: 0.3125rem 0.5rem 0.3125rem 0.625rem;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font-size: var(--text-sm);
  }
  .status {
    display: flex;
    color: var(--muted);
  }
  .ok {
    color: var(--ok);
  }
  .error {
    color: var(--danger);
  }
  .asking,
  .denied {
    color: var(--warn);
  }
  .name {
    flex: none;
    max-width: 45%;
    font-weight: 600;
  }
  .time {
    white-space: nowrap;
  }
  .live {
    --output-height: 11rem;
    border-top: 1px solid var(--border);
    background: var(--sunken);
  }
</style>
