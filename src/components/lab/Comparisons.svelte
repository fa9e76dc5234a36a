<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import { trialsIn } from '../../workshop/lab/trials';
  import Button from '../kit/Button.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { Bench } from './bench.svelte';
  import { whenOf } from './figures';
  import Progress from './Progress.svelte';
  import Results from './Results.svelte';

  let { bench }: { bench: Bench } = $props();

  const newest = $derived(bench.comparisons[0]?.id);
  // A new comparison takes the place of whichever was chosen.
  let chosen = $derived(newest);
  const shown = $derived(bench.comparisons.find(({ id }) => id === chosen) ?? bench.comparisons[0]);
  const runningHere = $derived(bench.comparisons.some(({ id }) => id === bench.running?.id));

  function reveal(section: HTMLElement): void {
    if (runningHere) section.scrollIntoView({ block: 'start' });
  }
</script>

{#if shown}
  <section class="stack" aria-labelledby="lab-results" {@attach reveal}>
    <div class="row wrap">
      <h2 id="lab-results" class="grow">Results</h2>
      {#if bench.comparisons.length > 1}
        <select
          aria-label="Comparison"
          disabled={runningHere}
          bind:value={() => shown.id, (id) => (chosen = id)}
        >
          {#each bench.comparisons as { id, created, sides } (id)}
            <option value={id}>{whenOf(created)}: {sides[0].name} against {sides[1].name}</option>
          {/each}
        </select>
      {/if}
      <Button
        variant="ghost"
        icon={Trash}
        label="Delete this comparison"
        disabled={runningHere}
        onclick={() => attempt(() => bench.remove(shown))}
      />
    </div>
    <Progress {bench} experiment={shown} done={shown.trials.length} total={trialsIn(shown)} />
    <Results plan={shown} trials={shown.trials} busy={Boolean(bench.running)} />
  </section>
{/if}

<style>
  section {
    scroll-margin-top: 1rem;
  }
  h2 {
    min-width: 5rem;
  }
</style>
