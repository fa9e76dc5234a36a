<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import { findingOf, heldOutPlan, practicePlan } from '../../workshop/lab/improve';
  import type { Round } from '../../workshop/lab/records';
  import { passRateOf } from '../../workshop/lab/statistics';
  import { trialsIn } from '../../workshop/lab/trials';
  import { modelName } from '../conversation/words';
  import Badge from '../kit/Badge.svelte';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';
  import { attempt } from '../kit/toast.svelte';
  import { sessionHref } from '../shell/route';
  import type { Bench } from './bench.svelte';
  import { isScripted, letterOf } from './figures';
  import Progress from './Progress.svelte';
  import Results from './Results.svelte';
  import RunGrid from './RunGrid.svelte';

  let { bench, round, number }: { bench: Bench; round: Round; number: number } = $props();

  const { base, proposal, proposer, practice, trials } = $derived(round);
  const finding = $derived(findingOf(round));
  const busy = $derived(Boolean(bench.running));
  const total = $derived(trialsIn(practicePlan(round)) + trialsIn(heldOutPlan(round)));

  const answer = (given: 'kept' | 'declined'): Promise<boolean> => attempt(() => bench.answer(round, given));
  const shown = (value: unknown): string => revealed(String(value ?? '(computed)')) || '(empty)';
</script>

<article class="card stack" aria-label="Round {number}">
  <div class="row">
    <h3>Round {number}: {base.name}</h3>
    <Badge tone={isScripted(base) ? 'warn' : 'neutral'}>{modelName(base.settings.model)}</Badge>
    <span class="grow"></span>
    <Button
      variant="ghost"
      icon={Trash}
      label="Delete this round"
      disabled={bench.running?.id === round.id}
      onclick={() => attempt(() => bench.remove(round))}
    />
  </div>
  <Progress {bench} experiment={round} done={practice.length + trials.length} {total} />

  <details>
    <summary>Practice: {passRateOf(practice).passed} of {practice.length} passed</summary>
    <div class="stack"><RunGrid plan={practicePlan(round)} trials={practice} {busy} /></div>
  </details>

  {#if proposal}
    <dl>
      <dt>Proposal</dt>
      <dd>Change <code>{proposal.target}</code>. {revealed(proposal.reason)}</dd>
      <dt>From</dt>
      <dd><pre>{shown(base.settings[proposal.target])}</pre></dd>
      <dt>To</dt>
      <dd><pre>{shown(proposal.value)}</pre></dd>
    </dl>
  {/if}
  {#if proposer}
    <a class="small" href={sessionHref(proposer)} target={busy ? '_blank' : undefined}>
      See what the model was shown
    </a>
  {/if}
  {#if proposal}
    <details>
      <summary>Held-out runs, without the change and with it</summary>
      <div class="stack"><Results plan={heldOutPlan(round)} {trials} {busy} /></div>
    </details>
  {/if}

  {#if round.refusal}
    <Banner title="Nothing was changed.">{round.refusal}</Banner>
  {:else if round.answer === 'kept'}
    <Banner tone="ok" title="Kept.">{finding?.why} It went into side {letterOf(round.side)}.</Banner>
  {:else if round.answer === 'declined'}
    <Banner title="You declined it.">{finding?.why}</Banner>
  {:else if finding?.better}
    <Banner tone="accent" title="It did better.">
      {finding.why} With few runs of a real model, that can be luck.
      {#snippet actions()}
        <Button size="sm" variant="primary" onclick={() => answer('kept')}>Keep the change</Button>
        <Button size="sm" onclick={() => answer('declined')}>Decline</Button>
      {/snippet}
    </Banner>
  {:else if finding}
    <Banner tone="warn" title="Rejected.">{finding.why} Another round will try something else.</Banner>
  {/if}
</article>

<style>
  summary,
  dl {
    font-size: var(--text-sm);
  }
  details > .stack {
    margin-top: 0.75rem;
  }
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.375rem 1rem;
    align-items: baseline;
  }
  dt {
    color: var(--muted);
  }
  pre {
    padding: 0.25rem 0.5rem;
    border-radius: var(--radius);
    background: var(--sunken);
  }
  a {
    align-self: start;
  }
</style>
