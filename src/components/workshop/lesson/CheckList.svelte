<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import type { CheckResult } from '../../../workshop/run/outcome';
  import Button from '../../kit/Button.svelte';
  import { revealed } from '../../kit/inert';
  import { useWork } from './work.svelte';

  let { code, checks }: { code: string; checks: CheckResult[] } = $props();

  const work = useWork();
  const passing = $derived(checks.filter(({ status }) => status === 'passed'));
  const passed = $derived(passing.length);
  const blocked = $derived(
    work.problems.length > 0 ? checks.filter(({ status }) => status === 'broken').length : 0,
  );
  /** The list is often taller than its box. */
  const failuresFirst = $derived([...checks.filter(({ status }) => status !== 'passed'), ...passing]);
</script>

<p class="row wrap" role="status">
  <strong class="numeric">
    {passed === checks.length ? 'Every check passes.' : `${passed} of ${checks.length} checks pass.`}
  </strong>
  {#if blocked > 0}
    <span class="muted small">The error above stopped {blocked === checks.length ? 'them' : blocked}.</span>
  {/if}
  {#if code !== work.code}<span class="muted small">The code has changed since.</span>{/if}
</p>
<ul class="plain-list" aria-label="Checks">
  {#each failuresFirst as check (check.name)}
    {const ok = $derived(check.status === 'passed')}
    <li>
      <span class={['mark', ok && 'ok']} role="img" aria-label={ok ? 'Passed' : 'Failed'}>
        {#if ok}<CircleCheck />{:else}<CircleX />{/if}
      </span>
      <div class="grow">
        {revealed(check.name)}
        {#if check.status === 'failed'}
          <dl class="small">
            <dt>Expected</dt>
            <dd>{revealed(check.expected?.slice(0, 600) ?? '')}</dd>
            <dt>Happened</dt>
            <dd>{revealed(check.happened?.slice(0, 600) ?? '')}</dd>
          </dl>
        {:else if check.status === 'broken' && work.problems.length === 0}
          <p class="muted small">{revealed(check.happened ?? '')}</p>
        {/if}
      </div>
      {#if check.played}
        <Button
          variant="ghost"
          size="sm"
          aria-label="See the run: {check.name}"
          onclick={() => work.showRunOf(check)}
        >
          See the run
        </Button>
      {/if}
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    align-items: start;
    gap: 0.5rem;
    padding-block: 0.1875rem;
  }
  .mark {
    display: flex;
    margin-top: 0.1875rem;
    color: var(--danger);
  }
  .ok {
    color: var(--ok);
  }
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.125rem 0.75rem;
    margin-top: 0.25rem;
  }
  dt {
    color: var(--muted);
  }
  dd {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
