<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { csvOf } from '../../workshop/lab/csv';
  import type { Setup, Trial } from '../../workshop/lab/records';
  import { paired } from '../../workshop/lab/statistics';
  import { settingChanges } from '../conversation/words';
  import Button from '../kit/Button.svelte';
  import { fileStem, saveFile } from '../projects/save';
  import { isScripted } from './figures';
  import Plot from './Plot.svelte';
  import RunGrid from './RunGrid.svelte';
  import Summary from './Summary.svelte';

  let { plan, trials, busy }: { plan: Setup; trials: Trial[]; busy: boolean } = $props();

  const { sides } = $derived(plan);
  const pairs = $derived(paired(trials));
  const differences = $derived(settingChanges(sides[0].settings, sides[1].settings));

  function download(): void {
    const csv = new Blob([csvOf(sides, trials)], { type: 'text/csv' });
    saveFile(`${fileStem(`lab ${sides[0].name} ${sides[1].name}`)}.csv`, csv);
  }
</script>

<div class="row wrap">
  <p class="small muted differences">
    {differences.length > 0
      ? `B is the same as A but for ${differences.map((each) => `“${each}”`).join(', ')}.`
      : 'Both sides are the same, so any difference is noise.'}
  </p>
  <Button size="sm" icon={Download} disabled={trials.length === 0} onclick={download}>Export CSV</Button>
</div>
{#if pairs.length > 0}
  <Summary {sides} trials={pairs} />
  <Plot trials={pairs} />
{/if}
<RunGrid {plan} {trials} {busy} />
{#if sides.some(isScripted)}
  <p class="small muted">
    The scripted model is a short program that reacts to the request it is sent. Its tools and the tests
    really run, and its tokens are estimates. It does the same on every repeat, and shows how a harness works,
    not how a real model would do.
  </p>
{/if}

<style>
  .differences {
    flex: 1 1 14rem;
  }
</style>
