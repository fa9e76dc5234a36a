<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import { isFinished } from '../../workshop/lab/experiment';
  import type { Experiment } from '../../workshop/lab/records';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import type { Bench } from './bench.svelte';

  let {
    bench,
    experiment,
    done,
    total,
  }: { bench: Bench; experiment: Experiment; done: number; total: number } = $props();

  const running = $derived(bench.running?.id === experiment.id ? bench.running : undefined);
</script>

{#if bench.problem?.id === experiment.id}
  <Banner tone="danger" title="The bench stopped, and did not count that run.">
    {bench.problem.message}
  </Banner>
{/if}
{#if !isFinished(experiment)}
  <div class="row wrap">
    <Button
      size="sm"
      icon={running ? Square : Play}
      disabled={!running && Boolean(bench.running)}
      onclick={() => void (running ? bench.stop() : bench.run(experiment))}
    >
      {running ? 'Stop' : 'Continue'}
    </Button>
    <progress aria-label="Runs done" value={done} max={total}></progress>
    <span class="small numeric" role="status">{running ? '' : 'Stopped after '}{done} of {total} runs</span>
    <span class="small muted grow truncate">{running?.status}</span>
  </div>
{/if}

<style>
  progress {
    width: 8rem;
    accent-color: var(--accent);
  }
</style>
