<script lang="ts">
  import { trialOf } from '../../workshop/lab/notebook';
  import Banner from '../kit/Banner.svelte';
  import { revealed } from '../kit/inert';

  /** The judge's word on a run from the bench. `verified`: the run's own receipt says so. */
  let { session, verified }: { session: string; verified: boolean } = $props();

  const trial = $derived(trialOf(session));
</script>

{#if trial?.passed}
  <Banner tone="ok" title="The judge passed this run.">The task’s hidden tests pass too.</Banner>
{:else if trial}
  <Banner tone="danger" title="The judge failed this run.">
    {#if verified}
      The receipt above covers only the tests that the agent could see. The judge also runs hidden ones.
    {/if}
    Failed: {revealed(trial.failures.join('; '))}
  </Banner>
{/if}
