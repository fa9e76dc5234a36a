<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { counted } from '../../../common/words';
  import { PRESETS, type Preset } from '../../workshop/lab/presets';
  import { MAX_REPEATS, type Side, type SideIndex } from '../../workshop/lab/records';
  import { trialsIn } from '../../workshop/lab/trials';
  import Button from '../kit/Button.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { Bench } from './bench.svelte';
  import { isScripted, SIDES } from './figures';
  import SideForm from './SideForm.svelte';
  import TaskPicker from './TaskPicker.svelte';

  let { bench }: { bench: Bench } = $props();

  const { setup } = $derived(bench);
  const preset = $derived(
    PRESETS.find(({ sides }) => SIDES.every((side) => sides[side].name === setup.sides[side].name)),
  );

  /** A preset sets the harness, and leaves the choice of models alone. */
  function load({ sides }: Preset): void {
    const withModel = (side: SideIndex): Side => ({
      ...sides[side],
      settings: { ...sides[side].settings, model: setup.sides[side].settings.model },
    });
    bench.change({ sides: [withModel(0), withModel(1)] });
  }

  function setSide(index: SideIndex, side: Side): void {
    bench.change({ sides: index === 0 ? [side, setup.sides[1]] : [setup.sides[0], side] });
  }
</script>

<section class="stack" aria-labelledby="lab-setup">
  <h2 id="lab-setup">Set up</h2>
  <div class="row wrap" role="group" aria-label="Presets">
    {#each PRESETS as each (each.title)}
      <button class="preset" aria-pressed={each === preset} onclick={() => load(each)}>{each.title}</button>
    {/each}
  </div>
  {#if preset}<p>{preset.question}</p>{/if}

  <div class="sides">
    {#each SIDES as index (index)}
      <SideForm {index} side={setup.sides[index]} onchange={(side) => setSide(index, side)} />
    {/each}
  </div>
  <TaskPicker tasks={bench.tasks} chosen={setup.tasks} onchange={(tasks) => bench.change({ tasks })} />

  <div class="row wrap">
    <label class="row">
      Runs of each task
      <select
        value={setup.repeats}
        onchange={({ currentTarget }) => bench.change({ repeats: Number(currentTarget.value) })}
      >
        {#each [1, 2, 3, 5, 10, MAX_REPEATS] as count (count)}<option value={count}>{count}</option>{/each}
      </select>
    </label>
    <Button
      variant="primary"
      icon={Play}
      disabled={Boolean(bench.running)}
      onclick={() => attempt(() => bench.compare())}
    >
      Compare
    </Button>
    <span class="muted small">
      {counted(trialsIn(setup), 'run')}.
      {setup.sides.every(isScripted) ? 'No key is needed.' : 'A hosted model charges for each of its runs.'}
    </span>
  </div>
</section>

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 20rem), 1fr));
    gap: 0.75rem;
    align-items: start;
  }
  .preset {
    padding: 0.25rem 0.75rem;
    border: 1px solid var(--border-strong);
    border-radius: 1rem;
    background: var(--surface);
    font-size: var(--text-sm);
  }
  .preset[aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
  label {
    font-size: var(--text-sm);
  }
</style>
