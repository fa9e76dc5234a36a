<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import X from '@lucide/svelte/icons/x';
  import { counted } from '../../../common/words';
  import type { SideIndex, Trial } from '../../workshop/lab/records';
  import { ofSide } from '../../workshop/lab/statistics';
  import type { Plan } from '../../workshop/lab/trials';
  import { formatCompact, formatCount, formatDuration } from '../kit/format';
  import { sessionHref } from '../shell/route';
  import { letterOf } from './figures';
  import SideHeading from './SideHeading.svelte';
  import Table from './Table.svelte';

  /** While `busy`, a run opens in a new tab, since leaving this page would stop the bench. */
  let { plan, trials, busy }: { plan: Plan; trials: Trial[]; busy: boolean } = $props();

  const alone = $derived(plan.sides.length === 1);

  function inWords({ task, side, repeat, passed, steps, tokens, ms, ending }: Trial): string {
    const figures = `${counted(steps, 'step')}, ${formatCount(tokens)} tokens, ${formatDuration(ms)}`;
    const early = ending === 'done' ? '' : `, ended early (${ending})`;
    return `${task}, ${alone ? '' : `${letterOf(side)}, `}run ${repeat + 1}: ${passed ? 'passed' : 'failed'}, ${figures}${early}`;
  }
</script>

<Table label="Runs" caption="Each cell is a run, with its steps and tokens. Open it to see every request.">
  <thead>
    <tr>
      <th scope="col">Task</th>
      {#each plan.sides as side, index (index)}<SideHeading
          index={alone ? undefined : (index as SideIndex)}
          {side}
        />{/each}
    </tr>
  </thead>
  <tbody>
    {#each plan.tasks as task (task)}
      <tr>
        <th scope="row" class="mono">{task}</th>
        {#each plan.sides.keys() as side (side)}
          {const runs = $derived(ofSide(trials, side as SideIndex).filter((trial) => trial.task === task))}
          {const failures = $derived([...new Set(runs.flatMap((trial) => trial.failures))])}
          <td style:width="{90 / plan.sides.length}%">
            <div class="row wrap">
              {#each runs as trial (trial.session)}
                <a
                  class={['cell', trial.passed && 'passed']}
                  href={sessionHref(trial.session)}
                  target={busy ? '_blank' : undefined}
                  aria-label={inWords(trial)}
                  title={inWords(trial)}
                >
                  {#if trial.passed}<Check />{:else}<X />{/if}
                  {trial.steps} · {formatCompact(trial.tokens)}
                </a>
              {/each}
              {#each { length: plan.repeats - runs.length }}<span class="cell waiting"></span>{/each}
            </div>
            {#if failures.length > 0}<p class="small muted">Failed: {failures.join('; ')}</p>{/if}
          </td>
        {/each}
      </tr>
    {/each}
  </tbody>
</Table>

<style>
  tbody :is(th, td) {
    vertical-align: top;
  }
  tbody th {
    color: var(--text);
    font-size: var(--text-xs);
    line-height: 1.625rem;
  }
  .row {
    gap: 0.25rem;
  }
  .cell {
    display: inline-flex;
    align-items: center;
    gap: 0.25rem;
    min-width: 5.25rem;
    height: 1.625rem;
    padding-inline: 0.4rem;
    border-radius: var(--radius);
    background: var(--danger-soft);
    color: var(--danger);
    font-size: var(--text-xs);
    text-decoration: none;
    white-space: nowrap;
  }
  a:hover {
    text-decoration: underline;
  }
  .passed {
    background: var(--ok-soft);
    color: var(--ok);
  }
  .waiting {
    border: 1px dashed var(--border-strong);
    background: none;
  }
  p {
    margin-top: 0.125rem;
  }
</style>
