<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Finding } from '../../model/check/finding';
  import Spinner from '../kit/Spinner.svelte';
  import Fix from './Fix.svelte';

  let { findings, progress }: { findings: Finding[]; progress?: string } = $props();

  const MARKS = {
    ok: { icon: CircleCheck, word: 'Passed' },
    warning: { icon: TriangleAlert, word: 'Warning' },
    failure: { icon: CircleAlert, word: 'Failed' },
  };
</script>

<div
  role="status"
  aria-label="Connection check"
  class={{ 'visually-hidden': findings.length === 0 && !progress }}
>
  <ul class="plain-list">
    {#each findings as finding (finding)}
      {const mark = $derived(MARKS[finding.status])}
      <li>
        <span class={['mark', finding.status]} role="img" aria-label={mark.word}><mark.icon /></span>
        <div class="grow">
          <p>{finding.message}</p>
          {#if finding.status !== 'ok'}<div class="muted"><Fix text={finding.fix} /></div>{/if}
        </div>
      </li>
    {/each}
    {#if progress}
      <li class="muted"><span class="mark"><Spinner /></span>{progress}</li>
    {/if}
  </ul>
</div>

<style>
  ul {
    display: grid;
    gap: 0.375rem;
    padding: 0.75rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
  li {
    display: flex;
    gap: 0.5rem;
  }
  .mark {
    display: flex;
    flex: none;
    align-items: center;
    width: 1.1em;
    height: 1.5em;
  }
  .ok {
    color: var(--ok);
  }
  .warning {
    color: var(--warn);
  }
  .failure {
    color: var(--danger);
  }
</style>
