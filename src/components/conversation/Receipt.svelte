<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import type { EntryOf } from '../../harness/log/entry';
  import { revealed } from '../kit/inert';
  import Sentence from '../kit/Sentence.svelte';
  import { toneStyle } from '../kit/tone';
  import TestCounts from './TestCounts.svelte';
  import { someOf } from './words';

  let { entry }: { entry: EntryOf<'receipt'> } = $props();
</script>

<div class="receipt" role="group" aria-label="Receipt" style={toneStyle(entry.verified ? 'ok' : 'warn')}>
  <p class="row wrap">
    <strong class="row">
      {#if entry.verified}<ShieldCheck /> Verified{:else}<ShieldAlert /> Unverified{/if}
    </strong>
    <span class="reason"><Sentence text={entry.reason} /></span>
    {#if entry.tests}<TestCounts tests={entry.tests} />{/if}
  </p>
  {#if entry.changedTests.length > 0}
    <p class="changed row small">
      <FlaskConical />
      <span class="grow">
        Tests or their setup changed too, so check them: {revealed(someOf(entry.changedTests, 8))}
      </span>
    </p>
  {/if}
</div>

<style>
  .receipt {
    overflow: hidden;
    border: 1px solid color-mix(in srgb, var(--tone) 25%, transparent);
    border-radius: var(--radius);
    background: var(--tone-soft);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
  p {
    padding: 0.375rem 0.625rem;
    row-gap: 0.125rem;
  }
  strong {
    color: var(--tone);
  }
  .reason {
    flex: 1 1 10rem;
  }
  .changed {
    background: var(--warn-soft);
    color: var(--warn);
  }
</style>
