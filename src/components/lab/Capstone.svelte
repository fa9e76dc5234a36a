<script lang="ts">
  import Button from '../kit/Button.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { SideIndex } from '../../workshop/lab/records';
  import type { Bench } from './bench.svelte';
  import { letterOf, SIDES } from './figures';
  import RoundCard from './RoundCard.svelte';

  let { bench }: { bench: Bench } = $props();

  let side = $state<SideIndex>(1);
</script>

<section class="stack" aria-labelledby="lab-capstone">
  <h2 id="lab-capstone">Let the harness improve itself</h2>
  <p class="muted">
    One side runs the practice tasks. Its model then reads the runs that failed, and proposes one change to a
    prompt section or a setting, never to the policy. The change is tested on the held-out tasks, which that
    model has not been shown. It is kept only if it does better there and you accept it.
  </p>
  <div class="row wrap">
    <select aria-label="Side to improve" bind:value={side}>
      {#each SIDES as index (index)}
        <option value={index}>{letterOf(index)}: {bench.setup.sides[index].name}</option>
      {/each}
    </select>
    <Button disabled={Boolean(bench.running)} onclick={() => attempt(() => bench.improve(side))}>
      Propose and test a change
    </Button>
  </div>
  {#each bench.rounds as round, index (round.id)}
    <RoundCard {bench} {round} number={bench.rounds.length - index} />
  {/each}
</section>
